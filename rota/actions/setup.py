"""The period, the shifts, and how swaps are handled."""

import datetime as dt
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, ValidationError

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from rota.actions.arguments import ShiftId, free_of_names, shift_of, unknown
from rota.engine.entities import WEEKDAYS, ClockTime, Period, Shift, Weekday
from rota.engine.wording import listed
from rota.events import (
    PeriodSet,
    SharedShiftRenamed,
    ShiftRemoved,
    ShiftRenamed,
    ShiftSet,
    SwapPolicySet,
    WeekStartSet,
)
from rota.formats import wording
from rota.formats.errors import first_faults
from rota.models import Offer, TimeOff
from rota.replies.summary import Summary, conclude, period_line
from rota.state import RotaState
from rota.workbench import rota

MAX_SHIFTS = 60


class Dates(Input):
    start: Annotated[dt.date, Field(description="The first day.")]
    days: Annotated[int | None, Field(ge=1, le=366, description="How many; omit to keep.")] = None
    time_zone: Annotated[
        str | None,
        Field(
            max_length=60,
            description="Such as Europe/London. Needed the first time; then omit to keep.",
        ),
    ] = None
    week_start: Annotated[
        Weekday | None,
        Field(description="Where weekly limits start, in every period; omit to keep."),
    ] = None


@rota.action(gettext_lazy("Set the dates"), writes=True, text_says_all=True)
def set_period(call: Call[RotaState], args: Dates) -> Answer[Summary]:
    """Choose the period to work on: a new one, or a published one again. Each keeps its draft."""
    if not (call.state.dated or args.time_zone):
        raise Invalid.of(
            "time_zone",
            _("The rota has no time zone yet, and shifts need one to have real times."),
            _("Give `time_zone`, such as Europe/London. Ask the manager if you do not know it."),
            message=_("Choose the time zone of the workplace."),
            field="time_zone",
        )
    published = call.state.publication_on(args.start)
    like = published.period if published else call.state.period
    try:
        period = Period(
            start=args.start,
            days=args.days or like.days,
            time_zone=args.time_zone or like.time_zone,
        )
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        message = (
            _("That is not a time zone. Choose one from the list.")
            if field == "time_zone"
            else _("Choose a date between the years 1970 and 2200.")
        )
        remedy = _("Correct it and call again.")
        raise Invalid.of(
            "input", first_faults(error), remedy, message=message, field=field
        ) from None
    if args.week_start not in (None, call.state.week_start):
        call.record(WeekStartSet(weekday=args.week_start))
    return turn_to(call, period)


def turn_to(call: Call[RotaState], period: Period) -> Answer[Summary]:
    for each in call.state.published:
        other = each.period
        meets = other.start < period.following().start and period.start < other.following().start
        if meets and (other.start, other.days) != (period.start, period.days):
            reason = _("It overlaps %(period)s, which is published.") % {
                "period": wording.period(other)
            }
            remedy = _(
                "Reopen that one as it is (from %(start)s, %(days)s days), or choose other dates."
            ) % {"start": other.start, "days": other.days}
            raise Refusal.of("published", reason, remedy, field="start")
    if period != call.state.period or not call.state.dated:
        call.record(PeriodSet(period=period))
    text, line = _("Now working on %(period_line)s"), period_line(call.state)
    answer = conclude(call, text % {"period_line": line})
    return replace(answer, message=answer.text.replace(line, f"{wording.period(period)}.", 1))


class NewShift(Input):
    shift: Annotated[
        str,
        Field(pattern=r"\S", max_length=40, description="Its id, such as early. Agents see it."),
    ]
    start: Annotated[ClockTime, Field(description="Local time, such as 22:00.")]
    end: Annotated[ClockTime, Field(description="If not after the start, it is on the next day.")]
    break_minutes: Annotated[int, Field(ge=0, le=720, description="Unpaid break.")] = 0
    weekdays: Annotated[list[Weekday], Field(description="When it runs; omit for daily.")] = []
    rename_to: Annotated[
        str | None,
        Field(pattern=r"\S", max_length=40, description="A new id. Rules and rosters follow it."),
    ] = None
    new: Annotated[bool, Field(description="Refuse, and change nothing, if it exists.")] = False


@rota.action(gettext_lazy("Save the shift"), writes=True, text_says_all=True)
def set_shift(call: Call[RotaState], args: NewShift) -> Answer[Summary]:
    """Add a shift, or change or rename the one with exactly this id."""
    shift = save_shift(call, args)
    return conclude(call, _("Set the shift %(shift)s.") % {"shift": wording.shift(shift)})


