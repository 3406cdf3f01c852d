"""Keeping each plan's stored risk and demand current, in a background job."""

import logging
from collections.abc import Callable
from datetime import date, timedelta
from hashlib import sha256
from time import monotonic

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone, translation

from handrail.actions import Running, workbenches
from handrail.db.outages import is_outage
from handrail.history.access import lock
from handrail.history.models import Document
from handrail.jobs.background import background_task
from planner.engine.check import violations
from planner.models import Assessment, Catalogue, Grant
from planner.services import grants, next_term
from planner.services.context import PlanContext
from planner.services.risk import Findings, Searched, search_plan
from planner.state import PlanState
from planner.workbench import planner

logger = logging.getLogger(__name__)

SECONDS_PER_PLAN = 20
SECONDS_PER_JOB = 20
"""Then the job ends, so that others get their turn, and a new one carries on."""
PLANS_PER_JOB = 2_000


def plans() -> QuerySet[Document]:
    """The plans in use, each with its `student`, and whether its assessment is `current`."""
    grants_of_student = Grant.objects.filter(student=OuterRef("student")).order_by("-pk")
    current = Assessment.objects.filter(
        Q(catalogue=None) | Q(revision=F("catalogue__revision")),
        Q(expires_on=None) | Q(expires_on__gt=timezone.localdate()),
        document=OuterRef("pk"),
        version=OuterRef("version"),
        last_grant=OuterRef("last_grant"),
        with_advisers=grants.has_advisers(),
    )
    found: QuerySet[Document] = (
        Document.objects.filter(workbench=planner.name, archived=False, version__gt=0)
        .annotate(
            student=Subquery(grants.owners().filter(document=OuterRef("pk")).values("user")[:1])
        )
        .alias(last_grant=Coalesce(Subquery(grants_of_student.values("pk")[:1]), 0))
        .annotate(current=Exists(current))
    )
    return found


def _outdated() -> QuerySet[Document]:
    return plans().filter(Q(current=False))


def _is_due() -> bool:
    return planner in workbenches() and _outdated().exists()


@background_task("planner.assess", "long", is_due=_is_due)
def assess_outdated(row_id: int, cancelled: Callable[[], bool]) -> None:
    """The plans that were changed last come first: someone may be waiting for them."""
    end = monotonic() + SECONDS_PER_JOB
    waiting = _outdated().order_by("-updated_at").values_list("pk", flat=True)
    with translation.override(settings.LANGUAGE_CODE):
        for pk in list(waiting[:PLANS_PER_JOB]):
            if document := Document.objects.filter(pk=pk).first():
                _assess(document, cancelled)
            if cancelled() or monotonic() > end:
                return


def _assess(document: Document, cancelled: Callable[[], bool]) -> None:
    """The row names what it was found from, so a change made meanwhile leaves it outdated."""
    state, today = planner.stream.state_of(document), timezone.localdate()
    edition = Catalogue.objects.filter(pk=state.catalogue or 0).first()
    student = grants.owners().filter(document=document).values("user")[:1]
    decisions = list(Grant.objects.filter(student=student))
    row = Assessment(
        document=document,
        version=document.version,
        catalogue=edition,
        revision=edition.revision if edition else None,
        last_grant=decisions[-1].pk if decisions else 0,
        with_advisers=grants.has_advisers(),
    )
    granted = grants.in_force(each for each in decisions if each.catalogue_id == state.catalogue)
    try:
        found = _find(row, edition, state, granted, today) if edition else Findings(complete=True)
    except Exception as error:
        if is_outage(error):
            raise
        # One plan's fault must not keep all the others outdated.
        logger.exception("Plan %s could not be assessed", document.pk)
        found = Findings()
    if not found.complete:
        row.digest, row.expires_on = "", today + timedelta(days=1)
    row.risk, row.result = found.risk, found.model_dump_json()
    if not cancelled():
        _store(row)


def _find(
    row: Assessment, edition: Catalogue, state: PlanState, granted: list[grants.Waiver], today: date
) -> Findings:
    """Also sets the row's digest and expiry. Tracks are judged with grants, and no what-ifs."""
    as_planned = PlanContext.on(edition, state)
    what_ifs = [w for w in grants.waivers_in(state) if row.with_advisers and w not in granted]
    context = PlanContext.on(edition, grants.on_record(state, granted, what_ifs))
    terms = next_term.next_terms(context.catalogue, context.plan, today)
    row.expires_on = next_term.next_turn(context.catalogue, today)
    row.digest = sha256(f"{context.solver_input.model_dump_json()}{terms}".encode()).hexdigest()
    alike = Assessment.objects.filter(digest=row.digest).values_list("result", flat=True).first()
    if alike:
        searched = Searched.model_validate_json(alike)
    elif search := context.solver_input.search(Running(row.document_id), SECONDS_PER_PLAN):
        searched = search_plan(search, context.plan, terms)
    else:
        searched = Searched()
    return Findings(
        **dict(searched),
        broken=sorted(violations(as_planned.catalogue, as_planned.plan)),
        dropped=[name for c, name in state.declared.items() if c not in context.catalogue.tracks],
        what_ifs=len(what_ifs),
    )


@transaction.atomic
def _store(row: Assessment) -> None:
    lock(row.document_id)
    if Document.objects.filter(pk=row.document_id).exists():
        Assessment.objects.filter(document=row.document_id).delete()
        row.save()
