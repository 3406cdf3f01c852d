"""Requests for time off, and the rule that granting one adds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Call, Invalid, Viewer
from rota.engine.entities import WEEKDAYS
from rota.engine.rules import presence
from rota.engine.rules.absence import Absence
from rota.engine.wording import date_name, listed
from rota.formats import wording
from rota.models import TimeOff
from rota.services import mail
from rota.services.drafts import first_open_day
from rota.state import RotaState

MAX_DAYS_OFF = 92


def rule(
    handle: str, first: date, last: date, shifts: Iterable[str], kind: str = ""
) -> presence.TimeOff:
    if not 0 <= (more := (last - first).days) < MAX_DAYS_OFF:
        raise Invalid.of(
            "date",
            _("`until` is before `date`, or too long after it."),
            _("Give 1 to %(count)s days.") % {"count": MAX_DAYS_OFF},
            message=_("The last day cannot be before the first, or over %(count)s days in all.")
            % {"count": MAX_DAYS_OFF},
            field="until",
        )
    days = tuple((first + timedelta(days=day)).isoformat() for day in range(more + 1))
    as_leave = kind != TimeOff.Kind.DAY_OFF
    return presence.TimeOff(people=(handle,), days=days, shifts=tuple(shifts), as_leave=as_leave)


def requests(viewer: Viewer[RotaState], since: date = date.min) -> list[TimeOff]:
    """Those that end on that day or later."""
    return [each for each in viewer.once(_requests) if each.last >= since]


def _requests(viewer: Viewer[RotaState]) -> list[TimeOff]:
    rows = TimeOff.objects.filter(employee__document=viewer.document, withdrawn=False)
    return list(rows.select_related("employee").order_by("first", "pk"))


def waiting(viewer: Viewer[RotaState]) -> list[TimeOff]:
    state = viewer.state
    return [
        each
        for each in requests(viewer)
        if not (each.booked or each.pk in state.answers) and each.employee.handle in state.people
    ]


def status(state: RotaState, request: TimeOff) -> str:
    """A grant lasts only as long as hard rules keep the person off, so it is read from those."""
    if request.booked and request.pk not in state.answers:
        return "revoked"
    if not (granted := state.answers.get(request.pk)):
        return "waiting" if granted is None else "refused"
    lost = len(lost_days(state, request))
    if lost == len(request.dates):
        return "revoked"
    return "partly_revoked" if lost else "granted"


def lost_days(state: RotaState, request: TimeOff) -> list[date]:
    """The days of a request on which the rules would let the person work."""
    absences = [
        each
        for each in state.rules.values()
        if isinstance(each, Absence) and each.hard and each.from_time is None
        if not each.people or request.employee.handle in each.people
    ]
    every = {each.id for each in state.shifts}
    wanted = every.intersection(request.shifts or every)

    def barred(day: date) -> set[str]:
        names = {day.isoformat(), WEEKDAYS[day.weekday()]}
        on_day = [a for a in absences if (not a.days or names & set(a.days)) and day not in a.skip]
        on_day = [a for a in on_day if (a.from_date or day) <= day <= (a.until_date or day)]
        return {shift for each in on_day for shift in each.shifts or every}

    return [day for day in request.dates if not wanted <= barred(day)]


def status_label(state: RotaState, request: TimeOff) -> str:
    """`status` as a person reads it."""
    days = listed(map(date_name, lost_days(state, request)))
    return {
        "waiting": _("waiting"),
        "refused": pgettext("request", "refused"),
        "granted": _("granted"),
        "revoked": _("taken back"),
        "partly_revoked": _("taken back for %(days)s") % {"days": days},
    }[status(state, request)]


def tell(call: Call[RotaState], request: TimeOff) -> list[str]:
    """Email how the request stands now. Gives a warning if no email will reach the person."""

    def write(handle: str) -> mail.Letter:
        days, answer = when(request), status_label(call.state, request)
        return _("your request for time off"), _("Your time off for %(days)s is %(answer)s.") % {
            "days": days,
            "answer": answer,
        }

    mail.tell(call.document, [request.employee.handle], write)
    return mail.unreached(call.document, [request.employee.handle])


@contextmanager
def telling_of_changes(call: Call[RotaState]) -> Iterator[list[str]]:
    """Tell those whose answers the block changes. The list then says so, for the manager."""
    coming = requests(call, first_open_day(call.state, call.now))
    before = [(each, status_label(call.state, each)) for each in coming]
    lines: list[str] = []
    yield lines
    for request, was in before:
        person, now = request.employee.handle, status_label(call.state, request)
        if now != was and person in call.state.people:
            days = when(request)
            lines += [
                _("The time off of %(person)s for %(days)s is now %(now)s.")
                % {"person": person, "days": days, "now": now},
                *tell(call, request),
            ]


def when(request: TimeOff) -> str:
    days, shifts = wording.dates(request.first, request.last), listed(request.shifts)
    only = _("%(days)s only") % {"days": shifts}
    return f"{days} ({only})" if shifts else days
