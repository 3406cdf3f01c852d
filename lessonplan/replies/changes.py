"""What a write answers with: the lines that it changed, and how far the plan is from export."""

from collections.abc import Sequence
from datetime import datetime
from itertools import dropwhile
from operator import not_

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Next, paginate_lines
from lessonplan.engine.enrichment import Source
from lessonplan.engine.record import Stage
from lessonplan.engine.sections import FIELDS, Section
from lessonplan.events import FieldWritten, LineAdded, LineMoved, LineRemoved, OnLine
from lessonplan.models import labels
from lessonplan.replies import plan_text
from lessonplan.replies.readiness import Readiness, assess
from lessonplan.state import By, Cell, Line, PlanState

PERIOD_FIELDS = {"period_minutes", "grade", "lesson_number"}
"""The header's fields that decide how long the period is."""


class ShownField(BaseModel):
    text: str
    by: By
    origin: str
    at: datetime
    source: Source | None
    draft: bool
    reviewed: bool
    replaced: str | None
    other_edits: list[str]

    @classmethod
    def of(cls, cell: Cell) -> "ShownField":
        return cls(
            text=cell.text,
            by=cell.mark.by,
            origin=cell.origin,
            at=cell.at,
            source=cell.mark.source,
            draft=cell.mark.pending and cell.mark.by == "enrichment",
            reviewed=not cell.mark.pending,
            replaced=cell.before.text if cell.before else None,
            other_edits=[rival.text for rival in cell.rivals],
        )


class ShownLine(BaseModel):
    index: int
    stage: Stage | None
    fields: dict[str, ShownField]


class ShownSection(BaseModel):
    section: Section
    locked: bool
    lines: list[ShownLine]

    @classmethod
    def of(cls, state: PlanState, section: Section) -> "ShownSection":
        lines = [
            ShownLine(
                index=index,
                stage=line.stage,
                fields={field: ShownField.of(cell) for field, cell in line.cells.items()},
            )
            for index, line in enumerate(state.lines(section), 1)
        ]
        return cls(section=section, locked=section in state.locked, lines=lines)


class Changed(ShownSection):
    """`lines` holds only those that the call added, wrote or moved. In the header, so do
    its `fields`."""

    removed: int = Field(default=0, exclude_if=not_)
    count: int
    """How many lines the section has now."""
    minutes: int
    period_minutes: int
    ready: bool
    unmet: list[str]


def changed(call: Call[PlanState], section: Section, notes: Sequence[str] = ()) -> Answer[Changed]:
    readiness = assess(call)
    plan = readiness.plan
    events = [call.workbench.stream.read(row) for row in call.events]
    on_lines = [each for each in events if isinstance(each, OnLine) and each.section == section]
    ids, fields = {each.line for each in on_lines}, _written(on_lines)
    text = plan_text.some_lines(
        call, section, lambda line, field: field in fields if field else line.id in ids
    )
    page = paginate_lines(text, 1, plan_text.PAGE_CHARACTERS)
    lines = list(page.items)
    if page.count > 1:
        lines.append(_("It goes on: read_lesson_plan has the rest."))
    kept = call.state.lines(section)
    removed = len(ids - {line.id for line in kept})
    if not events:
        lines.append(_("Nothing changed: it already said that."))
    if section == "header":
        lines += _cleared(call.state, fields)
    else:
        if removed:
            lines.append(_("Lines removed: %(count)d.") % {"count": removed})
        if any(isinstance(event, LineAdded | LineRemoved) for event in on_lines):
            lines.append(_("Lines in this section now: %(count)d.") % {"count": len(kept)})
        if any(_renumbers(event, kept) for event in on_lines):
            lines.append(_("Other lines may have new numbers now."))
    if section == "activities" or fields & PERIOD_FIELDS:
        lines.append(plan_text.minutes(plan))
    if any(
        _replaced_text(call, cell)
        for line in call.state.lines(section)
        for cell in line.cells.values()
    ):
        lines.append(_("The text that this replaced is kept, and the teacher can bring it back."))
    whole = ShownSection.of(call.state, section)
    data = Changed(
        section=section,
        locked=whole.locked,
        lines=[shown for shown, line in zip(whole.lines, kept, strict=True) if line.id in ids],
        removed=removed,
        count=len(kept),
        minutes=plan.minutes,
        period_minutes=plan.period_minutes,
        ready=not readiness.gaps,
        unmet=readiness.order.unmet,
    )
    if section == "header":
        for shown in data.lines:
            shown.fields = {name: each for name, each in shown.fields.items() if name in fields}
    standing, steps = _standing(call, readiness)
    return Answer("\n".join([*lines, *filter(None, notes), standing]), data, steps)


def _standing(call: Call[PlanState], readiness: Readiness) -> tuple[str, list[Next]]:
    """While sources could fill the plan, as before this edit, only what is newly unmet is named."""
    if readiness.worth_enriching:
        before = assess(call.workbench.open(call.user, call.document.pk))
        if before.worth_enriching:
            known = before.message.splitlines()[1:]
            news = [line for line in readiness.message.splitlines() if line not in known]
            return "\n".join(news), []
    return readiness.text, readiness.next


def _written(events: Sequence[OnLine]) -> set[str]:
    return {event.field for event in events if isinstance(event, FieldWritten)}


def _cleared(state: PlanState, fields: set[str]) -> list[str]:
    blank = (f for f in FIELDS["header"] if f in fields and not state.header.text(f))
    return [f"{labels.FIELDS[field]}: {_('(empty)')}" for field in blank]


def _renumbers(event: OnLine, lines: Sequence[Line]) -> bool:
    """A new line renumbers the older ones that follow it. Ids rise with time."""
    if isinstance(event, LineAdded):
        following = dropwhile(lambda line: line.id != event.line, lines)
        return any(line.id < event.line for line in following)
    return isinstance(event, LineRemoved | LineMoved) and bool(lines)


def _replaced_text(call: Call[PlanState], cell: Cell) -> bool:
    return cell.at == call.now and bool(cell.rivals or (cell.before and cell.before.text))
