"""What can happen to a rota, one topic to a file. No event holds a name, a note, a reason or pay.

Import a new event from its own file.
"""

from rota.events.people import PersonRemoved, PersonSet
from rota.events.requests import AvailabilitySet, SwapPolicySet, TimeOffAnswered
from rota.events.rosters import DraftEdited, DraftFollowed, Published, Solved, Swapped
from rota.events.rules import BudgetSet, RuleRemoved, RuleSet
from rota.events.setup import (
    Imported,
    PeriodSet,
    SharedShiftRenamed,
    ShiftRemoved,
    ShiftRenamed,
    ShiftSet,
    WeekStartSet,
)

__all__ = [
    "AvailabilitySet",
    "BudgetSet",
    "DraftEdited",
    "DraftFollowed",
    "Imported",
    "PeriodSet",
    "PersonRemoved",
    "PersonSet",
    "Published",
    "RuleRemoved",
    "RuleSet",
    "SharedShiftRenamed",
    "ShiftRemoved",
    "ShiftRenamed",
    "ShiftSet",
    "Solved",
    "SwapPolicySet",
    "Swapped",
    "TimeOffAnswered",
    "WeekStartSet",
]
