"""Demo data: a week in a restaurant of 22 people. It and everyone in it are invented."""

from collections.abc import Iterator
from datetime import date

from handrail.accounts.models import User
from handrail.history.models import Document
from rota.demo.cafe import next_monday
from rota.demo.manager import Manager, Rule, rule
from rota.engine.entities import WEEKDAYS

SHIFTS = {
    "prep": ("09:00", "15:00", 30),
    "lunch": ("11:00", "15:00", 0),
    "middle": ("12:00", "21:00", 60),
    "dinner": ("17:00", "22:00", 30),
    "close": ("16:00", "23:00", 30),
}
STAFF = """\
Name,Roles,Contract hours,Max hours,Hourly pay,Date of birth,Note
Anouk,cook; keyholder,40,,18.50,,Head chef.
Bruno,cook; keyholder,40,,16.75,,
Chidi,cook; keyholder,40,,15.20,,
Dagny,cook,35,,14.60,,
Esra,cook,30,,14.10,,
Fabio,cook; server,30,,12.90,,
Gwen,cook; server,24,,12.75,,
Hamid,server; keyholder,40,,15.50,,Runs the floor.
Ines,server; keyholder,35,,13.80,,
Joao,server,35,,12.95,,
Keiko,server,30,,12.80,,
Lorcan,server,24,,12.75,,Collects children from school.
Mirela,server; bar,30,,12.85,,
Nasir,server; bar,24,,12.75,,
Odile,bar; keyholder,40,,14.30,,
Piotr,bar,30,,13.25,,
Rhian,server,12,20,12.75,,Student.
Soren,server; bar,12,20,12.75,,Student.
Thandi,server,,20,12.75,,Student.
Ulises,bar,,20,12.90,,Student.
Vida,server,8,,8.60,{seventeen},At college.
Wilf,server,8,,8.20,{sixteen},At college.
"""
SECOND_RATES = {
    "Fabio": (12.90, "cook", 14.20),
    "Gwen": (12.75, "cook", 13.90),
    "Mirela": (12.85, "bar", 13.40),
    "Nasir": (12.75, "bar", 13.15),
    "Soren": (12.75, "bar", 13.00),
}
STUDENTS, UNDER_18 = "Rhian Soren Thandi Ulises", "Vida Wilf"
# From which hour, to which, and how many people: every day, and then the busy evenings.
DEMAND = {
    "cook": ((9, 12, 1), (12, 14, 3), (14, 18, 1), (18, 21, 3), (21, 23, 1)),
    "server": ((11, 12, 1), (12, 14, 4), (14, 18, 2), (18, 21, 4), (21, 23, 2)),
    "bar": ((12, 23, 1),),
}
FRIDAY_AND_SATURDAY = {"cook": (18, 22, 4), "server": (18, 22, 6), "bar": (18, 23, 2)}


def add_restaurant(user: User, start: date | None = None) -> Document:
    """It is not solved. `start` is a Monday, which is made a public holiday."""
    start = start or next_monday()
    manager = Manager(user, "Harbour restaurant (demo data)", start, days=7)
    manager.add_shifts(SHIFTS)
    born = {"seventeen": manager.date(-17 * 365 - 120), "sixteen": manager.date(-16 * 365 - 300)}
    manager.import_staff(STAFF.format(**born))
    manager.submit("add_rule_pack", pack="uk_adult")
    manager.submit("add_rule_pack", pack="uk_under_18", people=manager.handles(UNDER_18))
    manager.add_rules([*_demand(holiday=manager.date(0)), *_agreements(manager)])
    _set_pay(manager)
    return manager.document


def _cover(first: int, last: int, count: int, **fields: object) -> Rule:
    times = {"from_time": f"{first:02}:00", "to_time": f"{last:02}:00"}
    return rule("coverage", min=count, **times, **fields)


def _demand(holiday: str) -> Iterator[Rule]:
    for role, steps in DEMAND.items():
        yield from (_cover(*step, role=role) for step in steps)
        yield _cover(*FRIDAY_AND_SATURDAY[role], role=role, days=["fri", "sat"])
    yield _cover(12, 15, 5, role="server", days=["sun", holiday])
    yield _cover(9, 10, 1, skill="keyholder")
    yield _cover(22, 23, 1, skill="keyholder")


def _agreements(manager: Manager) -> list[Rule]:
    who = manager.handles
    classes = {"from_time": "09:00", "to_time": "16:00", "days": WEEKDAYS[:5]}
    return [
        rule("max_consecutive_days", count=5),
        rule("unavailable", people=who(f"{STUDENTS} {UNDER_18}"), **classes),
        rule("unavailable", people=who("Lorcan"), from_time="15:00", to_time="18:00"),
        rule("preference", people=who("Anouk Hamid"), days=["tue"], wants=False, weight=3),
        rule("preference", people=who("Esra Keiko Piotr"), days=["sun"], wants=False, weight=2),
        rule("preference", people=who("Bruno Ines Joao Rhian"), days=["sat"], wants=False),
        rule("preference", people=who("Dagny Mirela"), shifts=["close"], wants=False),
    ]


def _set_pay(manager: Manager) -> None:
    for name, (usual, role, rate) in SECOND_RATES.items():
        roles = [{"role": role, "hourly_pay": rate}]
        manager.submit("set_pay_rates", person=manager.handle(name), hourly_pay=usual, roles=roles)
    manager.submit(
        "set_premiums",
        overtime_after=40,
        overtime_percent=50,
        night_percent=20,
        holiday_percent=50,
        holidays=[manager.date(0)],
    )
