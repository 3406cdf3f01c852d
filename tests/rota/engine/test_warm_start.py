from random import Random

import pytest

from rota.demo.cafe import cafe
from rota.engine.check import changes
from rota.engine.rules.presence import TimeOff
from rota.engine.search import compiling
from rota.engine.solve import solve, verify
from tests.rota.engine import tiny


def test_an_optimal_draft_stays_as_it_is_and_its_receipt_verifies(listed):
    assert solve(cafe()).roster != listed
    result = solve(cafe(), draft=listed)
    assert (result.status, result.objective) == ("optimal", 28.42)
    assert set(result.roster) == set(listed)
    assert verify(cafe(), result.roster, result.receipt).verified


@pytest.mark.parametrize("seed", range(8))
def test_of_the_cheapest_rosters_a_small_problem_gets_the_nearest(seed):
    random = Random(seed)
    problem = tiny.setting(random, random.choice(((3, 3, 1), (2, 2, 2))))
    problem = problem.with_rules(tiny.KINDS["coverage"](min=1, max=1, weight=5))
    draft = tuple(random.sample(tiny.cells(problem), 3))
    best = min(
        (verdict.objective, len(set(roster) ^ set(draft)))
        for roster, verdict in tiny.every_roster(problem)
        if verdict.valid
    )
    result = solve(problem, draft=draft)
    assert result.status == "optimal"
    assert (result.objective, len(set(result.roster) ^ set(draft))) == best


def test_most_of_a_wards_draft_outlives_one_new_rule(instance):
    draft = solve(instance(10), seconds=600).roster
    day = instance(10).period.date_of(draft[300].day).isoformat()
    problem = instance(10).with_rules(TimeOff(people=(draft[300].person,), days=(day,)))
    cold, warm = solve(problem, seconds=600), solve(problem, seconds=600, draft=draft)
    assert (warm.status, warm.objective) == ("optimal", cold.objective)
    assert changes(draft, warm.roster).count < len(draft) / 4 < changes(draft, cold.roster).count


def test_a_worker_compiles_only_what_has_not_been_compiled(tmp_path, monkeypatch):
    outcomes = [False, True, True]
    monkeypatch.setattr(compiling, "STAMP", tmp_path / "cache" / "stamp")
    monkeypatch.setattr(compiling, "_compile", lambda: outcomes.pop(0))
    for _ in range(4):
        compiling.compile_if_stale()
    assert outcomes == [True]
    monkeypatch.setattr(compiling, "_sources", lambda: "upgraded")
    compiling.compile_if_stale()
    assert outcomes == []
