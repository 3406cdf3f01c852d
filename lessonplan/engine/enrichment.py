"""Choosing lines for a plan's gaps. Every line is quoted from a source; nothing is composed."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from lessonplan.engine.contract import Gap
from lessonplan.engine.record import LessonPlan, Stage
from lessonplan.engine.sections import Row, Section, has_content, main_field, rows_of
from lessonplan.engine.standards import key

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
PLACEHOLDERS = ("subject", "unit", "topic", "standard")
_FROM_A_STANDARD: tuple[Section, ...] = (
    "objectives",
    "evaluation",
    "unit_objectives",
    "unit_evaluation",
)


class Source(BaseModel, frozen=True):
    """Where a quoted, imported or copied line came from."""

    kind: Literal["standard", "template", "plan", "file", "copy", "unit"]
    name: str


@dataclass(frozen=True)
class Offer:
    """Rows that one source has for one section."""

    source: Source
    section: Section
    rows: Sequence[Row]


def from_standards(plan: LessonPlan) -> Iterator[Offer]:
    for standard in plan.standards:
        if standard.text:
            source = Source(kind="standard", name=standard.code or standard.text[:40])
            for section in _FROM_A_STANDARD:
                yield Offer(source, section, [{main_field(section): standard.text}])


def from_template(plan: LessonPlan, name: str, section: Section, rows: Iterable[Row]) -> Offer:
    """A row that asks for something which the plan lacks is left out."""
    standard = plan.standards[0].text if plan.standards else ""
    known = dict(zip(PLACEHOLDERS, (plan.subject, plan.unit, plan.topic, standard), strict=True))
    filled = [
        {field: PLACEHOLDER.sub(lambda m: known[m[1]], text) for field, text in row.items()}
        for row in rows
        if all(known.get(wanted) for text in row.values() for wanted in PLACEHOLDER.findall(text))
    ]
    return Offer(Source(kind="template", name=name), section, filled)


def is_related(plan: LessonPlan, other: LessonPlan) -> bool:
    """Whether two plans share a standard, or are lessons of one unit."""
    mine = {key(str(standard)) for standard in plan.standards}
    if any(key(str(standard)) in mine for standard in other.standards):
        return True
    unit = (key(plan.subject), key(plan.unit))
    return all(unit) and unit == (key(other.subject), key(other.unit))


def choose(
    plan: LessonPlan,
    gaps: Iterable[Gap],
    offers: Sequence[Offer],
    rejected: Collection[tuple[Section, str]] = (),
) -> list[Offer]:
    """Take offers in order until each gap is closed, never repeating a line or a rejected one."""
    chosen: list[Offer] = []
    for gap in gaps:
        condition, section = gap.condition, gap.condition.section
        if not (condition.enrich and condition.counts_lines):
            continue
        unwanted = {key(text) for where, text in rejected if where == section}
        stages: Sequence[Stage | None] = gap.stages or [None]
        for stage in stages:
            held: list[Row] = [row for row in rows_of(plan, section) if has_content(row)]
            held += [row for each in chosen if each.section == section for row in each.rows]
            have = _in_stage(held, stage)
            for offer in (each for each in offers if each.section == section):
                missing = condition.minimum - len(have)
                if missing <= 0:
                    break
                rows = _unseen(_in_stage(offer.rows, stage), section, have, unwanted)
                # Half of a list of materials would mislead, so an empty box takes all of it.
                if rows := rows[:missing] if have else rows:
                    chosen.append(Offer(offer.source, section, rows))
                    have += rows
    return chosen


def _in_stage(rows: Iterable[Row], stage: Stage | None) -> list[Row]:
    return [row for row in rows if stage in (None, row.get("stage"))]


def _unseen(rows: list[Row], section: Section, have: list[Row], unwanted: set[str]) -> list[Row]:
    field = main_field(section)
    seen = {"", *unwanted, *(key(row.get(field, "")) for row in have)}
    by_text = {key(row.get(field, "")): row for row in rows}
    return [row for text, row in by_text.items() if text not in seen]
