"""The courses that the search lists while nothing is typed."""

from collections import Counter
from collections.abc import Mapping

from planner.engine.answers import Schedule
from planner.engine.check import faults_of_adding, survives
from planner.views.page import Screen


def suggestions(screen: Screen, term: int | None) -> dict[str, int]:
    """What the open tracks' checked schedules take and already fits, the soonest first."""
    desk, suggested = screen.desk, dict[str, int]()
    wanted = Counter(pick for track in screen.plan.tracks for pick in track.schedule.items())
    for code, when in sorted(wanted, key=lambda pick: (pick[1], -wanted[pick], pick[0])):
        if term in (None, when) and not faults_of_adding(desk.catalogue, desk.plan, code, when):
            suggested.setdefault(code, when)
    return suggested


def safest_first(screen: Screen, picks: Mapping[str, int], *, move: bool) -> dict[str, int]:
    """Ordered by how many tracks' schedules each upsets.

    With `move`, one that upsets some goes to the first term in which it upsets none, if it has one.
    """
    ranked = []
    for code, term in picks.items():
        upset = _upset(screen, code, term)
        others = screen.desk.fitting_terms(code) if move and upset else []
        safe = next((other for other in others if not _upset(screen, code, other)), None)
        ranked.append((0, safe, code) if safe else (upset, term, code))
    return {code: term for _count, term, code in sorted(ranked)}


def _upset(screen: Screen, code: str, term: int) -> int:
    """An estimate that needs no search: a track whose schedule is upset may have another."""
    catalogue, plan = screen.desk.catalogue, screen.desk.plan.adding({code: term})

    def holds(schedule: Mapping[str, int]) -> bool:
        rest = {other: when for other, when in schedule.items() if other != code}
        too_late = any(when <= term and code in catalogue.named(c) for c, when in rest.items())
        return not too_late and survives(catalogue, plan, Schedule(rest), code)

    schedules = (track.schedule for track in screen.plan.tracks if track.schedule)
    return sum(each.get(code) != term and not holds(each) for each in schedules)
