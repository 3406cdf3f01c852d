"""A member of staff's own shifts and availability. They see only what is published."""

import datetime as dt

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Next, WhichPage, paginate_lines
from rota.actions.arguments import me, staff_action
from rota.formats import wording
from rota.services import allowances, notices, request_window, time_off
from rota.services.availability import own_rules
from rota.state import RotaState


class OwnShift(BaseModel):
    date: dt.date
    shift: str
    role: str | None
    start: dt.datetime
    end: dt.datetime


class MyWork(BaseModel):
    person: str
    shifts: list[OwnShift]
    time_off: list[str]
    allowance: list[str]
    availability: list[str]


@staff_action(gettext_lazy("My shifts"), writes=False, text_says_all=True)
def my_shifts(call: Call[RotaState], args: WhichPage) -> Answer[MyWork]:
    """Give your handle, your published shifts, your requests for time off, the leave that you
    have left and your availability."""
    state, row = call.state, me(call)
    duties = notices.coming_for(state, call.now, row.handle)
    asked = [
        _("Request %(number)s, %(days)s: %(standing)s.")
        % {
            "number": each.pk,
            "days": time_off.when(each),
            "standing": time_off.status_label(state, each),
        }
        for each in time_off.coming(call)
        if each.employee == row
    ]
    balances = [str(each) for each in allowances.balances(call, row)]
    sentences = [rule.dated_sentence() for rule in own_rules(state, row.handle).values()]
    waits = row.handle in state.asked_availability
    kinds = "; ".join(map(wording.shift, state.shifts))
    lines = [
        _("You are %(handle)s. The shifts: %(kinds)s.") % {"handle": row.handle, "kinds": kinds},
        *(
            [
                _("The period being planned is %(period)s.")
                % {"period": wording.period(state.period)}
            ]
            if state.dated
            else []
        ),
        *(
            [f"{duty.date} {duty}" for duty in duties]
            or [_("You have no published shift to come.")]
        ),
        *asked,
        *balances,
        *sentences,
        *([_("Your new availability waits for the manager.")] if waits else []),
        *filter(None, [request_window.window(call).sentence]),
    ]
    page = paginate_lines(lines, args.page, 1450)
    shifts = [
        OwnShift(date=d.date, shift=d.shift, role=d.role or None, start=d.start, end=d.end)
        for d in duties
    ]
    data = MyWork(
        person=row.handle, shifts=shifts, time_off=asked, allowance=balances, availability=sentences
    )
    steps = [Next(tool="request_time_off", why=_("If they need a day off."))]
    steps += [Next(tool="find_swap", why=_("If they want to give a shift away."))] if duties else []
    return Answer("\n".join([*page.items, page.note]), data, steps)
