import os
from datetime import date, time, timedelta
from random import Random

import pytest

from rota.engine.check import check
from rota.engine.entities import WEEKDAYS, Assignment, Period, Person, Shift
from rota.engine.explain import explain, settle
from rota.engine.leave import working_days
from rota.engine.problem import Problem
from rota.engine.receipts import model_hash
from rota.engine.rules import KINDS
from rota.engine.rules.contracts import ContractHours, contract_minutes
from rota.engine.rules.presence import TimeOff
from rota.engine.solve import solve
from tests.rota.engine import tiny

SEEDS = range(int(os.environ.get("ROSTER_SEEDS", "1")))
MONDAY = date(2027, 3, 1)
DAY = Shift(id="day", start=time(9), end=time(17))
NIGHT = Shift(id="night", start=time(22), end=time(6))


def problem(days, *people, shifts=(DAY,)):
    people = people or (Person(id="S1", contract_hours=40),)
    return Problem(period=Period(start=MONDAY, days=days), shifts=shifts, people=people)


def dates(first, count):
    return [MONDAY + timedelta(days=first + day) for day in range(count)]


def leave(first, count, **more):
    return TimeOff(people=("S1",), days=tuple(map(str, dates(first, count))), **more)


def days_of(roster, person="S1"):
    return [each.day for each in roster if each.person == person]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_leave_end_dates_and_birthdays_agree_with_brute_force(kind, seed):
    random = Random(f"lives {kind} {seed}")
    made = tiny.with_lives(random, tiny.problem_with(random, kind))
    if "until_18" in KINDS[kind].model_fields and random.random() < 0.5:
        young = made.rules[1].but(people=("S1",), until_18=True)
        made = made.model_copy(update={"rules": made.rules | {1: young}})
    costs = [verdict.objective for _, verdict in tiny.every_roster(made) if verdict.valid]
    result = solve(made)
    assert result.status == ("optimal" if costs else "infeasible")
    assert result.objective == (pytest.approx(min(costs)) if costs else None)


@pytest.mark.parametrize(
    ("first", "count", "days_a_week", "weekdays", "expected"),
    [(0, 5, 5, (), 5), (2, 14, 5, (), 10), (2, 14, 3, (), 6), (5, 9, 5, WEEKDAYS[:5], 5)],
)
def test_leave_is_counted_in_working_days(first, count, days_a_week, weekdays, expected):
    person, shift = (
        Person(id="S1", days_a_week=days_a_week),
        DAY.model_copy(update={"weekdays": weekdays}),
    )
    assert len(working_days(dates(first, count), person, [shift])) == expected


@pytest.mark.parametrize(
    ("rule", "shifts"),
    [
        ({"kind": "hours", "min": 160, "per": "period"}, 10),
        ({"kind": "hours", "min": 40}, 10),
        ({"kind": "hours", "min": 40, "average_weeks": 4}, 10),
        ({"kind": "min_shifts", "count": 5}, 10),
        ({"kind": "min_shifts", "count": 20, "per": "period"}, 10),
        ({"kind": "contract_hours", "weight": None}, 10),
    ],
)
def test_a_fortnight_of_leave_halves_a_minimum_and_days_off_do_not(rule, shifts):
    month = problem(28).with_rules(KINDS[rule["kind"]].model_validate(rule))
    met = tuple(Assignment(person="S1", day=d, shift="day") for d in (*range(5), *range(21, 26)))
    assert len(met) == shifts
    assert check(month.with_rules(leave(7, 14)), met).valid
    assert not check(month.with_rules(leave(7, 14)), met[:-1]).valid
    assert not check(month.with_rules(leave(7, 14, as_leave=False)), met).valid


def test_a_contract_is_met_though_cover_needs_nobody():
    assert len(solve(problem(7).with_rules(ContractHours())).roster) == 5
    assert len(solve(problem(7).with_rules(ContractHours(), leave(0, 2))).roster) == 3


