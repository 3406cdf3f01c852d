"""Demo data. The plan is built through the same actions as anyone's."""

from collections.abc import Mapping
from contextlib import suppress

from handrail.accounts.models import User
from handrail.accounts.roles import ADVISER
from handrail.actions import Status, perform
from handrail.actions.run import NotDone, perform_or_raise
from handrail.history.access import documents_of
from handrail.history.models import Document
from planner import models
from planner.demo import advising
from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.services import catalogues
from planner.workbench import planner

TITLE = "My degree (demo data)"
UNSW_TITLE = "Science at UNSW (demo data)"
UNSW_DEGREE = "3970"
UNSW_PLAN = {"MATH1131": 1, "BABS1201": 1, "MATH1231": 2, "PHYS1121": 2}


def seed(users: Mapping[str, User]) -> None:
    """Safe to run again: it carries on from where an interrupted run stopped."""
    student = users["student"]
    edition = catalogues.renamed(CATALOGUE.name, "", CATALOGUE.courses)
    _build(student, TITLE, edition or catalogues.store(CATALOGUE), FIRST_PLAN)
    if unsw := models.Catalogue.objects.filter(name="UNSW", degrees__code=UNSW_DEGREE).first():
        # A registrar may have edited it since, and that must not keep the site from starting.
        with suppress(NotDone):
            _build(student, UNSW_TITLE, unsw, UNSW_PLAN, UNSW_DEGREE)
    if adviser := users.get(ADVISER):
        advising.seed(student, adviser)


def _build(
    student: User,
    title: str,
    edition: models.Catalogue,
    courses: Mapping[str, int],
    degree: str = "",
) -> None:
    plan = documents_of(student, planner.name).filter(title=title).first()
    plan = plan or planner.create(student, title)
    viewer = planner.open(student, plan.pk)
    state = viewer.state
    if catalogues.edition_of(viewer) != edition:
        perform_or_raise(student, plan, "choose_catalogue", catalogue=str(edition))
    if degree and not state.degree:
        perform_or_raise(student, plan, "set_plan", degree=degree)
    for course, term in courses.items():
        if course not in state.courses:
            perform_or_raise(student, plan, "add_course", course=course, term=term)
