"""The export contract: a school's conditions, and which of them a plan does not meet."""

from collections.abc import Iterable
from dataclasses import dataclass

from lessonplan.engine import blocks
from lessonplan.engine.record import STAGES, Kind, LessonPlan, Stage
from lessonplan.engine.sections import FIELDS, SECTIONS, Section, has_content, rows_of, sections_of
from lessonplan.engine.text import fold

STAGES_FILLED = "stages"
MINUTES_EQUAL = "minutes_equal"
MINUTES_WITHIN = "minutes_within"
REVIEWED = "reviewed"


@dataclass(frozen=True)
class Condition:
    """`needs` is a section (so many lines), `section.field` (filled in every row),
    `form_boxes.name` (a box of the school's own form), or one of the four names above."""

    needs: str
    minimum: int = 1
    kind: Kind | None = None
    enrich: bool = True
    sentence: str = ""

    @property
    def section(self) -> Section:
        name = self.needs.partition(".")[0]
        if name in SECTIONS:
            return name
        return "header" if name == REVIEWED else "activities"

    @property
    def field(self) -> str:
        return self.needs.partition(".")[2]

    @property
    def is_own_box(self) -> bool:
        return self.section == "form_boxes"

    @property
    def counts_lines(self) -> bool:
        return self.needs == STAGES_FILLED or self.needs in FIELDS


DEFAULT = (
    Condition("header.topic"),
    Condition("objectives"),
    Condition(STAGES_FILLED),
    Condition("evaluation"),
    Condition("materials"),
)


@dataclass(frozen=True)
class Gap:
    condition: Condition
    found: int = 0
    """Lines, minutes or unreviewed lines: whatever the condition counts."""
    stages: tuple[Stage, ...] = ()
    rows: tuple[int, ...] = ()
    """The rows whose field is blank, numbered from 1."""


def gaps(plan: LessonPlan, conditions: Iterable[Condition], unreviewed: int = 0) -> list[Gap]:
    shown = sections_of(plan.kind)
    applying = (c for c in conditions if c.kind in (None, plan.kind) and c.section in shown)
    return [gap for each in applying if (gap := _gap(plan, each, unreviewed))]


def _gap(plan: LessonPlan, condition: Condition, unreviewed: int) -> Gap | None:
    needs = condition.needs
    if needs == REVIEWED:
        return Gap(condition, unreviewed) if unreviewed else None
    if needs in (MINUTES_EQUAL, MINUTES_WITHIN):
        over = plan.minutes - plan.period_minutes
        met = over == 0 or (over < 0 and needs == MINUTES_WITHIN)
        return None if met else Gap(condition, plan.minutes)
    if condition.is_own_box:
        texts = (box.content for box in plan.form_boxes if fold(box.label) == fold(condition.field))
        return None if any(map(_says_something, texts)) else Gap(condition)
    rows = rows_of(plan, condition.section)
    counted = [row for row in rows if has_content(row)]
    if needs == STAGES_FILLED:
        stages = [row["stage"] for row in counted]
        short = tuple(stage for stage in STAGES if stages.count(stage) < condition.minimum)
        return Gap(condition, stages=short) if short else None
    if condition.field:
        blank = tuple(n for n, row in enumerate(rows, 1) if condition.field not in row)
        return Gap(condition, rows=blank) if blank else None
    return Gap(condition, len(counted)) if len(counted) < condition.minimum else None


def _says_something(text: str) -> bool:
    """A table with nothing under its header does not."""
    return any(
        any(map(any, block.rows[block.headed :]))
        if isinstance(block, blocks.Table)
        else blocks.markdown([block]).strip()
        for block in blocks.parse(text)
    )
