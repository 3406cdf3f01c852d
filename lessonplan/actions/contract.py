"""Asking what the contract still needs, and filling that from named sources."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input
from lessonplan.engine import enrichment
from lessonplan.engine.enrichment import Source
from lessonplan.engine.sections import Section, main_field
from lessonplan.events import EnrichmentTried
from lessonplan.models import labels
from lessonplan.replies import plan_text
from lessonplan.replies.readiness import WorkOrder, assess
from lessonplan.services import editing, sources
from lessonplan.state import Line, PlanState, Provenance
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
def check_export_readiness(call: Call[PlanState], args: Input) -> Answer[WorkOrder]:
    """Hold the plan against the school's conditions for export, and say which are unmet."""
    readiness = assess(call)
    text = f"{readiness.text}\n{plan_text.minutes(readiness.plan)}"
    return Answer(text, readiness.order, readiness.next)


@lessonplan.action(gettext_lazy("Fill the gaps from sources"), writes=True, untrusted=True)
def request_standard_enrichment(call: Call[PlanState], args: Input) -> Answer[Enriched]:
    """Fill what the school's conditions find missing, and nothing else, by quoting the plan's
    achievement standard, the school's templates or the teacher's earlier plans. Each line is a
    draft that names its source. What has no source stays blank."""
    before = assess(call)
    offers = list(sources.offers(call, before.plan)) if before.enrichable else []
    filled, lines = [], []
    for offer in enrichment.choose(
        before.plan, before.enrichable, offers, sources.rejected(call.state)
    ):
        mark = Provenance(
            by="enrichment", source=offer.source, pending=True, markdown=offer.source.kind == "plan"
        )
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
    data = Enriched(**dict(after.order), filled=filled)
    return Answer(text, data, after.next, message=f"{head}\n{after.message}")


def _shown(call: Call[PlanState], section: Section, line: Line) -> str:
    cell = line.cells[main_field(section)]
    where = labels.STAGES[line.stage] if line.stage else labels.SECTIONS[section]
    text = " ".join(cell.text.split())
    clipped = text if len(text) <= 80 else text[:80] + "…"
    return f"- {where}: {plan_text.quote(call, clipped, [cell])[0]} <{plan_text.mark(call, cell)}>"