def save_shift(call: Call[RotaState], args: NewShift) -> Shift:
    state, name = call.state, _tidy(args.shift)
    if args.new or name not in (each.id for each in state.shifts):
        if args.rename_to:
            raise Invalid(unknown("shift", [each.id for each in state.shifts], field="shift"))
        _check_name(call, name, [each.id for each in state.shifts], field="shift")
        if len(state.shifts) >= MAX_SHIFTS:
            raise Refusal.of(
                "size",
                _("There are %(count)s shifts already.") % {"count": MAX_SHIFTS},
                _("Remove one first."),
            )
    elif args.rename_to and (new_name := _tidy(args.rename_to)) != name:
        _rename(call, name, new_name)
        name = new_name
    shift = Shift(
        **args.model_dump(include={"start", "end", "break_minutes"}),
        id=name,
        weekdays=tuple(day for day in WEEKDAYS if day in args.weekdays),
    )
    start, end = state.period.span(0, shift.start, shift.end)
    if dt.timedelta(minutes=shift.break_minutes) >= end - start:
        raise Invalid.of(
            "input",
            _("The break is as long as the shift."),
            _("Shorten the break."),
            field="break_minutes",
        )
    for pin in state.pins.values():
        stranded = shift.weekdays and WEEKDAYS[pin.on.weekday()] not in shift.weekdays
        if stranded and pin.shift == shift.id and pin.on >= state.period.start:
            raise Refusal.of(
                "pin",
                pin.sentence(),
                _("Keep that weekday, or release the pin first."),
                field="weekdays",
            )
    if shift not in state.shifts:
        call.record(ShiftSet(shift=shift))
    return shift


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _check_name(call: Call[RotaState], name: str, taken: Iterable[str], field: str) -> None:
    for other in taken:
        if other.casefold() == name.casefold():
            reason = _("There is already a shift called %(other)s.") % {"other": other}
            raise Refusal.of(
                "exists", reason, _("Edit that one, or choose another name."), field=field
            )
    free_of_names(call, name, field=field)


def _rename(call: Call[RotaState], old: str, new: str) -> None:
    state = call.state
    published = {shift.id for each in state.published for shift in each.shifts}
    others = ({each.id for each in state.shifts} | published) - {old}
    _check_name(call, new, sorted(others), field="rename_to")
    try:
        for rule in state.rules.values():
            rule.with_shift_renamed(old, new)
    except ValueError as error:
        raise Invalid.of(
            "input", str(error), _("Call it something else."), field="rename_to"
        ) from None
    asked = TimeOff.objects.filter(employee__document=call.document)
    requests = [each for each in asked if old in each.shifts]
    if not (requests or old in published):
        return call.record(ShiftRenamed(old=old, new=new))
    for request in requests:
        request.shifts = sorted(new if each == old else each for each in request.shifts)
        request.save(update_fields=["shifts"])
    offers = Offer.objects.filter(document=call.document)
    offers.filter(shift=old).update(shift=new)
    offers.filter(return_shift=old).update(return_shift=new)
    return call.record(SharedShiftRenamed(old=old, new=new))


class WhichShift(Input):
    shift: ShiftId


@rota.action(gettext_lazy("Remove a shift"), writes=True, text_says_all=True)
def remove_shift(call: Call[RotaState], args: WhichShift) -> Answer[Summary]:
    """Delete a shift that no rule names, for every day and everyone in the draft."""
    state, name = call.state, shift_of(call.state.shifts, args.shift)
    naming = [
        str(number)
        for number, rule in state.rules.items()
        if name in rule.names()["shifts"] and rule.carried(state.period.start)
    ]
    if naming:
        raise Refusal.of(
            "in_use",
            _("It is named in rule %(naming)s.") % {"naming": listed(naming)},
            _("Change those first."),
        )
    call.record(ShiftRemoved(shift=name))
    return conclude(call, _("Removed the shift %(name)s.") % {"name": name})


class Policy(Input):
    need_manager: Annotated[bool, Field(description="Whether they wait for a manager's yes.")]


@rota.action(gettext_lazy("Set how swaps go through"), writes=True, text_says_all=True)
def set_swap_policy(call: Call[RotaState], args: Policy) -> Answer[Summary]:
    """Choose whether legal swaps and claims take effect at once, or wait for a manager."""
    event = SwapPolicySet(need_manager=args.need_manager)
    call.record(event)
    return conclude(call, event.describe())
