"""The courses of one term that a student cannot do without."""

from dataclasses import replace

from planner.engine.answers import Status
from planner.engine.catalogue import Catalogue, first_take
from planner.engine.mip import OutOfTime
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search


def indispensable(search: Search, plan: Plan, term: int) -> list[str]:
    """The courses whose loss in that term is proved to cost a declared track. Can raise OutOfTime.

    The student may plan that term and the later ones afresh. So a planned course is not listed if
    another would do, and one that every route needs is listed even if it is not planned.
    """
    fresh = plan.without(*(code for code, when in plan.courses.items() if when >= term))
    tracks = tuple(search.catalogue.tracks[code] for code in plan.declared)
    if not tracks:
        return []
    goals = [Goal(tracks)]
    if search.schedule(fresh, goals[0]) is None:
        goals = [Goal((track,)) for track in tracks]
    return sorted({code for goal in goals for code in _needed(search, fresh, goal, term)})


def _needed(search: Search, plan: Plan, goal: Goal, term: int) -> set[str]:
    """What every schedule holds in the term is among what any one schedule holds there."""
    schedule = search.schedule(plan, goal)
    needed = set()
    for code, when in schedule.courses.items() if schedule else ():
        if when == term:
            avoid = frozenset((same, term) for same in _same_class(search.catalogue, code))
            status = search.status(plan, replace(goal, avoid=avoid), schedule)
            if status is Status.UNKNOWN:
                raise OutOfTime
            if status is Status.CLOSED:
                needed.add(first_take(code))
    return needed


def _same_class(catalogue: Catalogue, code: str) -> set[str]:
    """Its cross-listings and its repeats are full or cancelled with it."""
    base = first_take(code)
    names = {base, *catalogue.courses[base].cross_listed}
    return {
        each
        for each, course in catalogue.courses.items()
        if first_take(each) in names or base in course.cross_listed
    }
