"""Importing a file of actions declares them."""

from mastery.actions import (  # noqa: F401
    coaching,
    debrief,
    gate,
    lesson,
    own_record,
    papers,
    practice,
    teach_back,
    teacher,
)
