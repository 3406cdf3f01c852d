"""A unit as one document: its schedule, and then each lesson from a new page."""

from collections.abc import Sequence
from dataclasses import replace

from lessonplan.engine.record import LessonPlan
from lessonplan.formats.builtin_form import blocks_of, schedule_table
from lessonplan.formats.layout import Block, Pictures, Text


def unit_blocks(name: str, plans: Sequence[LessonPlan], pictures: Pictures) -> list[Block]:
    """Every plan holds the unit's schedule. A lesson's own cover and 결재란 are left out."""
    first = plans[0]
    about = "   ".join(filter(None, (first.subject, first.grade, first.teacher)))
    blocks: list[Block] = [
        Text("단원 교수·학습 과정안", "cover", space_before=15),
        Text(name, "title"),
        Text(about, "cover_line"),
        Text("차시별 지도 계획", "heading", space_before=10),
        schedule_table(first.unit_schedule, pictures),
    ]
    for plan in plans:
        title, *body = blocks_of(plan.model_copy(update={"cover": "", "approvers": ""}), pictures)
        assert isinstance(title, Text), "With no cover and no 결재란, a plan starts with its title."
        blocks += [replace(title, new_page=True), *body]
    return blocks
