import os
from collections import Counter
from datetime import date, time
from random import Random

import pytest

from rota.engine.check import changes, check
from rota.engine.entities import Assignment, Period, Person, Shift, Times
from rota.engine.explain import explain
from rota.engine.packs import PACKS
from rota.engine.problem import Baseline, Problem
from rota.engine.rules.cover import Coverage
from rota.engine.rules.rest import MinRest
from rota.engine.solve import solve
from tests.rota.engine import tiny, tiny_roles
from tests.rota.engine.helpers import next_period

SEEDS = range(8 * int(os.environ.get("ROSTER_SEEDS", "2")))


def place(hours, people=2, days=1):
    return Problem(
        period=Period(start=date(2026, 9, 7), days=days),
        shifts=[Shift(id=f"{a}-{b}", start=time(a), end=time(b)) for a, b in hours],
        people=[Person(id=f"S{number + 1}") for number in range(people)],
    )


def on(shift, person="S1", day=0, **more):
    return Assignment(person=person, day=day, shift=shift, **more)


def faults(problem, *roster):
    return [each.text for each in check(problem, roster).broken]


def test_every_shift_that_overlaps_counts_and_a_gap_is_given_by_the_clock():
    lunch = Coverage(min=1, from_time=time(12), to_time=time(14))
    problem = place([(8, 13), (13, 18)]).with_rules(lunch)
    assert not faults(problem, on("8-13"), on("13-18", "S2"))
    early = on("8-13", times=Times(start=time(8), end=time(12, 30)))
    assert faults(problem, early) == ["Mon 7 Sep, 12:30–14:00 has 0 people, and needs 1."]


def test_an_hour_that_no_shift_reaches_cannot_be_covered():
    problem = place([(8, 13)]).with_rules(Coverage(min=1, from_time=time(7), to_time=time(9)))
    assert solve(problem).status == "infeasible"


def test_round_the_clock_cover_passes_from_one_period_to_the_next():
    always = Coverage(min=1, from_time=time(0), to_time=time(0))
    problem = place([(7, 19), (19, 7)]).with_rules(always)
    first = solve(problem).roster
    assert Counter(each.shift for each in first) == {"7-19": 1, "19-7": 1}
    assert solve(next_period(problem, first)).status == "optimal"


@pytest.mark.parametrize(
    ("pack", "hours", "lawful"),
    [
        ("uk_adult", [(10, 14), (18, 23)], True),
        ("eu", [(9, 14), (18, 23)], False),
        ("uk_under_18", [(9, 12), (17, 21)], True),
        ("uk_under_18", [(8, 12), (17, 21)], False),
        ("uk_adult", [(6, 9), (20, 23)], True),
        ("uk_adult", [(6, 9), (13, 15), (20, 23)], False),
    ],
)
def test_a_split_shift_is_lawful_while_it_leaves_the_daily_rest(pack, hours, lawful):
    problem = place(hours, people=1).with_rules(*PACKS[pack].rules, Coverage(min=1))
    assert solve(problem).status == ("optimal" if lawful else "infeasible")


def by_the_clock(random, problem, **fields):
    first, last = (time(random.randrange(24), random.choice((0, 20))) for _ in "ab")
    rule = tiny.rule(random, problem, "coverage").but(from_time=first, to_time=last, **fields)
    over = random.choice((None, 3)) if rule.weight else None
    return rule.but(role=random.choice((None, "cook")), over_weight=over)


def minute_by_minute(problem, roster, rule):
    """Person-hours too few or too many, counted with none of the engine's arithmetic."""
    period, shifts = problem.period, {each.id: each for each in problem.shifts}
    spans = [period.span(e.day, (s := e.timed(shifts[e.shift])).start, s.end) for e in roster]
    start, end = period.span(1, rule.from_time, rule.to_time)
    step = (end - start) / ((end - start).total_seconds() // 600)
    moments = (start + step * at for at in range(round((end - start) / step)))
    heads = (sum(first <= moment < last for first, last in spans) for moment in moments)
    return sum(max(rule.min - count, count - rule.max, 0) for count in heads) / 6


@pytest.mark.parametrize("seed", SEEDS)
def test_the_checker_agrees_with_a_count_at_every_ten_minutes(seed):
    random = Random(seed)
    problem = tiny_roles.setting(random, [(3, 4, 3)])
    day = str(problem.period.date_of(1))
    rule = by_the_clock(random, problem, days=(day,), shifts=(), skill=None, weight=1)
    rule = rule.but(role=None, over_weight=None, from_date=None, until_date=None)
    roster = tiny_roles.published(random, problem)
    found = [each.amount for each in check(problem.with_rules(rule), roster).breaches if each.rule]
    assert sum(found) == pytest.approx(minute_by_minute(problem, roster, rule))


def agrees_with_brute_force(random, problem):
    before = ()
    if repairing := random.random() < 0.5:
        before = tiny_roles.published(random, problem)
        begun = tuple(each.id for each in problem.shifts if random.random() < 0.3)
        baseline = Baseline(roster=before, from_day=random.randrange(2), begun=begun)
        problem = problem.model_copy(update={"baseline": baseline})
    options = [
        (repairing * changes(before, roster).count, verdict.objective)
        for roster, verdict in tiny_roles.every_roster(problem)
        if verdict.valid
    ]
    result = solve(problem)
    assert result.status == ("optimal" if options else "infeasible")
    if options:
        moved = result.changes.count if repairing else 0
        assert (moved, result.objective) == pytest.approx(min(options))


@pytest.mark.parametrize("seed", SEEDS)
def test_cover_by_the_clock_agrees_with_brute_force(seed):
    random = Random(f"clock {seed}")
    problem = tiny_roles.setting(random, [(2, 1, 2), (1, 2, 2), (2, 2, 1), (1, 1, 3), (1, 2, 3)])
    rules = by_the_clock(random, problem), by_the_clock(random, problem)
    agrees_with_brute_force(random, problem.with_rules(*rules, *tiny.wishes(random, problem)))


@pytest.mark.parametrize("seed", SEEDS)
def test_rest_with_split_shifts_agrees_with_brute_force(seed):
    random = Random(f"split {seed}")
    hours = random.sample([(6, 9), (10, 12), (13, 15), (17, 19), (20, 23)], random.choice((3, 4)))
    problem = place(hours, people=1, days=2 if len(hours) == 3 else 1)
    rest = MinRest(
        hours=random.choice((8, 11, 12)),
        split_shifts=True,
        after=random.choice(((), (), [each.id for each in problem.shifts[:2]])),
        weight=random.choice((None, None, 2.5)),
    )
    agrees_with_brute_force(random, problem.with_rules(rest, *tiny.wishes(random, problem)))


def test_a_conflict_over_the_clock_is_minimal_and_its_way_out_is_real():
    lunch = Coverage(min=2, from_time=time(12), to_time=time(14))
    evening = Coverage(min=1, from_time=time(21), to_time=time(23))
    rules = lunch, evening, MinRest(hours=11, split_shifts=True), Coverage(max=2)
    problem = place([(8, 14), (18, 23)]).with_rules(*rules)
    broken = [{e.rule for e in verdict.broken} for _, verdict in tiny.every_roster(problem)]
    conflict = explain(problem)
    members = {each.rule for each in conflict.rules}
    assert all(each & members for each in broken)
    for each in conflict.rules:
        assert any(not rules & members - {each.rule} for rules in broken)
        relaxed = problem.with_rules(*each.relaxation.replacement, without=[each.rule])
        assert solve(relaxed).objective == each.relaxation.objective
    assert conflict.rules[0].relaxation.replacement == (lunch.but(min=1),)
