"""Shifts on another rota, and several periods joined into one problem."""

import os
from datetime import date, time, timedelta
from random import Random

import pytest

from rota.engine.check import check
from rota.engine.entities import Assignment, Busy, History, Period, Person, Shift
from rota.engine.problem import Baseline, Problem
from rota.engine.rules import KINDS
from rota.engine.solve import solve
from tests.rota.engine import tiny

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "3")))
COUNT_BUSY = ("hours", "min_rest", "weekly_rest", "max_consecutive_days", "rest_after_block")
PER_PERIOD = ("hours", "max_shifts", "min_shifts", "max_weekends", "contract_hours", "wage_budget")
WEEK = Problem(
    period=Period(start=date(2027, 3, 1)),
    shifts=(Shift(id="day", start=time(9), end=time(17)),),
    people=(Person(id="S1", contract_hours=16),),
)


def assert_as_brute_force(problem):
    costs = [verdict.objective for _, verdict in tiny.every_roster(problem) if verdict.valid]
    result = solve(problem)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == (pytest.approx(min(costs)) if costs else None)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", COUNT_BUSY)
def test_with_another_rota_the_status_and_optimum_are_those_of_brute_force(kind, seed):
    random = Random(f"busy {kind} {seed}")
    problem = tiny.with_other_rota(random, tiny.problem_with(random, kind))
    if seed % 3 == 1:
        worked = tuple(each for each in tiny.cells(problem) if random.random() < 0.65)
        first = random.randrange(problem.period.days)
        past = Baseline(roster=worked, from_day=first, stay_close=False)
        problem = problem.model_copy(update={"baseline": past})
    if seed % 3 == 2:
        problem = problem.with_rules(tiny.dated(random, problem, problem.rules[1]), without=[1])
    assert_as_brute_force(problem)


def busy(days, start, hours):
    spans = [(day, WEEK.period.moment(day, time(start))) for day in days]
    return tuple(
        Busy(
            person="S1",
            on=WEEK.period.date_of(day),
            start=at,
            end=at + timedelta(hours=hours),
            minutes=60 * hours,
        )
        for day, at in spans
    )


@pytest.mark.parametrize(
    ("kind", "fields", "elsewhere", "lawful", "unlawful"),
    [
        ("one_shift_per_day", {}, busy([2], 16, 4), [1, 3], [2]),
        ("min_rest", {"hours": 11}, busy([2], 18, 5), [1, 4], [3]),
        ("min_rest", {"hours": 11}, busy([2], 1, 5), [0, 3], [1]),
        ("hours", {"max": 40}, busy([0, 1, 2], 9, 8), [3, 4], [3, 4, 5]),
        ("max_consecutive_days", {"count": 3}, busy([-1, 1], 9, 8), [0], [0, 2]),
        ("weekly_rest", {"hours": 24}, busy([0, 2, 4, 6], 9, 8), [1, 3], [1, 3, 5]),
        ("rest_after_block", {"hours": 46, "shifts": ["day"]}, busy([3], 9, 8), [0], [1]),
    ],
)
def test_rest_and_hours_count_across_both_rotas(kind, fields, elsewhere, lawful, unlawful):
    alone = WEEK.with_rules(KINDS[kind](**fields))
    both = alone.model_copy(update={"history": History(busy=elsewhere)})
    good, bad = (
        tuple(Assignment(person="S1", day=day, shift="day") for day in days)
        for days in (lawful, unlawful)
    )
    assert check(alone, bad).valid
    assert check(both, good).valid
    assert not check(both, bad).valid


@pytest.mark.parametrize("kind", PER_PERIOD)
def test_joined_periods_keep_a_limit_per_period_apart(kind):
    """A roster for the whole is valid just when each period's part of it is."""
    random = Random(kind)
    for _ in range(30):
        whole = tiny.setting(random, (1, 9, 1)).model_copy(update={"history": History()})
        rule, cut = tiny.rule(random, whole, kind, [None]), random.randint(2, 7)
        per = {"per": "month" if kind == "contract_hours" else "period"}
        if getattr(rule, "per", "period") not in ("period", "month") or getattr(rule, "out_of", 0):
            rule = rule.but(**per) if kind in ("max_shifts", "min_shifts", "wage_budget") else None
        if rule is None or whole.period.weekday(cut) == "sun":
            continue
        joins = History(joins=(whole.period.date_of(cut),))
        whole = whole.with_rules(rule).model_copy(update={"history": joins})
        roster = tuple(each for each in tiny.cells(whole) if random.random() < 0.6)
        parts = []
        for days in (range(cut), range(cut, 9)):
            period = Period(
                start=whole.period.date_of(days[0]), days=len(days), time_zone="Europe/London"
            )
            own = tuple(
                a.model_copy(update={"day": a.day - days[0]}) for a in roster if a.day in days
            )
            parts.append(
                check(whole.model_copy(update={"period": period, "history": History()}), own)
            )
        assert check(whole, roster).valid == all(each.valid for each in parts)
