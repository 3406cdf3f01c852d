"""Importing a module declares its actions."""

from lessonplan.actions import (
    activities,
    comments,
    contract,
    copying,
    exports,
    form_boxes,
    history,
    page_edits,
    reading,
    review,
    school_forms,
    sections,
    standards,
    submissions,
    units,
)
