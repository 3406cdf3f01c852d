"""The page's own edits. They name a line by its id, which an agent's edit cannot shift."""

import unicodedata
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid
from lessonplan.actions.arguments import LineId
from lessonplan.engine.record import Stage
from lessonplan.engine.sections import FIELDS, MAX_MINUTES, MINUTES, SIDES, Section
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing
from lessonplan.state import HEADER, Line, PlanState
from lessonplan.workbench import lessonplan

PAGE_ONLY = gettext_lazy("It is the page's own control. Agents have tools that count lines.")
MAX_TURNS = 1000
Typed = Annotated[str, Field(max_length=20_000)]


class WhichLine(Input):
    line: LineId


class Typing(WhichLine):
    field: str
    text: Typed
    base: Annotated[Typed, Field(description="What the field held when the typing began.")]
    turn: Annotated[int | None, Field(ge=0, le=MAX_TURNS, description="From 0.")] = None


class Move(WhichLine):
    before: LineId | None = None
    stage: Stage | None = None


@lessonplan.action(gettext_lazy("Type in a box"), writes=True, withheld=PAGE_ONLY)
def write_field(call: Call[PlanState], args: Typing) -> Answer[Changed]:
    """Save one box. If someone else changed it meanwhile, their text is kept beside it."""
    section, line = editing.line_with_id(call.state, args.line)
    if args.field not in FIELDS[section]:
        remedy = _("Its columns are: %(names)s.") % {"names": ", ".join(FIELDS[section])}
        reason = _("There is no such box.")
        raise Invalid.of("input", reason, remedy, message=reason)
    text, base = args.text, args.base
    if args.field in MINUTES:
        text, base = _minutes(text), _digits(base)
    if args.turn is not None and section == "activities" and args.field in SIDES:
        editing.write_turn(call, line, args.field, args.turn, text, base)
    else:
        editing.write(call, section, line, {args.field: text}, base=base)
    return changed(call, section)


def _digits(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().removesuffix("분").strip().lstrip("0")


def _minutes(text: str) -> str:
    digits = _digits(text)
    if digits in ("", *map(str, range(1, MAX_MINUTES + 1))):
        return digits
    remedy = _("The valid range is 1 to %(last)d.") % {"last": MAX_MINUTES}
    raise Invalid.of("input", _("Minutes are a whole number."), remedy, field="text")


@lessonplan.action(gettext_lazy("Remove a line"), writes=True, withheld=PAGE_ONLY)
def remove_line(call: Call[PlanState], args: WhichLine) -> Answer[Changed]:
    """Remove one line."""
    section, line = _movable(call.state, args.line)
    editing.remove(call, section, line)
    return changed(call, section)


@lessonplan.action(gettext_lazy("Move a line"), writes=True, withheld=PAGE_ONLY)
def move_line(call: Call[PlanState], args: Move) -> Answer[Changed]:
    """Put a line before another of its section, or at the end."""
    section, line = _movable(call.state, args.line)
    before = next((each for each in call.state.lines(section) if each.id == args.before), None)
    if before is not line:
        editing.move(call, section, line, line.stage and (args.stage or line.stage), before)
    return changed(call, section)


def _movable(state: PlanState, id: int) -> tuple[Section, Line]:
    if id == HEADER:
        reason, remedy = _("The header stays where it is."), _("Clear its boxes instead.")
        raise Invalid.of("line", reason, remedy)
    return editing.line_with_id(state, id)
