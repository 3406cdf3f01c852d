"""Demo data: four weeks on a ward of 35 nurses. The ward and everyone on it are invented."""

from collections.abc import Iterator
from datetime import date

from handrail.accounts.models import User
from handrail.history.models import Document
from rota.demo.cafe import next_monday
from rota.demo.manager import Manager, Rule, rule
from rota.engine.entities import WEEKDAYS

# Any longer, and a clock change would make a night of over 13 hours, or a rest of under 11.
SHIFTS = {"long day": ("07:30", "19:30", 30), "night": ("19:30", "07:30", 30)}
STAFF = """\
Name,Roles,Contract hours,Days a week,Hourly pay,Leave allowance
Ada,band 7; in charge,37.5,3,26.10,25
Bilal,band 7; in charge,37.5,3,24.45,23
Carys,band 7; in charge,30,3,24.45,23
Dev,band 6; in charge,37.5,3,22.40,23
Elif,band 6; in charge,37.5,3,22.40,23
Femi,band 6; in charge,37.5,3,20.85,21
Greta,band 6; in charge,34.5,3,20.85,21
Hugo,band 6; in charge,37.5,3,20.85,21
Imani,band 6; in charge,23,2,22.40,15
Jun,band 6,37.5,3,19.80,21
Kira,band 6,37.5,3,19.80,21
Leon,band 6,30,3,19.80,21
Maya,band 5,37.5,3,19.30,23
Nico,band 5,37.5,3,19.30,23
Orla,band 5,37.5,3,19.30,21
Pavel,band 5,37.5,3,17.15,21
Quinn,band 5,37.5,3,17.15,21
Rosa,band 5,37.5,3,17.15,21
Sunil,band 5,37.5,3,17.15,21
Tess,band 5,37.5,3,17.15,21
Umar,band 5,37.5,3,15.90,21
Vera,band 5,37.5,3,15.90,21
Wren,band 5,37.5,3,15.90,21
Ximena,band 5,37.5,3,15.90,21
Yusuf,band 5,37.5,3,15.90,21
Zara,band 5,37.5,3,15.90,21
Arlo,band 5,34.5,3,17.15,21
Bea,band 5,34.5,3,17.15,21
Cato,band 5,34.5,3,15.90,21
Dina,band 5,30,3,19.30,23
Emeka,band 5,30,3,17.15,21
Freya,band 5,23,2,19.30,15
Goran,band 5,23,2,19.30,15
Hedda,band 5,23,2,17.15,14
Ivo,band 5,23,2,15.90,14
"""
# The first and last day of each leave, counting from 0.
LEAVE = {"Elif": (7, 20), "Pavel": (0, 13), "Vera": (14, 27), "Bea": (21, 27)}
# The days that people have asked not to work. Many want the same weekend.
REQUESTS = {
    "Ada Femi Hugo Jun Maya Orla Quinn Rosa Tess Umar Wren Yusuf Arlo Dina Goran": (12, 13),
    "Bilal Dev Greta Kira Nico Sunil Ximena Zara Cato Emeka": (25, 26, 27),
    "Carys Dev Leon Maya Rosa Umar Bea Freya": (4, 5),
    "Femi Imani Kira Nico Tess Zara Hedda Ivo": (17, 18),
}


def add_ward(user: User, start: date | None = None) -> Document:
    """It is not solved. `start` is a Monday."""
    manager = Manager(user, "Ward 7 (demo data)", start or next_monday(), days=28)
    manager.add_shifts(SHIFTS)
    manager.import_staff(STAFF)
    manager.submit("set_role", role="band 6", covered_by=["band 7"])
    manager.submit("set_role", role="band 5", covered_by=["band 6"])
    manager.submit("add_rule_pack", pack="uk_adult")
    manager.add_rules([*_cover(), *_working_pattern(), *_agreements(manager)])
    for name, days in LEAVE.items():
        first, last = map(manager.date, days)
        manager.submit("book_leave", person=manager.handle(name), date=first, until=last)
    night = {"night_from": "20:00", "night_until": "06:00", "night_percent": 30}
    manager.submit("set_premiums", **night)
    return manager.document


def _cover() -> list[Rule]:
    day, night = ["long day"], ["night"]
    return [
        rule("coverage", role="in charge", min=1, max=1),
        rule("coverage", role="band 6", shifts=day, min=1),
        rule("coverage", role="band 5", shifts=day, days=WEEKDAYS[:5], min=6),
        rule("coverage", role="band 5", shifts=day, days=WEEKDAYS[5:], min=5),
        rule("coverage", role="band 5", shifts=night, min=4),
        rule("coverage", shifts=day, max=9, weight=10),
        rule("coverage", shifts=night, max=5, weight=10),
    ]


def _working_pattern() -> list[Rule]:
    night = ["night"]
    return [
        rule("one_shift_per_day"),
        rule("max_consecutive_days", count=4),
        rule("max_consecutive_shifts", shifts=["long day"], count=3),
        rule("min_consecutive_shifts", shifts=night, count=2),
        rule("max_consecutive_shifts", shifts=night, count=4),
        rule("rest_after_block", shifts=night, hours=46),
        rule("whole_weekends"),
        rule("max_weekends", count=2, weight=20),
        rule("max_shifts", shifts=night, count=7, per="period", weight=10),
        rule("min_days_off", count=2, weight=3),
    ]


def _agreements(manager: Manager) -> Iterator[Rule]:
    who = manager.handles
    yield rule("unavailable", people=who("Ada Bilal Carys Freya"), shifts=["night"])
    yield rule("unavailable", people=who("Imani Goran"), days=["mon", "tue"])
    yield rule("preference", people=who("Leon Dina Hedda"), shifts=["night"], wants=False, weight=2)
    yield rule("preference", people=who("Hugo Ivo"), shifts=["long day"], wants=False, weight=1)
    for names, days in REQUESTS.items():
        dates = [manager.date(day) for day in days]
        yield rule("preference", people=who(names), days=dates, wants=False, weight=5)
