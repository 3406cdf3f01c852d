"""Adding, changing and removing the lesson's activities."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid
from lessonplan.actions.arguments import Minutes, Short, Text, edit_action, given
from lessonplan.engine.record import Stage
from lessonplan.engine.sections import FIELDS
from lessonplan.models import labels
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing
from lessonplan.state import Line, PlanState

STAGE = "opening is 도입, development 전개, closing 정리."
CONTENT = "교수·학습 활동, in Markdown. A line `---` ends a turn of the teacher's."
STUDENTS = "학생 활동, if given apart. Parted by `---`, each turn is level with the teacher's."


class Details(Input):
    minutes: Annotated[Minutes | None, Field(description="How long it takes.")] = None
    step: Annotated[Short | None, Field(description="학습 과정: 동기 유발, 활동 1")] = None
    students: Annotated[Text | None, Field(description=STUDENTS)] = None
    notes: Annotated[Text | None, Field(description="자료 및 유의점")] = None
    position: Annotated[
        int | None, Field(description="Its place within its stage, counted from 1.")
    ] = None


class NewActivity(Details):
    stage: Annotated[Stage, Field(description=STAGE)]
    content: Annotated[Text, Field(min_length=1, description=CONTENT)]


class WhichActivity(Input):
    index: Annotated[int, Field(description="The activity's number in the plan, counted from 1.")]


class ActivityUpdate(Details, WhichActivity):
    stage: Annotated[Stage | None, Field(description=STAGE)] = None
    content: Annotated[Text | None, Field(description=CONTENT)] = None


@edit_action(gettext_lazy("Add an activity"), adds_only=True)
def add_activity(call: Call[PlanState], args: NewActivity) -> Answer[Changed]:
    """Add an activity to a stage of the lesson: at its end, unless `position` is given."""
    if not editing.tidy(args.content):
        remedy = _("Say what the class does.")
        raise Invalid.of("input", _("`content` is blank."), remedy, message=remedy, field="content")
    before = _following(call.state.lines("activities"), args.stage, args.position)
    editing.add(call, "activities", given(args, "stage", *FIELDS["activities"]), before=before)
    return changed(call, "activities")


@edit_action(gettext_lazy("Change an activity"))
def update_activity(call: Call[PlanState], args: ActivityUpdate) -> Answer[Changed]:
    """Change an activity's text or minutes, or move it to another place or stage. What is left
    out stays as it is."""
    editing.require_unlocked(call.state, "activities")
    line = editing.line_at(call.state, "activities", args.index)
    editing.write(call, "activities", line, given(args, *FIELDS["activities"]))
    stage = args.stage or line.stage or "development"
    if stage != line.stage or args.position is not None:
        others = [each for each in call.state.lines("activities") if each is not line]
        editing.move(call, "activities", line, stage, _following(others, stage, args.position))
    return changed(call, "activities")


@edit_action(gettext_lazy("Remove an activity"))
def remove_activity(call: Call[PlanState], args: WhichActivity) -> Answer[Changed]:
    """Remove one activity. Those after it are numbered again."""
    editing.remove(call, "activities", editing.line_at(call.state, "activities", args.index))
    return changed(call, "activities")


def _following(lines: list[Line], stage: Stage, position: int | None) -> Line | None:
    """The activity before which one must go to have that place in its stage."""
    if position is None:
        return None
    places = [*(line for line in lines if line.stage == stage), None]
    return editing.numbered(places, position, labels.STAGES[stage], rule="position")
