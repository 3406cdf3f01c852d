"""Leave that the manager books, and the year over which allowances run."""

import datetime as dt
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid
from rota.actions.arguments import SET_UP, Handle
from rota.actions.people import row_for
from rota.actions.time_off import LeaveKind, answer_request
from rota.events.requests import LeaveYearSet
from rota.models import TimeOff
from rota.replies.summary import Summary, conclude
from rota.services import time_off
from rota.services.drafts import first_open_day
from rota.state import RotaState
from rota.workbench import rota

MAX_AWAY = dt.timedelta(days=730)


class Leave(Input):
    person: Handle
    date: Annotated[dt.date, Field(description="The first day off. It may have passed.")]
    until: Annotated[dt.date | None, Field(description="The last day off, if later.")] = None
    kind: LeaveKind = "annual"


@rota.action(
    gettext_lazy("Book the leave"), writes=True, when=[SET_UP], private=True, text_says_all=True
)
def book_leave(call: Call[RotaState], args: Leave) -> Answer[Summary]:
    """Give someone leave without their asking, or say what kind their time off was. It adds a hard
    rule. Leave counts toward contract hours and minimums, and annual leave uses their allowance."""
    row, last = row_for(call, args.person), args.until or args.date
    if abs(args.date - first_open_day(call.state, call.now)) > MAX_AWAY + _lead(call):
        reason, remedy = _("That date is out of range."), _("Give one within two years.")
        raise Invalid.of("date", reason, remedy, field="date")
    time_off.rule(row.handle, args.date, last, ())
    request = TimeOff.objects.create(
        employee=row, first=args.date, last=last, kind=args.kind, booked=True
    )
    call.reconsider()
    return answer_request(call, request, grant=True)


def _lead(call: Call[RotaState]) -> dt.timedelta:
    """How far the period being planned is from today."""
    return abs(call.state.period.start - first_open_day(call.state, call.now))


class LeaveYear(Input):
    starts: Annotated[dt.date, Field(description="The first day of any leave year.")]


@rota.action(gettext_lazy("Save the leave year"), writes=True, text_says_all=True)
def set_leave_year(call: Call[RotaState], args: LeaveYear) -> Answer[Summary]:
    """Set the day on which everyone's allowance of annual leave begins afresh. Until then it is
    1 January."""
    if (starts := (args.starts.month, args.starts.day)) == (2, 29):
        reason, remedy = _("Most years have no 29 February."), _("Give 1 March.")
        raise Invalid.of("date", reason, remedy, field="starts")
    event = LeaveYearSet(starts=args.starts)
    if starts != call.state.leave_year_starts:
        call.record(event)
    return conclude(call, event.describe())