def test_a_leaver_owes_and_works_nothing_after_their_last_day():
    leaver = Person(id="S1", contract_hours=56, end_date=MONDAY + timedelta(days=2))
    week = problem(7, leaver).with_rules(ContractHours())
    assert contract_minutes(week.grid(), leaver, range(7)) == 24 * 60
    assert days_of(solve(week).roster) == [0, 1, 2]
    (breach,) = check(week, (Assignment(person="S1", day=3, shift="day"),)).broken
    assert breach.text == "S1's last day is Wed 3 Mar."


def test_a_rule_for_an_under_18_ends_on_the_birthday():
    young = Person(id="S1", adult_from=MONDAY + timedelta(days=4))
    rules = (
        KINDS["max_shift_length"](hours=6, people=("S1",), until_18=True),
        KINDS["coverage"](min=1, weight=1),
    )
    assert days_of(solve(problem(7, young).with_rules(*rules)).roster) == [4, 5, 6]


def test_fairness_does_not_ask_someone_on_long_leave_to_catch_up():
    week = problem(7, Person(id="S1"), Person(id="S2"), Person(id="S3"))
    week = week.with_rules(KINDS["coverage"](min=2), KINDS["fairness"](weight=None))
    assert solve(week.with_rules(leave(0, 6))).status == "optimal"
    assert solve(week.with_rules(leave(0, 6, as_leave=False))).status == "infeasible"


def test_dropping_leave_is_not_called_enough_when_the_hours_it_excused_come_back():
    rules = (
        leave(0, 5),
        KINDS["must_work"](days=(str(MONDAY),)),
        KINDS["min_shifts"](count=5),
        KINDS["max_shifts"](count=2),
    )
    week = problem(7).with_rules(*rules)
    first = explain(week, seconds=60).rules[0]
    assert (first.rule, first.enough_alone, first.blocked_by) == (1, False, (3, 4))


def test_settling_gives_what_a_whole_explanation_does():
    week = problem(7).with_rules(leave(0, 1), KINDS["coverage"](min=1))
    whole = explain(week, seconds=60)
    blank = [e.model_copy(update={"enough_alone": None, "relaxation": None}) for e in whole.rules]
    assert tuple(settle(week, whole, blank, seconds_each=60)) == whole.rules


def pattern(*people, lines="day day - - - - -; - - night night - - -", **more):
    return KINDS["pattern"](people=people, lines=lines, starts=MONDAY, **more)


def test_people_work_the_lines_in_turn_and_leave_is_exempt():
    fortnight = problem(14, Person(id="S1"), Person(id="S2"), shifts=(DAY, NIGHT))
    roster = solve(fortnight.with_rules(pattern("S2", "S1"))).roster
    assert (days_of(roster, "S2"), days_of(roster, "S1")) == ([0, 1, 9, 10], [2, 3, 7, 8])
    # Wednesday's night would run into Thursday's leave.
    assert days_of(solve(fortnight.with_rules(pattern("S2", "S1"), leave(3, 1))).roster) == [7, 8]


def test_nobody_changes_line_when_someone_leaves():
    week = problem(7, shifts=(DAY, NIGHT)).with_rules(pattern("S2", "S1"))
    assert days_of(solve(week).roster) == [2, 3]


def test_a_receipt_covers_the_order_of_a_pattern():
    one, other = (problem(7).with_rules(pattern(*who)) for who in (("S1", "S2"), ("S2", "S1")))
    assert model_hash(one) != model_hash(other)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [("day -; day", "Line 2 has 1 days"), ("day,,-", "each day"), (" ", "each day")],
)
def test_a_faulty_pattern_is_refused(lines, fault):
    with pytest.raises(ValueError, match=fault):
        pattern("S1", lines=lines)


def test_a_pattern_follows_a_renamed_shift_if_it_can_hold_the_name():
    assert pattern("S1").with_shift_renamed("day", "long day").names()["shifts"] == (
        "long day",
        "night",
    )
    with pytest.raises(ValueError, match="cannot hold that name"):
        pattern("S1").with_shift_renamed("day", "a, b")
