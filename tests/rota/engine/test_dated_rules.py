import os
from datetime import date, time
from random import Random

import pytest

from rota.engine.check import check
from rota.engine.entities import Assignment, Period, Person, Shift
from rota.engine.explain import explain
from rota.engine.problem import Baseline, Problem
from rota.engine.rules import KINDS
from rota.engine.solve import solve
from tests.rota.engine import tiny

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "2")))
WEDNESDAY, THURSDAY = date(2027, 3, 3), date(2027, 3, 4)
WEEK = Problem(
    period=Period(start=date(2027, 3, 1)),
    shifts=(
        Shift(id="early", start=time(6), end=time(14)),
        Shift(id="late", start=time(14), end=time(22)),
    ),
    people=(Person(id="S1"),),
)


def works(shift, *days):
    return tuple(Assignment(person="S1", day=day, shift=shift) for day in days)


def broken(rules, roster):
    return [each.rule for each in check(WEEK.with_rules(*rules), roster).broken]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_dated_rule_has_the_status_and_optimum_of_brute_force(kind, seed):
    random = Random(f"dated {kind} {seed}")
    problem = tiny.problem_with(random, kind)
    changes = {"rules": problem.rules | {1: tiny.dated(random, problem, problem.rules[1])}}
    if seed % 2:
        worked = tuple(each for each in tiny.cells(problem) if random.random() < 0.65)
        first = random.randrange(problem.period.days)
        changes["baseline"] = Baseline(roster=worked, from_day=first, stay_close=False)
    problem = problem.model_copy(update=changes)
    costs = [verdict.objective for _, verdict in tiny.every_roster(problem) if verdict.valid]
    result = solve(problem)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == (pytest.approx(min(costs)) if costs else None)


@pytest.mark.parametrize("dates", [{"from_date": "2027-06-01"}, {"until_date": "2026-06-01"}])
@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_asks_nothing_of_a_period_outside_its_dates(kind, dates):
    random = Random(kind)
    for _ in range(10):
        problem = tiny.setting(random, (2, 9, 2))
        rule = tiny.rule(random, problem, kind).but(**dates)
        roster = tuple(each for each in tiny.cells(problem) if random.random() < 0.6)
        assert not rule.applies_to(problem.period)
        assert check(problem.with_rules(rule), roster) == check(problem, roster)


def test_rest_is_kept_on_the_night_when_one_rule_takes_over_from_another():
    old = KINDS["min_rest"](hours=12, until_date=WEDNESDAY)
    new = KINDS["min_rest"](hours=11, from_date=THURSDAY)
    assert broken([old, new], works("late", 1) + works("early", 2)) == [1]
    assert broken([old, new], works("late", 2) + works("early", 3)) == [2]


def test_a_weekly_maximum_binds_the_whole_week_in_which_it_changes():
    old = KINDS["hours"](max=48, until_date=WEDNESDAY)
    new = KINDS["hours"](max=40, from_date=THURSDAY)
    assert broken([old, new], works("early", *range(5))) == []
    assert broken([old, new], works("early", *range(6))) == [2]


def test_a_weekly_minimum_is_owed_for_the_days_within_its_dates():
    least = KINDS["hours"](min=35, from_date=THURSDAY)  # Four days of seven owe 20 hours.
    assert broken([least], works("early", 3, 4, 5)) == []
    assert broken([least], works("early", 0, 1, 2, 3, 4)) == [1]


def test_a_conflict_names_only_rules_whose_dates_meet_and_gives_the_dates():
    cover = KINDS["coverage"](min=1, shifts=("early",), from_date=THURSDAY)
    earlier = KINDS["time_off"](people=("S1",), until_date=WEDNESDAY)
    later = KINDS["time_off"](people=("S1",), from_date=THURSDAY, until_date=THURSDAY)
    conflict = explain(WEEK.with_rules(cover, earlier, later), seconds=60)
    assert conflict.minimal
    assert [each.rule for each in conflict.rules] == [1, 3]
    assert conflict.rules[0].sentence.endswith("This applies from Thu 4 Mar.")


def test_dates_in_the_wrong_order_are_refused():
    with pytest.raises(ValueError, match="must not be before the first"):
        KINDS["min_rest"](hours=11, from_date=THURSDAY, until_date=WEDNESDAY)
