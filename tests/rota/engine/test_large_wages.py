"""Pay in won makes sums so large that one unit over the budget is within a solver's tolerance."""

import os
from random import Random

import pytest

from rota.engine.check import wages_by_day
from rota.engine.rules.cover import Coverage
from rota.engine.rules.wages import WageBudget
from rota.engine.solve import solve
from tests.rota.engine import tiny


@pytest.mark.parametrize("seed", range(10 * int(os.environ.get("ROSTER_SEEDS", "3"))))
def test_a_budget_just_short_of_a_roster_gets_the_answer_of_brute_force(seed):
    random = Random(seed)
    problem = tiny.setting(random, random.choice(((2, 4, 1), (2, 2, 2), (3, 3, 1))))
    least = random.choice((10_000, 100_000, 900_000))
    people = tuple(
        each.model_copy(update={"hourly_pay": least + random.randrange(9000), "start_date": None})
        for each in problem.people
    )
    cover = Coverage(min=1, weight=random.choice((None, 50)))
    problem = problem.model_copy(update={"people": people})
    problem = problem.with_rules(cover, *tiny.wishes(random, problem))
    valid = [(verdict.objective, r) for r, verdict in tiny.every_roster(problem) if verdict.valid]
    wages = [sum(wages_by_day(problem, r)) for _, r in sorted(valid, key=lambda pair: pair[0])]
    amount = random.choice((min(wages, default=0), *wages[:1])) - random.choice((0, 0.01, 1))
    budget = WageBudget(amount=max(0, amount), per="period", weight=random.choice((None, 3)))
    problem = problem.with_rules(budget)

    costs = [verdict.objective for _, verdict in tiny.every_roster(problem) if verdict.valid]
    result = solve(problem)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == (pytest.approx(min(costs)) if costs else None)
