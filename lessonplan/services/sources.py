"""The sources that enrichment may quote: standards, school templates and earlier plans."""

from collections.abc import Iterator
from typing import cast

from handrail.actions import Call
from lessonplan.engine import enrichment
from lessonplan.engine.blocks import picture_keys
from lessonplan.engine.enrichment import Offer, Source
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import FIELDS, SECTIONS, Section, main_field, rows_of
from lessonplan.models import Template
from lessonplan.services.library import plans_of
from lessonplan.state import PlanState


def offers(call: Call[PlanState], plan: LessonPlan) -> Iterator[Offer]:
    yield from enrichment.from_standards(plan)
    # The more particular a template is, the sooner it is tried.
    templates = Template.objects.order_by("-code_prefix", "-subject", "pk")
    for template in templates.prefetch_related("lines"):
        if template.suits(plan):
            for name in dict.fromkeys(line.section for line in template.lines.all()):
                section = cast(Section, name)
                fields = ("stage", *FIELDS[section])
                rows = [
                    {field: text for field, text in line.row.items() if field in fields}
                    for line in template.lines.all()
                    if line.section == section
                ]
                yield enrichment.from_template(plan, template.name, section, rows)
    for other in plans_of(call.user):
        if other.document != call.document and enrichment.is_related(plan, other.plan):
            source = Source(kind="plan", name=other.document.title)
            reviewed = other.state.record(reviewed_only=True)
            for section in SECTIONS:  # Its pictures are that plan's own.
                rows = rows_of(reviewed, section)
                yield Offer(
                    source, section, [r for r in rows if not any(map(picture_keys, r.values()))]
                )


def rejected(state: PlanState) -> list[tuple[Section, str]]:
    """The drafts that the teacher removed, which are not offered again."""
    return [
        (section, line.text(main_field(section)))
        for section, line in state.every_line()
        if line.removed and line.removed.by == "hand"
        if any(mark.by == "enrichment" for mark in line.marks)
    ]
