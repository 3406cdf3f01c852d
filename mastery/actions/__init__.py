"""Importing a file of actions declares them."""

from mastery.actions import (
    authoring,
    class_dates,
    class_gates,
    class_people,
    class_results,
    classroom,
    coaching,
    debrief,
    gate,
    lesson,
    own_record,
    paper_review,
    papers,
    practice,
    practice_share,
    reminders,
    teach_back,
    teacher,
)
from mastery.services import assistant
from mastery.services.lti import roster, scores  # Their jobs, which no action calls.
