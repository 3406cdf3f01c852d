"""Asking what the contract still needs, and filling that from named sources."""

from collections.abc import Iterator
from typing import cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input
from lessonplan.engine import enrichment
from lessonplan.engine.enrichment import Offer, Source
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import FIELDS, SECTIONS, Section, main_field, rows_of
from lessonplan.events import EnrichmentTried
from lessonplan.models import Template, labels
from lessonplan.replies import plan_text
from lessonplan.replies.readiness import WorkOrder, assess
from lessonplan.services import editing
from lessonplan.services.library import plans_of
from lessonplan.state import Line, Mark, Sheet
from lessonplan.workbench import EVERYONE, lessonplan

DRAFTS_SHOWN = 6


class Draft(BaseModel):
    section: Section
    values: dict[str, str]
    source: Source
    draft: bool = True


class Enriched(WorkOrder):
    filled: list[Draft]


@lessonplan.action(gettext_lazy("Check the conditions"), writes=False, roles=EVERYONE)
def check_export_readiness(call: Call[Sheet], args: Input) -> Answer[WorkOrder]:
    """Hold the plan against the school's conditions for export, and say which are unmet."""
    readiness = assess(call)
    text = f"{readiness.text}\n{plan_text.minutes(readiness.plan)}"
    return Answer(text, readiness.order, readiness.next)


@lessonplan.action(gettext_lazy("Fill the gaps from sources"), writes=True, untrusted=True)
def request_standard_enrichment(call: Call[Sheet], args: Input) -> Answer[Enriched]:
    """Fill what the school's conditions find missing, and nothing else, by quoting the plan's
    achievement standard, the school's templates or the teacher's earlier plans. Each line is a
    draft that names its source. What has no source stays blank."""
    before = assess(call)
    offers = list(_offers(call, before.plan)) if before.enrichable else []
    filled, lines = [], []
    for offer in enrichment.choose(before.plan, before.enrichable, offers, _rejected(call.state)):
        mark = Mark(by="enrichment", source=offer.source, pending=True)
        for row in offer.rows:
            if line := editing.add(call, offer.section, row, mark=mark):
                filled.append(Draft(section=offer.section, values=line.row, source=offer.source))
                lines.append(_shown(call, offer.section, line))
    if before.worth_enriching:
        call.record(EnrichmentTried(gaps=before.attempt))
    after = assess(call)
    summary = _("Drafts added: %(count)d. The teacher can keep or revert each.")
    head = summary % {"count": len(filled)} if filled else _("Nothing was filled.")
    if more := len(lines[DRAFTS_SHOWN:]):
        lines[DRAFTS_SHOWN:] = [_("And %(count)d more.") % {"count": more}]
    if after.enrichable and not any(standard.text for standard in after.plan.standards):
        lines.append(_("The plan has no achievement standard yet. With one, more can be filled."))
    text = "\n".join([head, *lines, after.text])
    return Answer(text, Enriched(**dict(after.order), filled=filled), after.next)


def _shown(call: Call[Sheet], section: Section, line: Line) -> str:
    cell = line.cells[main_field(section)]
    where = labels.STAGES[line.stage] if line.stage else labels.SECTIONS[section]
    text = " ".join(cell.text.split())
    clipped = text if len(text) <= 80 else text[:80] + "…"
    return f"- {where}: {plan_text.quote(call, clipped, [cell])[0]} <{plan_text.mark(call, cell)}>"


def _offers(call: Call[Sheet], plan: LessonPlan) -> Iterator[Offer]:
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
            reviewed = other.sheet.record(reviewed_only=True)
            yield from (Offer(source, section, rows_of(reviewed, section)) for section in SECTIONS)


def _rejected(sheet: Sheet) -> list[tuple[Section, str]]:
    return [
        (section, line.text(main_field(section)))
        for section, line in sheet.every_line()
        if line.removed and line.removed.by == "hand"
        if any(mark.by == "enrichment" for mark in line.marks)
    ]
