"""One person's rules are priced inside their schedule, exactly as the plain checker costs them."""

import os
from math import inf
from random import Random

import numpy as np
import pytest

from rota.engine.check import check
from rota.engine.rules import KINDS
from rota.engine.search import corridor, own_rules, pricing, pricing_layout
from rota.engine.search.decomposition import decompose
from rota.engine.search.formulation import Formulation
from rota.engine.search.highs import solve_mip
from rota.engine.search.instance import Instance
from tests.rota.engine import tiny, tiny_roles

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "1")))
LINKING = {"coverage", "pair", "anti_pair", "fairness", "wage_budget"}
PERSONAL = sorted(set(KINDS) - LINKING)


def one_person(random, kind):
    """They may have roles, split shifts, a history, and rules with dates."""
    shape = 1, random.choice((9, 12, 16)), random.choice((2, 3))
    with_roles = random.random() < 0.3
    problem = tiny_roles.setting(random, [shape]) if with_roles else tiny.setting(random, shape)
    rules = [tiny.rule(random, problem, each) for each in (kind, *random.sample(PERSONAL, 3))]
    rules = [tiny.dated(random, problem, r) if random.random() < 0.2 else r for r in rules]
    single = [KINDS["one_shift_per_day"]()] * (random.random() < 0.6)
    return problem.with_rules(*rules, *single, *tiny.wishes(random, problem))


def priced(decomposition):
    """The cheapest schedules, their costs and the bound, if no row is left out of the pricing."""
    links = decomposition.links
    (costs,), constant = decomposition.relaxed(np.zeros(len(links.low)), decomposition.allowed)
    found = decomposition.people[0].thoroughly(costs, 50)
    return found.schedules, found.costs + constant, found.bound + constant


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", PERSONAL)
def test_pricing_finds_the_optimum_of_the_whole_model(kind, seed, monkeypatch):
    random = Random(f"{kind} {seed}")
    if random.random() < 0.4:  # Sums then get multipliers, as they do in a long period.
        monkeypatch.setattr(pricing_layout, "TABLE_ENTRIES", 0)
        monkeypatch.setattr(own_rules, "WEEK_SUM", 1)
    problem = one_person(random, kind)
    instance = Instance(problem)
    whole = solve_mip(Formulation(instance).matrix(), 600, should_continue=lambda *_: True)
    parts = decompose(instance)
    schedules, costs, bound = priced(parts)
    assert bound <= whole.bound + 1e-4
    if len(parts.links.row) or whole.bound == inf:
        return
    verdict = check(problem, instance.grid.roster(parts.chosen(schedules[:1])))
    assert verdict.valid
    assert verdict.objective == pytest.approx(whole.bound, abs=1e-4)
    days = np.array(sorted(random.sample(range(problem.period.days), 6)))
    _, again, _ = priced(parts.part(np.arange(1), days, schedules[:1]))
    assert again[0] == pytest.approx(costs[0], abs=1e-4)


@pytest.mark.parametrize("seed", range(4 * len(SEEDS)))
def test_a_corridor_holds_its_own_schedule_and_only_valid_ones(seed, monkeypatch):
    monkeypatch.setattr(pricing_layout, "TABLE_ENTRIES", 0)
    monkeypatch.setattr(pricing, "WIDE_ENTRIES", 0)
    monkeypatch.setattr(corridor, "MANY_WEEKENDS", 0)
    random = Random(seed)
    limits = KINDS["hours"](min=150, max=200, per="period"), KINDS["max_weekends"](count=3)
    problem = tiny.setting(random, (1, 56, 2)).with_rules(KINDS["one_shift_per_day"](), *limits)
    (own,) = decompose(Instance(problem)).people
    costs = np.where(own.allowed, np.random.default_rng(seed).normal(size=(3, 56, 3)), inf)
    best = own.thoroughly(costs[0], 1000)
    assert own.cheapest(costs[0], 1, near=best.schedules[0]).costs == pytest.approx(best.costs[:1])
    for other in costs[1:]:
        (found,) = (near := own.cheapest(other, 1, near=best.schedules[0])).schedules
        assert near.own == 0
        assert near.costs == pytest.approx(other[np.arange(56), found].sum())
        assert near.costs <= other[np.arange(56), best.schedules[0]].sum()


@pytest.mark.parametrize("weight", [None, 3])
def test_only_cover_links_the_people_of_a_ward(weight):
    problem = tiny_roles.setting(Random(4), [(3, 28, 3)])
    nights = {"shifts": ("night",)}
    rules = {
        "max_consecutive_days": {"count": 5},
        "min_days_off": {"count": 2},
        "min_consecutive_shifts": {"count": 2, **nights},
        "max_consecutive_shifts": {"count": 4, **nights},
        "rest_after_block": {"hours": 46, **nights},
        "whole_weekends": {},
        "max_weekends": {"count": 2},
        "weekly_rest": {"hours": 35},
        "hours": {"min": 100, "max": 150, "per": "period"},
    }
    own = [KINDS[kind](weight=weight, **fields) for kind, fields in rules.items()]
    cover = KINDS["coverage"](min=1, role="cook")
    links = decompose(Instance(problem.with_rules(KINDS["min_rest"](hours=11), cover, *own))).links
    assert (len(links.low), len(links.cost)) == (28 * 3, links.cells)
