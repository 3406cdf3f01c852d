"""Allowances of annual leave. A balance is read from the rules, so it follows any undo."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil
from typing import NamedTuple

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from rota.engine.entities import Person
from rota.engine.leave import working_days
from rota.engine.wording import number
from rota.formats import wording
from rota.models import Employee, TimeOff
from rota.services import time_off
from rota.services.drafts import first_open_day
from rota.services.employment import LEAVE_LOOKBACK, leave_of, years_after
from rota.state import RotaState
from rota.workbench import MANAGER


@dataclass(frozen=True)
class Balance:
    """One person's annual leave in one leave year, in working days."""

    first: date
    last: date
    allowance: float
    booked: int
    asked: int
    """In requests that wait."""
    without_kind: int
    """Days of leave that a rule or a file gave, so that nobody has said what kind they are."""

    @property
    def left(self) -> float:
        return self.allowance - self.booked

    @property
    def year(self) -> str:
        first, last = (f"{wording.dates(day, day)} {day.year}" for day in (self.first, self.last))
        return _("%(first)s to %(last)s") % {"first": first, "last": last}

    @property
    def notes(self) -> list[str]:
        notes = (
            (_("Days asked for and not yet answered: %(n)s."), self.asked),
            (_("Days of leave with no kind, which are not counted: %(n)s."), self.without_kind),
        )
        return [text % {"n": count} for text, count in notes if count]

    def __str__(self) -> str:
        text = _("Allowance for %(year)s: %(left)s of %(allowance)s days left.") % {
            "year": self.year,
            "left": number(self.left),
            "allowance": number(self.allowance),
        }
        return " ".join([text, *self.notes])


def year_of(state: RotaState, day: date) -> tuple[date, date]:
    """The first and last day of the leave year that holds this day."""
    first = date(day.year, *state.leave_year_starts)
    first = first if first <= day else years_after(first, -1)
    return first, years_after(first, 1) - timedelta(days=1)


def _share(allowance: float, person: Person, first: date, last: date) -> float:
    """Someone who joins or leaves in the year gets their share, rounded up to half a day."""
    since, until = max(first, person.start_date or first), min(last, person.end_date or last)
    if (since, until) == (first, last):
        return allowance
    employed = max(0, (until - since).days + 1)
    return min(allowance, ceil(2 * allowance * employed / ((last - first).days + 1)) / 2)


def balance(
    viewer: Viewer[RotaState], row: Employee, day: date, asking: list[TimeOff] | None = None
) -> Balance | None:
    """For the year that holds the day. `asking` is by default all their requests that wait."""
    state, person = viewer.state, viewer.state.people.get(row.handle)
    if row.allowance is None or person is None:
        return None
    first, last = year_of(state, day)
    leave = leave_of(state, row.handle, first - LEAVE_LOOKBACK, last)
    kinds = _kinds(_granted(viewer, row, first, last))
    if asking is None:
        asking = [each for each in time_off.waiting(viewer) if each.employee_id == row.pk]
    waiting = _kinds(_Request(e.pk, e.first, e.last, e.shifts, e.kind) for e in asking)

    def count(dates: set[date], by_date: dict[date, str], kind: str) -> int:
        working = working_days(dates, person, state.shifts)
        return sum(first <= each <= last and by_date.get(each, "") == kind for each in working)

    booked = count(leave, kinds, TimeOff.Kind.ANNUAL)
    wanted = count(leave | waiting.keys(), kinds | waiting, TimeOff.Kind.ANNUAL)
    allowance = _share(float(row.allowance), person, first, last)
    return Balance(first, last, allowance, booked, max(0, wanted - booked), count(leave, kinds, ""))


class _Request(NamedTuple):
    pk: int
    first: date
    last: date
    shifts: list[str]
    kind: str


def _granted(viewer: Viewer[RotaState], row: Employee, first: date, last: date) -> list[_Request]:
    """Their granted requests in one leave year. For a manager, everyone's are read at once."""
    whose = {} if viewer.member.role == MANAGER else {"employee": row.pk}
    read, key = viewer.once(_years_read), (first, *whose.values())
    if key not in read:
        read[key] = defaultdict(list)
        rows = time_off.requests(viewer).filter(last__gte=first, first__lte=last, **whose)
        for employee, *fields in rows.order_by().values_list("employee", *_Request._fields):
            read[key][employee].append(_Request(*fields))
    return [each for each in read[key][row.pk] if viewer.state.answers.get(each.pk)]


def _years_read(viewer: Viewer[RotaState]) -> dict[object, dict[int, list[_Request]]]:
    return {}


def _kinds(requests: Iterable[_Request]) -> dict[date, str]:
    """The kind of each whole day of leave. A later entry, such as illness on holiday, prevails."""
    leave = (each for each in requests if not each.shifts and each.kind != TimeOff.Kind.DAY_OFF)
    return {
        each.first + timedelta(days=day): each.kind
        for each in sorted(leave, key=lambda each: each.pk)
        for day in range((each.last - each.first).days + 1)
    }


def balances(viewer: Viewer[RotaState], row: Employee) -> list[Balance]:
    """This year's, and that of each later year that is being planned or has their leave in it."""
    state, today = viewer.state, first_open_day(viewer.state, viewer.now)
    own = (each for each in time_off.coming(viewer) if each.employee_id == row.pk)
    days = {today, *(max(today, day) for each in own for day in (each.first, each.last))}
    if state.dated:
        days |= {max(today, state.period.start), max(today, state.period.last)}
    years = sorted({year_of(state, day)[0] for day in days})
    return [found for first in years if (found := balance(viewer, row, first))]


def touched(viewer: Viewer[RotaState], request: TimeOff) -> list[Balance]:
    """The balances that a request draws on, with it alone as what is asked for."""
    if request.kind != TimeOff.Kind.ANNUAL or request.shifts:
        return []
    years = sorted({year_of(viewer.state, day)[0] for day in (request.first, request.last)})
    return [found for day in years if (found := balance(viewer, request.employee, day, [request]))]


def overdraft(viewer: Viewer[RotaState], request: TimeOff) -> list[str]:
    """A warning if the request takes, or would take, more than the allowance has."""
    over = sum(max(0, each.asked - each.left) for each in touched(viewer, request))
    text = _("Days beyond the allowance: %(n)s.")
    return [text % {"n": number(over)}] if over else []
