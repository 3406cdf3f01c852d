"""Making up a total of credits with courses that nothing else asks for."""

from collections.abc import Iterator
from dataclasses import replace

from planner.engine.answers import Schedule
from planner.engine.catalogue import Catalogue, is_placeholder
from planner.engine.check import earned, faults_of_adding, missing
from planner.engine.plan import Goal, Plan
from planner.engine.presolve import Presolve
from planner.engine.rules import Credits, leaves


def add_electives(presolve: Presolve, goal: Goal, schedule: Schedule) -> Schedule:
    """With free electives, as early as they fit, towards its unmet rules on total credits.

    They are unnamed where the catalogue has filler, and real courses otherwise.
    """
    catalogue, size = presolve.catalogue, presolve.catalogue.filler_credits
    whole = presolve.plan.adding(schedule.courses)
    filler: dict[int, float] = {}
    for term, rule in _unmet_totals(catalogue, whole, goal, schedule):
        short = rule.amount - earned(catalogue, whole, rule, term, filler)
        for t in (t for t in whole.filler_terms if t < term):
            if size and short > 0:
                room = whole.room(catalogue, t) - filler.get(t, 0)
                if more := size * min(room // size, -(-short // size)):
                    filler[t] = filler.get(t, 0) + more
                    short -= more
            while not size and short > 0 and (code := elective(catalogue, whole, goal, t)):
                whole = whole.adding({code: t})
                short -= catalogue.credits(code)
    added = {c: t for c, t in whole.courses.items() if c not in presolve.plan.courses}
    return Schedule({**schedule.courses, **added}, schedule.counted, filler)


def _unmet_totals(
    catalogue: Catalogue, whole: Plan, goal: Goal, schedule: Schedule
) -> Iterator[tuple[int, Credits]]:
    asking = ((c, term) for c, term in schedule.courses.items() if catalogue.asks_a_total(c))
    rules = [(term, whole.rule(catalogue, code)) for code, term in asking]
    rules += [(whole.end, track.requires) for track in goal.tracks]
    for term, rule in sorted(rules, key=lambda pair: pair[0]):
        for leaf in leaves(missing(catalogue, whole, rule, term)):
            if isinstance(leaf, Credits) and not leaf.among:
                yield term, leaf


def elective(catalogue: Catalogue, plan: Plan, goal: Goal, term: int) -> str | None:
    """A course that the rules allow in the term."""
    if not (room := plan.room(catalogue, term)) or term not in plan.open_terms:
        return None
    season = plan.season(catalogue, term)
    fitting = (
        course.code
        for course in catalogue.electives
        if season in course.terms and course.credits <= room
    )
    free = (code for code in fitting if (code, term) not in goal.avoid)
    return next((code for code in free if not faults_of_adding(catalogue, plan, code, term)), None)


def with_placeholders(catalogue: Catalogue, plan: Plan, schedule: Schedule) -> Schedule | None:
    """With a placeholder for each free elective, or None if there are too few."""
    size = catalogue.filler_credits
    terms = [t for t, n in sorted(schedule.filler.items()) for _ in range(int(n // size))]
    free = [c for c in catalogue.courses if is_placeholder(c) and c not in plan.courses]
    if len(free) < len(terms):
        return None
    courses = {**schedule.courses, **dict(zip(free, terms, strict=False))}
    return replace(schedule, courses=courses, filler={})
