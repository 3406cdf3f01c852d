import os
from random import Random

import pytest

from rota.engine.check import changes, check
from rota.engine.entities import in_order
from rota.engine.explain import explain
from rota.engine.problem import Baseline
from rota.engine.rules import KINDS
from rota.engine.solve import solve
from tests.rota.engine import tiny
from tests.rota.engine.helpers import repair

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "3")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_status_and_optimum_are_those_of_brute_force(kind, seed):
    problem = tiny.problem_with(Random(f"{kind} {seed}"), kind)
    costs = [verdict.objective for _, verdict in tiny.every_roster(problem) if verdict.valid]
    result = solve(problem)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == result.bound == (pytest.approx(min(costs)) if costs else None)


def breaches(problem):
    broken = [{each.rule for each in verdict.broken} for _, verdict in tiny.every_roster(problem)]
    return [rules for rules in broken if None not in rules]


def impossible(random, kind):
    """A problem in which a rule of this kind is part of the trouble, and each roster's breaches."""
    for _ in range(200):
        problem = tiny.problem_with(random, kind)
        first = problem.rules[1].softened(None)
        wishes = [rule.softened(None) for rule in list(problem.rules.values())[3:]]
        rest = [rule for rule in (problem.rules[2], *wishes) if random.random() < 0.7]
        problem = problem.with_rules(first, *rest, without=problem.rules)
        without = problem.with_rules(without=[min(problem.rules)])
        if solve(problem).status == "infeasible" and solve(without).status == "optimal":
            return problem, breaches(problem)
    raise AssertionError(f"No clash was made with {kind}.")


@pytest.mark.parametrize("seed", SEEDS[: max(1, len(SEEDS) // 3)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_conflict_is_minimal_and_its_ways_out_are_real(kind, seed):
    problem, broken = impossible(Random(f"{kind} {seed}"), kind)

    def can_hold(rules, dropped=None):
        """Leave that is dropped no longer counts toward minimums, so then all is checked again."""
        if dropped and problem.rules[dropped].kind == "time_off":
            return any(not each & rules for each in breaches(problem.with_rules(without=[dropped])))
        return any(not each & rules for each in broken)

    conflict = explain(problem, seconds=60)
    members = {each.rule for each in conflict.rules}
    assert conflict.minimal
    assert not can_hold(members)
    for each in conflict.rules:
        assert can_hold(members - {each.rule})
        assert each.enough_alone == can_hold(set(problem.rules) - {each.rule}, each.rule)
        if each.enough_alone:
            relaxed = problem.with_rules(*each.relaxation.replacement, without=[each.rule])
            assert solve(relaxed).objective == each.relaxation.objective
        else:
            assert not can_hold(members - {each.rule} | set(each.blocked_by), each.rule)


@pytest.mark.parametrize("seed", range(4 * len(SEEDS)))
def test_a_repair_makes_the_fewest_changes_and_then_costs_least(seed):
    random = Random(seed)
    problem = tiny.problem_with(random, "coverage")
    published = tuple(each for each in tiny.cells(problem) if random.random() < 0.4)
    first = random.randrange(2)
    worked = Baseline(roster=published, from_day=first)
    problem = problem.model_copy(update={"baseline": worked})
    options = [
        (changes(published, roster).count, verdict.objective)
        for roster, verdict in tiny.every_roster(problem)
        if verdict.valid
    ]
    result = repair(problem, published, from_day=first)
    assert result.status == ("optimal" if options else "infeasible")
    if options:
        assert (result.changes.count, check(problem, result.roster).objective) == min(options)


@pytest.mark.parametrize("missing", ["people", "shifts"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_roster_with_nobody_or_no_shifts_still_gets_an_answer(kind, missing):
    problem = tiny.problem_with(Random(kind), kind).model_copy(update={missing: ()})
    valid = check(problem, ()).valid
    assert (
        solve(problem).status
        == repair(problem, ()).status
        == ("optimal" if valid else "infeasible")
    )
    assert explain(problem, seconds=60).status == ("feasible" if valid else "infeasible")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_solve_after_shifts_have_been_worked_is_that_of_brute_force(kind, seed):
    random = Random(f"worked {kind} {seed}")
    problem = tiny.problem_with(random, kind)
    first = random.randrange(problem.period.days)
    baseline = Baseline(
        roster=tuple(each for each in tiny.cells(problem) if random.random() < 0.65),
        from_day=first,
        begun=tuple(each.id for each in problem.shifts if random.random() < 0.4),
        stay_close=False,
    )
    rules = problem.rules | {1: problem.rules[1].softened(None)}
    problem = problem.model_copy(update={"baseline": baseline, "rules": rules})
    costs = [verdict.objective for _, verdict in tiny.every_roster(problem) if verdict.valid]
    result = solve(problem)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == (pytest.approx(min(costs)) if costs else None)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"fairness"}))
def test_no_rule_makes_a_period_infeasible_once_it_has_all_been_worked(kind):
    random = Random(kind)
    problem = tiny.setting(random, (2, 4, 2))
    problem = problem.with_rules(*(tiny.rule(random, problem, kind, [None]) for _ in range(4)))
    for busy in (0, 0.5, 1):
        worked = in_order(tuple(each for each in tiny.cells(problem) if random.random() < busy))
        assert repair(problem, worked, from_day=4).roster == worked
