"""Copying a plan: finding the one behind a share link, and the events that rebuild it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from handrail.actions import Event
from handrail.files import UnusableFile
from planner import events
from planner.engine.catalogue import RETAKE
from planner.models import Catalogue, ShareLink
from planner.state import Placement, PlanState
from planner.workbench import planner


def stored_link(token: str) -> ShareLink:
    if token.isascii() and token.isprintable():
        for link in ShareLink.objects.filter(token=token):
            return link
    raise UnusableFile(_("This link was taken back, or is cut short. Ask for a new one."))


def plan_behind(link: ShareLink) -> PlanState:
    """If results are left out, past terms stay over, and every minimum grade is unknown."""
    plan = planner.stream.fold(link.document, link.version)
    plan.catalogue = link.catalogue_id
    if not link.results:
        plan.current_term, plan.failed, plan.retaken = plan.first_open_term, [], []
        plan.courses = {
            code: Placement(term=each.term, exempt=each.exempt)
            for code, each in plan.courses.items()
            if not code.endswith(RETAKE)
        }
    return plan


def rebuilding(plan: PlanState, edition: Catalogue) -> Iterator[Event[PlanState]]:
    """No rule is checked again, so the copy is whole even if the catalogue has been edited."""
    yield events.CatalogueChosen(catalogue=edition.pk, name=str(edition))
    # These come first, as each renumbers the terms after it.
    yield from (events.SummerAdded(term=term) for term in plan.summers)
    settings = {"degree", "start", "start_year", "length", "credit_cap", "current_term"}
    if changed := plan.model_dump(include=settings, exclude_defaults=True):
        yield events.PlanSet(**changed)
    yield from (events.TermCapSet(term=term, cap=cap) for term, cap in plan.caps.items())
    yield from _failures(plan)
    yield from map(events.ResultRecorded.of, plan.retaken)
    yield from _courses(plan)
    yield from (events.WaiverSet(course=code, waived=True) for code in plan.waived)
    if plan.transfer_credits:
        yield events.TransferCreditsSet(credits=plan.transfer_credits)
    yield from (events.TrackDeclared(track=c, name=name) for c, name in plan.declared.items())
    for code, conditions in plan.permissions.items():
        yield from (events.PermissionSet(course=code, condition=c, given=True) for c in conditions)
    yield from (events.TrackProtected(track=c, name=p.name) for c, p in plan.protected.items())
    if plan.together:
        yield events.TogetherSet(together=True)


def _failures(plan: PlanState) -> Iterator[Event[PlanState]]:
    for each in plan.failed:
        yield events.ResultRecorded.of(each)
        for code, term in each.set_aside.items():
            yield events.CourseSetAside(
                course=code, term=term, failed=each.course, failed_term=each.term
            )


def _courses(plan: PlanState) -> Iterator[Event[PlanState]]:
    for code, placement in plan.courses.items():
        if not placement.term:
            yield events.CourseCredited(course=code, exempt=placement.exempt, grade=placement.grade)
        elif placement.completed:
            yield events.ResultRecorded(
                course=code, term=placement.term, result="completed", grade=placement.grade
            )
        else:
            yield events.CourseAdded(course=code, term=placement.term)
