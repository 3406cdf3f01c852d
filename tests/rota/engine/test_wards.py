import csv
import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from rota.engine.check import check
from rota.engine.entities import Assignment
from rota.engine.feasibility import Prober
from rota.engine.rules import KINDS
from rota.engine.rules.amounts import MaxShifts, MaxWeekends, OneShiftPerDay
from rota.engine.rules.cover import Coverage
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import TimeOff
from rota.engine.search import (
    beam_kernel,
    lagrangian_kernel,
    pricing_kernel,
    pricing_layout,
    strategy,
)
from rota.engine.search.column_generation import ColumnGeneration
from rota.engine.search.decomposition import decompose
from rota.engine.search.formulation import Formulation
from rota.engine.search.greedy import Greedy
from rota.engine.search.highs import solve_mip
from rota.engine.search.incumbent import Incumbent
from rota.engine.search.instance import Instance
from rota.engine.search.strategy import warm_up
from rota.engine.solve import solve, verify
from tests.rota.engine import tiny
from tests.rota.engine.ward import ward
from tests.support import shared

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "1")))
AMPLE = 600


def until_valid(problem):
    seen = []
    result = solve(
        problem,
        seconds=AMPLE,
        progress=seen.append,
        cancelled=lambda: any(each.roster for each in seen),
    )
    return result, seen


@pytest.mark.parametrize(
    ("number", "optimum"), [(1, 607), (2, 828), (3, 1001), (4, 1716), (6, 1950)]
)
def test_it_proves_the_published_optima(instance, number, optimum):
    result = solve(instance(number), seconds=AMPLE)
    assert (result.status, result.objective, result.bound) == ("optimal", optimum, optimum)


def test_the_checker_agrees_with_rosters_from_another_model(instance):
    rosters = {}
    with shared("rota/nrp/optimal-rosters.csv").open() as file:
        for row in csv.DictReader(file):
            each = Assignment(person=row["staff"], day=row["day"], shift=row["shift"])
            rosters.setdefault((row["instance"][8:], int(row["objective"])), []).append(each)
    assert rosters
    for (number, cost), roster in rosters.items():
        verdict = check(instance(number), tuple(roster))
        assert (verdict.valid, verdict.objective) == (True, cost)


def test_two_threads_give_the_same_optimal_roster_again(instance):
    result = solve(instance(5), seconds=AMPLE)
    assert result.status == "optimal"
    assert verify(instance(5), result.roster, result.receipt, seconds=AMPLE).verified


@pytest.mark.parametrize(("number", "best_known"), [(13, 1348), (15, 3828), (20, 4769)])
def test_cancel_keeps_a_valid_roster_and_claims_no_more(instance, number, best_known):
    problem = instance(number)
    result, _ = until_valid(problem)
    verdict = check(problem, result.roster)
    assert (result.status, result.cancelled, verdict.valid) == ("timeout", True, True)
    assert (result.bound or 0) <= best_known <= result.objective == verdict.objective
    assert "validity and cost only" in verify(problem, result.roster, result.receipt).findings[-1]


def test_the_ward_gets_a_roster_and_nothing_compiles_on_the_way():
    def compiled():
        steps = (
            each
            for module in (pricing_kernel, beam_kernel, lagrangian_kernel)
            for each in vars(module).values()
        )
        return sum(len(getattr(each, "signatures", ())) for each in steps)

    warm_up()
    before = compiled()
    result, seen = until_valid(ward())
    assert check(ward(), result.roster).valid
    assert seen[-1].objective == result.objective
    assert compiled() == before > 0


def test_absences_on_the_ward_are_explained():
    away = [TimeOff(people=(f"S{number}",), days=("2026-09-16",)) for number in range(1, 9)]
    problem = ward().with_rules(*away)
    assert solve(problem, seconds=AMPLE).status == "infeasible"
    prober = Prober(problem, AMPLE, None)
    clash = prober.shrink(prober.probe(prober.hard, doubtful=True).core)
    assert clash.minimal
    assert 4 in clash.rules
    assert len(set(clash.rules) - set(ward().rules)) >= 7


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_search_by_person_agrees_with_one_whole_model(kind, seed, monkeypatch):
    random = Random(f"{kind} {seed}")
    if random.random() < 0.5:
        monkeypatch.setattr(pricing_layout, "TABLE_ENTRIES", 0)
    problem = tiny.setting(random, (3, random.choice((9, 14)), 2))
    assert not strategy._small(problem)
    rules = [tiny.rule(random, problem, each) for each in (kind, *random.sample(sorted(KINDS), 2))]
    cover = Coverage(min=1, max=1, weight=9, over_weight=2)
    single = [OneShiftPerDay()] * (random.random() < 0.7)
    problem = problem.with_rules(*rules, cover, *single, *tiny.wishes(random, problem))
    whole = solve_mip(
        Formulation(Instance(problem)).matrix(), AMPLE, should_continue=lambda *_: True
    )
    result = solve(problem, seconds=AMPLE)
    assert result.status == whole.status
    assert (np.inf if result.roster is None else result.objective) == pytest.approx(
        whole.bound, abs=1e-4
    )


@pytest.mark.parametrize("seed", range(10 * len(SEEDS)))
def test_a_persons_bound_holds_however_narrow_the_beam(seed, monkeypatch):
    monkeypatch.setattr(pricing_layout, "TABLE_ENTRIES", 0)
    random = Random(seed)
    problem = tiny.setting(random, (1, 14, 3))
    limits = [MaxShifts(shifts=(each.id,), count=random.randint(1, 3)) for each in problem.shifts]
    limits += [OneShiftPerDay(), MaxWeekends(count=1), Hours(min=40, max=70, per="period")]
    instance = Instance(problem.with_rules(*limits, *tiny.wishes(random, problem)))
    whole = solve_mip(Formulation(instance).matrix(), AMPLE, should_continue=lambda *_: True)
    parts = decompose(instance)
    (costs,), constant = parts.relaxed(np.zeros(0), parts.allowed)
    for width in (1, 2, 5, 10_000) * 4:
        priced = parts.people[0].cheapest(costs, width)
        assert priced.bound + constant <= whole.bound + 1e-5
        if width == 10_000:
            assert priced.costs[0] + constant == pytest.approx(whole.bound, abs=1e-5)


def test_the_search_for_huge_wards_reaches_a_published_optimum(instance, monkeypatch):
    monkeypatch.setattr("rota.engine.search.model_cache.HUGE_CELLS", 0)
    assert len(strategy.searches_for(Instance(instance(3)))) == 1
    result = solve(instance(10), seconds=AMPLE)
    assert (result.status, result.objective) == ("optimal", 4631)


def test_pricing_on_two_threads_changes_no_dive(instance):
    def dive(executor):
        whole, thread = decompose(Instance(instance(8))), Incumbent(1, 0, np.inf).threads[0]
        greedy = Greedy(thread, whole)
        assert all(map(greedy.first, range(len(whole.people))))
        generation = ColumnGeneration(thread, whole, greedy.schedules, executor)
        return generation.dive(10).tolist()

    with ThreadPoolExecutor(2) as executor:
        assert dive(executor) == dive(None)
