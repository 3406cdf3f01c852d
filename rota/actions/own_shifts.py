"""A member of staff's own shifts and availability. They see only what is published."""

import datetime as dt
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, WhichPage, paginate_lines
from rota.actions.arguments import ShiftId, me, shift_of, staff_action
from rota.engine.entities import WEEKDAYS, Weekday
from rota.engine.grid import RosterIndex
from rota.engine.rules import Kind
from rota.engine.rules.presence import Preference, Unavailable
from rota.engine.wording import date_name, listed
from rota.events import AvailabilitySet
from rota.formats import wording
from rota.services import allowances, notices, time_off
from rota.services.drafts import as_published, days_gone, first_open_day
from rota.services.rules import remove_rule, set_rule
from rota.state import RotaState


class OwnShift(BaseModel):
    date: dt.date
    shift: str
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
    state, row, today = call.state, me(call), first_open_day(call.state, call.now)
    duties = notices.coming(state, call.now)[row.handle]
    asked = [
        _("Request %(number)s, %(days)s: %(standing)s.")
        % {
            "number": each.pk,
            "days": time_off.when(each),
            "standing": time_off.status_label(state, each),
        }
        for each in time_off.requests(call, today)
        if each.employee == row
    ]
    balances = [str(each) for each in allowances.balances(call, row)]
    sentences = [rule.dated_sentence() for rule in own_rules(state, row.handle).values()]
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
    ]
    page = paginate_lines(lines, args.page, 1450)
    shifts = [OwnShift(date=d.date, shift=d.shift, start=d.start, end=d.end) for d in duties]
    data = MyWork(
        person=row.handle, shifts=shifts, time_off=asked, allowance=balances, availability=sentences
    )
    steps = [Next(tool="request_time_off", why=_("If they need a day off."))]
    steps += [Next(tool="find_swap", why=_("If they want to give a shift away."))] if duties else []
    return Answer("\n".join([*page.items, page.note]), data, steps)


def own_rules(state: RotaState, handle: str) -> dict[int, Kind]:
    """Those that a person set and that are still theirs alone: a manager may have edited one."""
    rules = {n: state.rules[n] for n in state.availability.get(handle, ()) if n in state.rules}
    return {n: rule for n, rule in rules.items() if rule.names()["people"] == (handle,)}


class WeekdayShifts(Input):
    day: Annotated[Weekday, Field(description="The weekday on which the shifts start.")]
    shifts: Annotated[list[ShiftId], Field(description="Each shift's id. An empty list is none.")]


class Availability(Input):
    cannot: Annotated[list[WeekdayShifts], Field(max_length=14, description="Never these.")] = []
    rather_not: Annotated[
        list[WeekdayShifts], Field(max_length=14, description="Only if needed.")
    ] = []


class SavedAvailability(BaseModel):
    availability: list[str]


@staff_action(gettext_lazy("Save my availability"), writes=True, text_says_all=True)
def set_availability(call: Call[RotaState], args: Availability) -> Answer[SavedAvailability]:
    """Replace your weekly availability, which holds for rosters made from now on. For one date, or
    a shift that is already published, ask for time off or a swap."""
    state, who = call.state, me(call).handle
    cannot = [
        _sparing_published(call, Unavailable(people=(who,), days=days, shifts=shifts))
        for shifts, days in _grouped(state, args.cannot)
    ]
    rules: list[Kind] = [
        *cannot,
        *(
            Preference(people=(who,), days=days, shifts=shifts, wants=False)
            for shifts, days in _grouped(state, args.rather_not)
        ),
    ]
    if rules != list((old := own_rules(state, who)).values()):
        for number in old:
            remove_rule(call, number)
        numbers = tuple(set_rule(call, rule) for rule in rules)
        call.record(AvailabilitySet(handle=who, rules=numbers))
    sentences = [rule.dated_sentence() for rule in rules]
    lines = [*(sentences or [_("You have set no limits.")]), _("Published shifts stay yours.")]
    today = first_open_day(state, call.now)
    if kept := sorted({day for rule in cannot for day in rule.skip if day >= today}):
        days = listed(map(date_name, kept))
        lines.append(
            _("To be free on %(days)s, ask for time off or offer a swap.") % {"days": days}
        )
    return Answer("\n".join(lines), SavedAvailability(availability=sentences))


def _sparing_published(call: Call[RotaState], rule: Unavailable) -> Unavailable:
    """The rule, but for the dates on which a roster that is already published would break it."""
    state, spared = call.state, set()
    for each in state.published:
        period = each.period
        if period != state.period and days_gone(state, period, call.now) == period.days:
            continue
        grid = as_published(state, each).grid()
        own = (a for a in each.roster if a.person in rule.people and grid.holds(a))
        index = RosterIndex(grid, own)
        for day in map(period.date_of, grid.when(rule.days, margin=1)):
            if any(rule.but(days=(day.isoformat(),)).check(index)):
                spared.add(day)
    return rule.but(skip=tuple(sorted(spared)))


def _grouped(
    state: RotaState, given: list[WeekdayShifts]
) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Shifts, with the weekdays that have just those. All of the shifts are given as none."""
    chosen = {(each.day, shift_of(state.shifts, name)) for each in given for name in each.shifts}
    groups: dict[tuple[str, ...], tuple[str, ...]] = {}
    for day in WEEKDAYS:
        if shifts := tuple(each.id for each in state.shifts if (day, each.id) in chosen):
            key = () if len(shifts) == len(state.shifts) else shifts
            groups[key] = (*groups.get(key, ()), day)
    return list(groups.items())
