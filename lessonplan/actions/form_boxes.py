"""Filling a box that only the school's own form has."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, untrusted
from lessonplan.actions.arguments import Short, Text, edit_action
from lessonplan.engine.text import fold
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing, form_boxes
from lessonplan.state import PlanState

NAMES_SHOWN = 15


class BoxText(Input):
    box: Annotated[Short, Field(description="Its name, as read_lesson_plan gives it: 수업 지원.")]
    text: Annotated[
        Text, Field(description="Markdown. For a table, a row on each line. Empty text clears it.")
    ]


@edit_action(gettext_lazy("Fill a box of the form"))
def fill_form_box(call: Call[PlanState], args: BoxText) -> Answer[Changed]:
    """Write in a box or a table that only the school's own form has, such as 수업 지원. It replaces
    what the box holds. The teacher sees the change marked, and can revert it."""
    line = form_boxes.line_of(call.state, args.box)
    if line and editing.tidy(args.text):
        editing.write(call, "form_boxes", line, {"content": args.text})
    elif line:
        editing.remove(call, "form_boxes", line)
    else:
        name = _name(call, args.box)
        if editing.tidy(args.text):
            editing.add(call, "form_boxes", {"label": name, "content": args.text})
    return changed(call, "form_boxes")


def _name(call: Call[PlanState], asked: str) -> str:
    names = [box.name for box in form_boxes.offered(call)]
    if name := next((name for name in names if fold(name) == fold(asked)), None):
        return name
    reason = _("The plan's form has no box of that name.")
    listed = _("Its own boxes are: %(names)s.") % {
        "names": untrusted("; ".join(names[:NAMES_SHOWN]))
    }
    remedy = listed if names else _("It has no boxes of its own.")
    raise Invalid.of("box", reason, remedy, message=reason)
