"""What a write answers with: the section as it now is, and how far the plan is from export."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Answer, Call, paginate_lines
from lessonplan.engine.enrichment import Source
from lessonplan.engine.record import Stage
from lessonplan.engine.sections import Section
from lessonplan.replies import plan_text
from lessonplan.replies.readiness import assess
from lessonplan.state import By, Cell, PlanState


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
    minutes: int
    period_minutes: int
    ready: bool
    unmet: list[str]


def changed(call: Call[PlanState], section: Section, notes: Sequence[str] = ()) -> Answer[Changed]:
    readiness = assess(call)
    plan = readiness.plan
    page = paginate_lines(plan_text.section_lines(call, section), 1, plan_text.PAGE_CHARACTERS)
    lines = list(page.items)
    if page.count > 1:
        lines.append(_("It goes on: read_lesson_plan has the rest."))
    if section in ("activities", "header"):
        lines.append(plan_text.minutes(plan))
    if any(
        _replaced_text(call, cell)
        for line in call.state.lines(section)
        for cell in line.cells.values()
    ):
        lines.append(_("The text that this replaced is kept, and the teacher can bring it back."))
    data = Changed(
        **dict(ShownSection.of(call.state, section)),
        minutes=plan.minutes,
        period_minutes=plan.period_minutes,
        ready=not readiness.gaps,
        unmet=readiness.order.unmet,
    )
    return Answer("\n".join([*lines, *filter(None, notes), readiness.text]), data, readiness.next)


def _replaced_text(call: Call[PlanState], cell: Cell) -> bool:
    return cell.at == call.now and bool(cell.rivals or (cell.before and cell.before.text))
