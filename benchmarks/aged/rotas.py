"""A rota of 60 people, with leave and swaps in each published week."""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from benchmarks.aged.past import Past, past_of, someone
from handrail.accounts.models import User
from handrail.history.models import Document
from rota.demo.documents import document_of
from rota.engine.check import changes
from rota.engine.entities import Assignment, Period, Person, Roster, Shift
from rota.engine.packs import PACKS
from rota.engine.problem import Problem
from rota.engine.rules.cover import Coverage
from rota.engine.rules.rest import MinRest
from rota.engine.rules.runs import MaxConsecutiveDays
from rota.events.requests import TimeOffAnswered
from rota.events.rosters import DraftEdited, Published, Swapped
from rota.events.rules import RuleSet
from rota.events.setup import PeriodSet
from rota.models import Employee, Offer, TimeOff
from rota.services import time_off

PEOPLE = 60
LEAVE_A_WEEK, SWAPS_A_WEEK = 10, 5
SHIFTS = {"early": (6, 14), "mid": (10, 18), "late": (14, 22)}
MONDAY = date.today() - timedelta(days=date.today().weekday())  # noqa: DTZ011


def build(weeks: int = 52, *, average: bool = False) -> Document:
    """The last two of its weeks are this one and the next. Everyone has an account.

    With `average` it has the UK's pack, whose 17-week average reads half a year.
    """
    problem = Problem(
        period=Period(start=MONDAY, time_zone="Europe/London"),
        shifts=tuple(Shift(id=k, start=time(a), end=time(b)) for k, (a, b) in SHIFTS.items()),
        people=tuple(Person(id=f"S{number + 1}") for number in range(PEOPLE)),
    )
    limits = PACKS["uk_adult"].rules if average else (MinRest(hours=11),)
    problem = problem.with_rules(Coverage(min=10), MaxConsecutiveDays(count=6), *limits)
    manager = someone("manager")
    document = document_of(problem, manager, f"{weeks} weeks")
    with past_of(document, timedelta(weeks=weeks)) as past:
        staff = {row.handle: row for row in Employee.objects.filter(document=document)}
        for row in staff.values():
            row.name, row.pay, row.allowance = f"Invented {row.handle}", 13, 28
            row.account = document.members.create(user=someone("staff"), role="staff").user
            row.save()
        for week in range(2 - weeks, 2):
            _week(past, manager, staff, MONDAY + timedelta(weeks=week))
    return document


def _week(past: Past, manager: User, staff: dict[str, Employee], start: date) -> None:
    """Each person works one shift on five days. Some have a rest day as leave."""
    at = min(timezone.now(), datetime.combine(start, time(), UTC) - timedelta(days=7))
    period, week = past.state.period.model_copy(update={"start": start}), start.toordinal() // 7
    past.call(manager, "start_next_week", at, PeriodSet(period=period))
    for n in ((week * LEAVE_A_WEEK + n) % PEOPLE for n in range(LEAVE_A_WEEK)):
        _grant(past, manager, at, staff[f"S{n + 1}"], period.date_of(n % 7))
    roster = tuple(
        Assignment(person=f"S{n + 1}", day=day, shift=list(SHIFTS)[n % 3])
        for n in range(PEOPLE)
        for day in range(7)
        if (day - n) % 7 > 1 and (n + week) % PEOPLE
    )
    past.call(manager, "edit_roster", at, DraftEdited(period=period, changes=changes((), roster)))
    published = Published(period=period, shifts=past.state.shifts, roster=roster)
    past.call(manager, "publish_roster", at, published)
    if period.last < MONDAY:
        _swap(past, staff, at, period, roster)
    for row in staff.values():
        past.call(row.account, "my_shifts", at)


def _grant(past: Past, manager: User, at: datetime, row: Employee, day: date) -> None:
    request = TimeOff.objects.create(employee=row, first=day, last=day, kind="annual")
    rule = RuleSet(id=past.state.last_rule + 1, rule=time_off.rule(row.handle, day, day, ()))
    answer = TimeOffAnswered(request=request.pk, granted=True, asked=(row.handle, day, day))
    past.call(row.account, "request_time_off", at)
    past.call(manager, "decide_time_off", at, answer, rule)


def _swap(
    past: Past, staff: dict[str, Employee], at: datetime, period: Period, roster: Roster
) -> None:
    """Whoever has the week off takes a shift from each of a few colleagues."""
    (taker,) = set(staff) - {each.person for each in roster}
    for day in range(SWAPS_A_WEEK):
        given = next(each for each in roster if (each.day, each.shift) == (day, "mid"))
        taken = given.model_copy(update={"person": taker})
        who = {"giver": given.person, "taker": taker, "status": Offer.Status.DONE}
        Offer.objects.create(document=past.document, date=period.date_of(day), shift="mid", **who)
        past.call(staff[given.person].account, "offer_swap", at)
        swapped = Swapped(period=period, changes=changes((given,), (taken,)))
        past.call(staff[taker].account, "accept_swap", at, swapped)
