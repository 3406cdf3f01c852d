"""Asking for the least wages, without giving a sum of wages away.

The search minimises penalty points and wages together. Whatever leaves the engine has the points
alone, and no bound: two totals that differ by one shift would give away someone's pay.
"""

from collections.abc import Callable

from rota.engine.check import check
from rota.engine.entities import Roster
from rota.engine.problem import Problem
from rota.engine.results import Improvement
from rota.engine.rules.wages import WageCost


def with_wage_cost(problem: Problem) -> Problem:
    """What the search is given."""
    if problem.point_worth is None:
        return problem
    return problem.with_rules(WageCost(kind="wage_cost", weight=1 / problem.point_worth))


def total_cost(problem: Problem, roster: Roster) -> float:
    return check(with_wage_cost(problem), roster).objective


def in_points(
    problem: Problem, progress: Callable[[Improvement], None]
) -> Callable[[Improvement], None]:
    grid, last = problem.grid(), None

    def report(found: Improvement) -> None:
        nonlocal last
        if found.roster is not None and found.roster is not last:
            last, points = found.roster, check(problem, found.roster, grid).objective
            progress(found.model_copy(update={"objective": points, "bound": None}))

    return report
