"""What can happen to a learner's record or a course, one topic to a file.

Questions asked and answers given cannot be undone.
"""

from mastery.events.drafts import DraftsChanged
from mastery.events.papers import ItemAnswered, PaperBegun, PaperMarked, PaperReviewed
from mastery.events.practice import Answered, DrillSet, FocusSet, HintGiven, Pointed, Served
from mastery.events.progress import Advanced, Erased, Interviewed
from mastery.events.rulings import (
    EXTENDED,
    RULINGS,
    VOIDED,
    Decision,
    PaperExtended,
    PaperVoided,
    Regraded,
    Remark,
    Ruled,
)

__all__ = [
    "EXTENDED",
    "RULINGS",
    "VOIDED",
    "Advanced",
    "Answered",
    "Decision",
    "DraftsChanged",
    "DrillSet",
    "Erased",
    "FocusSet",
    "HintGiven",
    "Interviewed",
    "ItemAnswered",
    "PaperBegun",
    "PaperExtended",
    "PaperMarked",
    "PaperReviewed",
    "PaperVoided",
    "Pointed",
    "Regraded",
    "Remark",
    "Ruled",
    "Served",
]
