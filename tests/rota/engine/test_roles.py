import os
from datetime import date, time
from random import Random

import pytest

from rota.engine.check import changes, check
from rota.engine.entities import Assignment, Period, Person, Role, Shift
from rota.engine.explain import explain
from rota.engine.problem import Baseline, Problem
from rota.engine.receipts import roster_hash
from rota.engine.rules import KINDS
from rota.engine.rules.cover import Coverage
from rota.engine.solve import solve
from tests.rota.engine import tiny_roles

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "1")))
DINNER = Shift(id="dinner", start=time(17), end=time(22))


def evening(*skills, roles=()):
    people = tuple(Person(id=f"S{n}", skills=each.split()) for n, each in enumerate(skills, 1))
    period = Period(start=date(2026, 9, 7), days=1)
    return Problem(period=period, shifts=(DINNER,), people=people, roles=roles)


def on(person, role=None):
    return Assignment(person=person, day=0, shift="dinner", role=role)


def test_someone_with_two_roles_fills_one_and_a_skill_is_counted_besides():
    needs = Coverage(min=1, role="cook"), Coverage(min=1, role="server")
    problem = evening("cook server key", "server").with_rules(*needs, Coverage(min=1, skill="key"))
    assert solve(problem).roster == (on("S1", "cook"), on("S2", "server"))
    assert not check(problem, (on("S1", "cook"), on("S1", "server"))).valid
    alone = evening("cook server").with_rules(*needs)
    assert [(each.rule, each.enough_alone) for each in explain(alone).rules] == [
        (1, True),
        (2, True),
    ]


def test_a_higher_band_covers_a_lower_and_not_the_other_way():
    bands = Role(id="b5", covered_by=("b6",)), Role(id="b6", covered_by=("b7",))
    lowest = evening("b7", roles=bands).with_rules(Coverage(min=1, role="b5"))
    assert solve(lowest).roster == (on("S1", "b5"),)
    higher = evening("b5", roles=bands).with_rules(Coverage(min=1, role="b6"))
    assert solve(higher).status == "infeasible"
    (breach,) = check(higher, (on("S1", "b6"),)).broken
    assert breach.text == "S1 cannot work as b6 on dinner on Mon 7 Sep."


def test_a_shift_from_before_there_were_roles_counts_once_and_needs_no_repair():
    problem = evening("cook", "cook").with_rules(Coverage(min=1, max=1, role="cook"))
    assert not check(problem, (on("S1"), on("S2"))).valid
    kept = problem.model_copy(update={"baseline": Baseline(roster=(on("S2"),))})
    assert solve(kept).changes.count == 0


def test_a_receipt_covers_the_roles():
    assert len({roster_hash((on("S1", role),)) for role in (None, "cook", "server")}) == 3


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_with_roles_status_and_optimum_are_those_of_brute_force(kind, seed):
    problem = tiny_roles.problem_with(Random(f"roles {kind} {seed}"), kind)
    least, result = tiny_roles.least_cost(problem), solve(problem)
    assert result.status == ("infeasible" if least is None else "optimal")
    assert result.objective == pytest.approx(least)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_repair_of_roles_and_edited_times_is_that_of_brute_force(kind, seed):
    random = Random(f"edited {kind} {seed}")
    problem = tiny_roles.problem_with(random, kind)
    before = tiny_roles.published(random, problem)
    baseline = Baseline(roster=before, from_day=random.randrange(problem.period.days))
    problem = problem.model_copy(update={"baseline": baseline})
    options = [
        (changes(before, roster).count, verdict.objective)
        for roster, verdict in tiny_roles.every_roster(problem)
        if verdict.valid
    ]
    result = solve(problem)
    assert result.status == ("optimal" if options else "infeasible")
    if options:
        assert (result.changes.count, result.objective) == pytest.approx(min(options))


@pytest.mark.parametrize("seed", range(4 * len(SEEDS)))
def test_a_conflict_between_roles_is_minimal_and_says_truly_what_is_enough_alone(seed):
    random = Random(f"conflict {seed}")
    while True:
        problem = tiny_roles.setting(random, [(2, 1, 2), (2, 2, 1), (3, 1, 1)])
        rules = [tiny_roles.cover(random, problem, weight=None) for _ in range(3)]
        problem = problem.with_rules(*rules, Coverage(min=1))
        if solve(problem).status == "infeasible":
            break

    def can_hold(numbers):
        kept = problem.with_rules(without=problem.rules.keys() - numbers)
        return tiny_roles.least_cost(kept) is not None

    conflict = explain(problem, seconds=60)
    members = {each.rule for each in conflict.rules}
    assert not can_hold(members)
    for each in conflict.rules:
        assert can_hold(members - {each.rule})
        assert each.enough_alone == can_hold(problem.rules.keys() - {each.rule})
