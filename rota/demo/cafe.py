"""Demo data: a cafe's week. The shifts and rules restate RotaProof's example (MIT licence)."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from rota.engine.entities import Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.amounts import MaxShifts, MinShifts, OneShiftPerDay
from rota.engine.rules.cover import Coverage
from rota.engine.rules.fairness import Fairness
from rota.engine.rules.presence import Preference, Unavailable
from rota.engine.rules.rest import MinRest
from rota.engine.rules.runs import MaxConsecutiveDays
from rota.engine.rules.together import AntiPair

MONDAY = date(2026, 9, 7)

# Skills, contract hours, fewest shifts, most shifts.
_STAFF = {
    "S1": ("keyholder barista food_safety", 40, 4, 5),
    "S2": ("keyholder barista", 40, 4, 5),
    "S3": ("barista food_safety", 16, 0, 2),
    "S4": ("barista", 24, 0, 5),
    "S5": ("barista", 24, 0, 5),
    "S6": ("keyholder food_safety", 40, 3, 5),
    "S7": ("barista food_safety", None, 0, 5),
    "S8": ("barista", None, 0, 4),
    "S9": ("keyholder barista", 40, 3, 5),
    "S10": ("barista food_safety", 24, 0, 5),
}

"""As rule 34, this makes the week impossible."""


def next_monday() -> date:
    """Where the demo rotas start, so that none of their days has passed."""
    today = datetime.now(ZoneInfo("Europe/London")).date()
    return today + timedelta(days=7 - today.weekday())


def cafe(start: date = MONDAY) -> Problem:
    rules: list[Kind] = [
        *(Coverage(shifts=(shift,), min=2) for shift in ("open", "mid", "close")),
        Coverage(shifts=("open",), min=1, skill="keyholder"),
        Coverage(shifts=("close",), min=1, skill="keyholder"),
        Coverage(shifts=("mid",), min=1, skill="food_safety"),
        OneShiftPerDay(),
        MinRest(hours=11),
        MaxConsecutiveDays(count=5),
        *(MaxShifts(people=(who,), count=most) for who, (*_, most) in _STAFF.items()),
        *(MinShifts(people=(who,), count=low) for who, (*_, low, _) in _STAFF.items() if low),
        Unavailable(people=("S4",), days=("tue", "thu"), shifts=("open",)),
        Unavailable(people=("S6",), days=("fri",)),
        Unavailable(people=("S9",), days=("thu", "fri")),
        Unavailable(people=("S3",), days=("mon", "tue", "wed", "thu", "fri")),
        Unavailable(people=("S8",), shifts=("close",)),
        AntiPair(people=("S5", "S8")),
        Fairness(measure="shifts", weight=6),
        Fairness(measure="weekend_shifts", weight=10),
        Preference(people=("S1",), days=("mon",), shifts=("close",), wants=False, weight=2),
        Preference(people=("S7",), days=("sat", "sun"), shifts=("close",), wants=True, weight=3),
    ]
    return Problem(
        period=Period(start=start, time_zone="Europe/London"),
        shifts=(
            Shift(id="open", start=time(6), end=time(14)),
            Shift(id="mid", start=time(12), end=time(19)),
            Shift(id="close", start=time(17), end=time(1)),
        ),
        people=tuple(
            Person(id=who, skills=tuple(skills.split()), contract_hours=hours)
            for who, (skills, hours, *_) in _STAFF.items()
        ),
        rules=dict(enumerate(rules, 1)),
    )
