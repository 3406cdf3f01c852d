"""Faults that other rostering tools have shipped."""

from datetime import UTC, date, datetime, time

import pytest

from rota.engine.check import check, minutes_worked
from rota.engine.entities import Assignment, Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules.cover import Coverage
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import Pinned, TimeOff, Unavailable
from rota.engine.rules.rest import MinRest
from rota.engine.rules.runs import MaxConsecutiveDays
from rota.engine.solve import solve
from tests.rota.engine.helpers import next_period

MONDAY = date(2026, 9, 7)


def london(start=MONDAY, days=7):
    return Period(start=start, days=days, time_zone="Europe/London")


def alone(start=MONDAY, **shifts):
    made = [Shift(id=name, start=times[:5], end=times[6:]) for name, times in shifts.items()]
    return Problem(period=london(start), shifts=tuple(made), people=(Person(id="S1"),))


def on(day, shift):
    return Assignment(person="S1", day=day, shift=shift)


@pytest.mark.parametrize(
    ("start", "times", "hours"),
    [
        (MONDAY, "22:00-06:00", 8),
        (MONDAY, "16:00-00:00", 8),
        (date(2026, 10, 24), "22:00-06:00", 9),
        (date(2026, 3, 28), "22:00-06:00", 7),
    ],
)
def test_a_night_ends_next_day_and_lasts_by_the_real_clock(start, times, hours):
    assert minutes_worked(alone(start, night=times), (on(0, "night"),)) == {"S1": hours * 60}


def test_a_daily_shift_keeps_its_local_time_over_a_clock_change():
    period = london(date(2026, 10, 24))
    assert period.moment(0, time(8, 30)) == datetime(2026, 10, 24, 7, 30, tzinfo=UTC)
    assert period.moment(2, time(8, 30)) == datetime(2026, 10, 26, 8, 30, tzinfo=UTC)


@pytest.mark.parametrize("start", [date(2026, 10, 24), date(2026, 3, 28)])
def test_the_night_still_meets_the_morning_at_a_clock_change(start):
    period = london(start)
    assert period.span(0, time(22), time(6))[1] == period.span(1, time(6), time(14))[0]


def test_the_spring_change_takes_an_hour_from_a_rest():
    problem = alone(date(2026, 3, 27), day="11:00-19:00", early="06:00-10:00")
    problem = problem.with_rules(MinRest(hours=11))
    assert check(problem, (on(0, "day"), on(1, "early"))).valid
    (breach,) = check(problem, (on(1, "day"), on(2, "early"))).broken
    assert "10 hours of rest" in breach.text


def test_a_week_number_has_its_own_year():
    assert london(date(2024, 12, 30)).week_name() == "2025-W01"
    assert london(date(2027, 1, 1)).week_name() == "2026-W53"
    assert london(date(2026, 12, 28)).following().start == date(2027, 1, 4)


def test_overnight_hours_are_split_between_calendar_days():
    problem = alone(night="16:30-08:30", day="08:30-16:30").with_rules(Hours(max=15.5, per="day"))
    (breach,) = check(problem, (on(0, "night"), on(1, "day"))).broken
    assert (breach.days, breach.amount * 60) == ((1,), 990 - 930)


@pytest.mark.parametrize(("times", "minutes"), [("22:00-06:00", 360), ("16:00-00:00", 0)])
def test_only_the_overlap_counts_against_an_unwanted_day(times, minutes):
    unwanted = Unavailable(days=("tue",), from_time=time(0), to_time=time(0), weight=1)
    verdict = check(alone(night=times).with_rules(unwanted), (on(0, "night"),))
    assert sum(each.amount for each in verdict.breaches) * 60 == minutes


def test_a_rest_rule_sees_a_pinned_shift():
    problem = alone(night="22:00-06:00", day="08:00-16:00").with_rules(
        Coverage(shifts=("night",), days=("mon",), min=1, weight=100),
        MinRest(hours=24, after=("night",)),
    )
    assert solve(problem).roster == (on(0, "night"),)
    pinned = problem.with_rules(Pinned(person="S1", on=date(2026, 9, 8), shift="day"))
    assert solve(pinned).roster == (on(1, "day"),)


def test_rest_runs_and_recurring_absences_carry_over_and_dated_ones_go():
    problem = alone(night="22:00-06:00", day="08:00-16:00").with_rules(
        MinRest(hours=11),
        MaxConsecutiveDays(count=3),
        Unavailable(days=("wed",)),
        TimeOff(days=("2026-09-08",)),
    )
    following = next_period(problem, (on(4, "day"), on(5, "day"), on(6, "night")))
    assert set(following.rules) == {1, 2, 3}
    assert {each.rule for each in check(following, (on(0, "day"),)).broken} == {1, 2}
