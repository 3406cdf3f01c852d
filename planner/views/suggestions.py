"""The courses that the search lists while nothing is typed."""

from collections import Counter
from collections.abc import Mapping

from planner.engine.answers import Schedule
from planner.engine.check import faults_of_adding
from planner.engine.check_schedule import survives
from planner.views.page import PlanPage


def suggestions(page: PlanPage, term: int | None) -> dict[str, int]:
    """The courses of the open tracks' schedules that can be added now, the soonest first."""
    context, suggested = page.context, dict[str, int]()
    wanted = Counter(pick for track in page.plan.tracks for pick in track.schedule.items())
    for code, when in sorted(wanted, key=lambda pick: (pick[1], -wanted[pick], pick[0])):
        if term in (None, when) and not faults_of_adding(
            context.catalogue, context.plan, code, when
        ):
            suggested.setdefault(code, when)
    return suggested


def safest_first(page: PlanPage, picks: Mapping[str, int], *, move: bool) -> dict[str, int]:
    """Ordered by how many tracks' schedules each would break.

    With `move`, a course that breaks some goes to the first term in which it breaks none, if any.
    """
    ranked = []
    for code, term in picks.items():
        broken = _broken(page, code, term)
        others = page.context.fitting_terms(code) if move and broken else []
        safe = next((other for other in others if not _broken(page, code, other)), None)
        ranked.append((0, safe, code) if safe else (broken, term, code))
    return {code: term for _count, term, code in sorted(ranked)}


def _broken(page: PlanPage, code: str, term: int) -> int:
    """An estimate that needs no search: a track whose schedule breaks may have another."""
    catalogue, plan = page.context.catalogue, page.context.plan.adding({code: term})

    def holds(schedule: Mapping[str, int]) -> bool:
        rest = {other: when for other, when in schedule.items() if other != code}
        too_late = any(when <= term and code in catalogue.named(c) for c, when in rest.items())
        return not too_late and survives(catalogue, plan, Schedule(rest), code)

    schedules = (track.schedule for track in page.plan.tracks if track.schedule)
    return sum(each.get(code) != term and not holds(each) for each in schedules)
