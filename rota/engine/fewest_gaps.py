"""The roster that keeps every other hard rule, and falls least short of cover."""

import time

from rota.engine.entities import Roster
from rota.engine.gaps import hard_minimums, shortfalls
from rota.engine.grid import RosterIndex
from rota.engine.least_wages import total_cost
from rota.engine.problem import Problem
from rota.engine.results import FewestGaps
from rota.engine.rules import Kind
from rota.engine.rules.cover import Coverage
from rota.engine.rules.kind import MAX_WEIGHT
from rota.engine.rules.presence import Pinned
from rota.engine.search.threads import Cancelled
from rota.engine.solve import solve

HOURS_A_GAP = 8
"""One person short on one shift is a gap. By the clock, so are this many hours."""
FIRST_SHARE = 0.6
KEEP_WEIGHT = 100


def fewest_gaps(
    problem: Problem, *, seconds: float = 60, cancelled: Cancelled = None
) -> FewestGaps:
    """The gaps are made fewest first. The time that is left goes to the soft rules."""
    began, problem = time.monotonic(), _preferring_the_baseline(problem)
    soft = [number for number, rule in problem.rules.items() if not rule.hard]
    bare = problem.with_rules(without=soft)
    bare = bare.model_copy(update={"assignment_cost": 0, "point_worth": None})
    first = solve(_priced(bare, HOURS_A_GAP), seconds=seconds * FIRST_SHARE, cancelled=cancelled)
    if first.roster is None:
        return FewestGaps(status=first.status)
    # Dearer than all else in the first roster, even for a quarter of an hour.
    by_clock = any(rule.by_clock for rule in hard_minimums(problem).values())
    price = (int(total_cost(problem, first.roster)) + 1) * (4 * HOURS_A_GAP if by_clock else 1)
    left = max(seconds * (1 - FIRST_SHARE), seconds - (time.monotonic() - began))
    second = solve(_priced(problem, min(price, MAX_WEIGHT)), seconds=left, cancelled=cancelled)
    found = [each for each in (first.roster, second.roster) if each is not None]
    best = min(found, key=lambda each: (gap_size(problem, each), total_cost(problem, each)))
    return FewestGaps(status=first.status, roster=best)


def gap_size(problem: Problem, roster: Roster) -> float:
    """What is made least: the people missing from each hard cover rule, added up."""
    grid = problem.grid()
    index = RosterIndex(grid, filter(grid.holds, roster))
    sizes = (
        violation.amount * _share(rule)
        for rule in hard_minimums(problem).values()
        for violation in shortfalls(rule, index)
    )
    return round(sum(sizes), 6)


def _share(rule: Coverage) -> float:
    return 1 / HOURS_A_GAP if rule.by_clock else 1


def _priced(problem: Problem, price: float) -> Problem:
    """With each gap at this price. A maximum stays hard."""
    minimums, rules = hard_minimums(problem), list[Kind]()
    for rule in minimums.values():
        rules.append(rule.but(max=None, weight=price * _share(rule)))
        rules += [] if rule.max is None else [rule.but(min=0)]
    return problem.with_rules(*rules, without=minimums)


def _preferring_the_baseline(problem: Problem) -> Problem:
    """In a repair the fewest changes come first, which would fill no gap. Here they are wishes."""
    if (baseline := problem.baseline) is None or not baseline.stay_close:
        return problem
    grid, on = problem.grid(), problem.period.date_of
    wishes = [
        Pinned(
            person=each.person,
            on=on(each.day),
            shift=each.shift,
            role=each.role,
            times=each.times,
            weight=KEEP_WEIGHT,
        )
        for each in baseline.roster
        if grid.holds(each) and not baseline.fixes(each.day, each.shift)
    ]
    free = baseline.model_copy(update={"stay_close": False})
    return problem.with_rules(*wishes).model_copy(update={"baseline": free})
