"""Next term's demand for each course, summed from the stored assessments."""

from collections import Counter
from collections.abc import Collection

from pydantic import BaseModel

from planner.models import Catalogue
from planner.services import catalogues
from planner.services.caseloads import MainPlan


class CourseDemand(BaseModel):
    catalogue: str
    term: str
    course: str
    title: str
    planned: int
    would_lose: int
    """The students who would lose a declared track without it, whether or not they planned it."""


class Demand(BaseModel):
    students: int
    not_current: int
    """Students who are counted as they last were, or not yet at all."""
    unsettled: int
    """Students whose search did not finish, so `would_lose` may be too low."""
    courses: list[CourseDemand]


def demand_of(plans: Collection[MainPlan], only: Catalogue | None = None) -> Demand:
    """A plan that has never been assessed has no known catalogue, and counts as not current."""
    plans = [p for p in plans if only is None or p.result is None or p.catalogue == only.pk]
    planned, needed = Counter[tuple[int, str, str]](), Counter[tuple[int, str, str]]()
    unsettled = 0
    for plan in plans:
        if plan.catalogue and (found := plan.findings):
            unsettled += not found.complete
            for each in found.demand:
                planned.update((plan.catalogue, each.term, code) for code in each.planned)
                needed.update((plan.catalogue, each.term, code) for code in each.needed)
    keys = sorted(planned | needed, key=lambda key: (-needed[key], -planned[key], key))
    editions = Catalogue.objects.in_bulk({key[0] for key in keys})
    offered = {pk: catalogues.load(edition).courses for pk, edition in editions.items()}
    courses = [
        CourseDemand(
            catalogue=str(editions[pk]),
            term=term,
            course=code,
            title=offered[pk][code].title if code in offered[pk] else "",
            planned=planned[pk, term, code],
            would_lose=needed[pk, term, code],
        )
        for pk, term, code in keys
    ]
    not_current = sum(not plan.current for plan in plans)
    return Demand(
        students=len(plans), not_current=not_current, unsettled=unsettled, courses=courses
    )
