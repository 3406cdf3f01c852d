"""An invented ward of 30 people over four weeks, with three shifts, no roles and fairness."""

from datetime import date, time, timedelta

from rota.engine.entities import WEEKDAYS, Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.amounts import MaxShifts, MaxWeekends, OneShiftPerDay
from rota.engine.rules.cover import Coverage
from rota.engine.rules.fairness import Fairness
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import Preference, TimeOff, Unavailable
from rota.engine.rules.rest import MinRest
from rota.engine.rules.runs import MaxConsecutiveDays, MinConsecutiveDays, MinDaysOff
from rota.engine.rules.together import AntiPair

MONDAY = date(2026, 9, 7)


def _staff(*numbers: int) -> tuple[str, ...]:
    return tuple(f"S{number}" for number in numbers)


_SENIORS = _staff(*range(1, 9))
_NURSES = _staff(*range(1, 19))
_EVERYONE = _staff(*range(1, 31))
_PART_TIME = _staff(8, 16, 17, 18, 27, 28, 29, 30)
_FULL_TIME = tuple(who for who in _EVERYONE if who not in _PART_TIME)


def ward(start: date = MONDAY) -> Problem:
    rules = [*_cover(), *_working_time(), *_absences(start), *_wishes()]
    return Problem(
        period=Period(start=start, days=28, time_zone="Europe/London"),
        shifts=(
            Shift(id="early", start=time(7), end=time(15), break_minutes=30),
            Shift(id="late", start=time(13, 30), end=time(21, 30), break_minutes=30),
            Shift(id="night", start=time(21), end=time(7, 30), break_minutes=30),
        ),
        people=tuple(map(_person, _EVERYONE)),
        rules=dict(enumerate(rules, 1)),
    )


def _person(who: str) -> Person:
    skills = ("nurse" if who in _NURSES else "assistant", *(["senior"] if who in _SENIORS else []))
    return Person(id=who, skills=skills, contract_hours=22.5 if who in _PART_TIME else 37.5)


def _cover() -> list[Kind]:
    weekdays, weekend = WEEKDAYS[:5], WEEKDAYS[5:]
    return [
        Coverage(shifts=("early", "late"), min=4),
        Coverage(shifts=("night",), min=3, max=3),
        Coverage(min=2, skill="nurse"),
        Coverage(shifts=("early", "late"), min=1, skill="senior"),
        Coverage(shifts=("early",), days=weekdays, min=8, max=8, weight=20, over_weight=1),
        Coverage(shifts=("late",), days=weekdays, min=7, max=7, weight=20, over_weight=1),
        Coverage(shifts=("early", "late"), days=weekend, min=6, max=6, weight=20, over_weight=1),
    ]


def _working_time() -> list[Kind]:
    return [
        OneShiftPerDay(),
        MinRest(hours=11),
        MaxConsecutiveDays(count=5),
        MinConsecutiveDays(count=2),
        MinDaysOff(count=2),
        Hours(people=_FULL_TIME, min=120, max=150, per="period"),
        Hours(people=_PART_TIME, min=67.5, max=90, per="period"),
        MaxShifts(shifts=("night",), count=6, per="period"),
        MaxWeekends(count=2),
        AntiPair(people=_staff(25, 26)),
    ]


def _absences(start: date) -> list[Kind]:
    def leave(number: int, first: int, days: int) -> Kind:
        dates = (start + timedelta(days=first + day) for day in range(days))
        return TimeOff(people=_staff(number), days=tuple(map(date.isoformat, dates)))

    return [
        leave(2, 7, 5),
        leave(11, 14, 5),
        leave(20, 0, 4),
        leave(23, 21, 5),
        Unavailable(people=_staff(8, 17, 28), shifts=("night",)),
        Unavailable(people=_staff(16), days=("mon", "tue")),
        Unavailable(people=_staff(29), days=("wed",)),
    ]


def _wishes() -> list[Kind]:
    return [
        Preference(people=_staff(3, 12, 21), shifts=("night",), wants=False, weight=2),
        Preference(people=_staff(5, 14), shifts=("late",), wants=False, weight=1),
        Preference(people=_staff(9, 24), days=("fri",), wants=False, weight=3),
        Preference(people=_staff(1), days=("mon",), shifts=("early",), wants=True, weight=3),
        Fairness(people=_FULL_TIME, measure="weekend_shifts", weight=5),
    ]
