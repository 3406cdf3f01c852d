"""Importing a file of actions declares them."""

from mastery.actions import (
    classroom,
    coaching,
    course,
    debrief,
    gate,
    lesson,
    own_record,
    papers,
    practice,
    teach_back,
    teacher,
)
