import os
from random import Random

import pytest

from rota.demo.cafe import cafe
from rota.engine.check import changes, check
from rota.engine.fewest_gaps import fewest_gaps, gap_size
from rota.engine.gaps import accepting, gaps, hard_minimums
from rota.engine.problem import Baseline
from rota.engine.solve import solve
from tests.rota.engine import tiny
from tests.rota.engine.helpers import FRIDAY_OFF, repair

SEEDS = range(4 * int(os.environ.get("ROSTER_SEEDS", "3")))


def accepted(problem, roster):
    replaced = accepting(problem, roster)
    return problem.with_rules(*(r for rules in replaced.values() for r in rules), without=replaced)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gaps_are_the_fewest_and_then_the_cost_is_least(seed):
    random = Random(f"gaps {seed}")
    problem = tiny.problem_with(random, "coverage")
    cover = [tiny.rule(random, problem, "coverage", [None]) for _ in range(2)]
    problem = problem.with_rules(*cover)
    minimums = hard_minimums(problem)
    maximums = [rule.but(min=0) for rule in minimums.values() if rule.max is not None]
    rest = problem.with_rules(*maximums, without=minimums)
    options = [
        (gap_size(problem, roster), verdict.objective)
        for roster, verdict in tiny.every_roster(rest)
        if verdict.valid
    ]
    found = fewest_gaps(problem)
    assert found.status == ("optimal" if options else "infeasible")
    if options:
        got = gap_size(problem, found.roster), check(rest, found.roster).objective
        assert got == pytest.approx(min(options))
        eased = accepted(problem, found.roster)
        assert check(eased, found.roster).valid
        assert gaps(eased, found.roster) == gaps(problem, found.roster)


def test_the_cafe_lacks_one_keyholder_and_only_on_that_friday():
    problem = cafe().with_rules(FRIDAY_OFF)
    roster = fewest_gaps(problem).roster
    (gap,) = gaps(problem, roster)
    assert (gap.skill, gap.people, problem.grid().local(gap.start).day) == ("keyholder", 1, 11)
    next_week = {"period": problem.period.following()}
    later = [each.model_copy(update=next_week) for each in (problem, accepted(problem, roster))]
    assert len(check(later[0], ()).broken) == len(check(later[1], ()).broken)


def test_after_a_repair_published_shifts_stay():
    published = solve(cafe()).roster
    problem = cafe().with_rules(FRIDAY_OFF)
    found = fewest_gaps(problem.model_copy(update={"baseline": Baseline(roster=published)}))
    assert gap_size(problem, found.roster) == 1
    least = repair(accepted(problem, found.roster), published).changes
    assert changes(published, found.roster).count == least.count
