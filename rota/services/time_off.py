"""Requests for time off, and the rule that granting one adds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Call, Invalid, Viewer
from rota.engine.entities import WEEKDAYS
from rota.engine.rules import presence
from rota.engine.wording import date_name, listed
from rota.formats import wording
from rota.models import TimeOff
from rota.services import mail
from rota.services.drafts import first_open_day
from rota.services.rule_index import absences_of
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


def coming(viewer: Viewer[RotaState]) -> list[TimeOff]:
    """The requests that end today or later."""
    return viewer.once(_coming)


def waiting(viewer: Viewer[RotaState]) -> list[TimeOff]:
    return viewer.once(_waiting)


def requests(viewer: Viewer[RotaState]) -> QuerySet[TimeOff]:
    rows = TimeOff.objects.filter(employee__document=viewer.document, withdrawn=False)
    return rows.select_related("employee").order_by("first", "pk")


def _coming(viewer: Viewer[RotaState]) -> list[TimeOff]:
    return list(requests(viewer).filter(last__gte=first_open_day(viewer.state, viewer.now)))


def _waiting(viewer: Viewer[RotaState]) -> list[TimeOff]:
    """Answers are events, so only the state knows which requests have none."""
    state, asked = viewer.state, requests(viewer).filter(booked=False)
    ever = asked.order_by().values_list("pk", flat=True).iterator(chunk_size=100)
    unanswered = [pk for pk in ever if pk not in state.answers]
    rows = asked.filter(pk__in=unanswered) if unanswered else ()
    return [each for each in rows if each.employee.handle in state.people]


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
    own = absences_of(state, request.employee.handle)
    absences = [each for each in own if each.hard and each.from_time is None]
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
    before = [(each, status_label(call.state, each)) for each in coming(call)]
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
