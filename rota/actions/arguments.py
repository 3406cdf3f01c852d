"""Arguments that many tools share, and finding what they name.

No refusal repeats what it was given: that may be a name.
"""

import datetime as dt
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Annotated, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Call, Fault, Input, Invalid, Refusal, Viewer, When
from rota.engine.entities import Assignment, Period, Shift
from rota.engine.wording import listed
from rota.models import Employee, Offer, TimeOff
from rota.services import people
from rota.services.drafts import first_open_day
from rota.state import Publication, RotaState
from rota.workbench import STAFF, rota

Row = TypeVar("Row", Offer, TimeOff)

Handle = Annotated[str, Field(max_length=40, description="A person's handle, such as S3.")]
ShiftId = Annotated[str, Field(max_length=40, description="A shift's id, such as close.")]
RoleId = Annotated[str, Field(max_length=40, description="A skill that is a role, such as cook.")]
Day = Annotated[
    dt.date,
    Field(description="The date on which the shift starts, such as 2026-09-11."),
]


class Slot(Input):
    person: Handle
    date: Day
    shift: ShiftId
    role: Annotated[RoleId | None, Field(description="Omit for whichever suits.")] = None


def _is_set_up(viewer: Viewer[RotaState]) -> bool:
    return bool(viewer.state.dated and viewer.state.people and viewer.state.shifts)


SET_UP = When[RotaState](_is_set_up, gettext_lazy("Set the dates, and add a shift and a person."))
PUBLISHED = When[RotaState](
    lambda viewer: bool(viewer.state.published), gettext_lazy("Nothing is published yet.")
)
LINKED = When[RotaState](
    lambda viewer: people.own_row(viewer) is not None,
    gettext_lazy("Ask the manager to link your account to you, under People."),
)

staff_action = partial(rota.action, roles=[STAFF], when=[LINKED])


def me(call: Call[RotaState]) -> Employee:
    row = people.own_row(call)
    assert row is not None, "Declare the action with when=[LINKED]."
    return row


def unknown(what: str, known: Collection[str], field: str = "") -> Fault:
    reason = {
        "person": _("There is no such person."),
        "former person": _("There is no such former person."),
        "shift": _("There is no such shift."),
        "skill": _("There is no such skill."),
        "role": _("There is no such role."),
        "pack": _("There is no such pack."),
    }[what]
    choices = listed(known)
    remedy = _("There is %(choices)s.") % {"choices": choices} if known else _("There is none yet.")
    if what == "person":
        remedy = _("Give a handle. %(remedy)s The page shows each person's.") % {"remedy": remedy}
    message = "" if what in ("shift", "skill", "role") else reason
    return Fault(rule=f"unknown_{what}", reason=reason, remedy=remedy, message=message, field=field)


def _one_of(what: str, given: str, known: Collection[str], field: str = "") -> str:
    alike = [each for each in known if each.casefold() == given.strip().casefold()]
    if not alike:
        raise Invalid(unknown(what, known, field=field or what))
    return given if given in alike else alike[0]


def numbered(rows: Sequence[Row], number: int, rule: str, reason: str, remedy: str) -> Row:
    """The offer or request with this number. `remedy` is given the others' as `numbers`."""
    for row in rows:
        if row.pk == number:
            return row
    numbers = listed(str(row.pk) for row in rows)
    raise Refusal.of(rule, reason, remedy % {"numbers": numbers}, message=reason)


def handle_of(state: RotaState, given: str) -> str:
    return _one_of("person", given, state.people)


def shift_of(shifts: Iterable[Shift], given: str) -> str:
    return _one_of("shift", given, [shift.id for shift in shifts])


def role_of(state: RotaState, given: str) -> str:
    return _one_of("role", given, state.roles)


def skill_of(state: RotaState, given: str, field: str) -> str:
    """A role counts too, though nobody may have it as a skill any more."""
    return _one_of("skill", given, sorted({*state.skills, *state.roles}), field)


def day_of(period: Period, given: dt.date) -> int:
    if not 0 <= (day := period.day_of(given)) < period.days:
        last = period.date_of(period.days - 1)
        valid = _("The valid range is %(start)s to %(last)s.") % {
            "start": period.start,
            "last": last,
        }
        raise Invalid.of("date", _("That date is outside the period."), valid, field="date")
    return day


def assignment_of(state: RotaState, slot: Slot) -> Assignment:
    faults: list[Fault] = []
    found: dict[str, object] = {}
    finders: dict[str, Callable[[], object]] = {
        "person": lambda: handle_of(state, slot.person),
        "day": lambda: day_of(state.period, slot.date),
        "shift": lambda: shift_of(state.shifts, slot.shift),
        "role": lambda: role_of(state, slot.role) if slot.role else None,
    }
    for key, find in finders.items():
        try:
            found[key] = find()
        except Invalid as error:
            faults += error.faults
    if faults:
        raise Invalid(*faults)
    return Assignment.model_validate(found)


def publication_of(call: Call[RotaState], day: dt.date) -> Publication:
    """The published roster of a day that has not yet been worked."""
    state = call.state
    if (publication := state.publication_on(day)) is None:
        first, last = state.published[0].period.start, state.published[-1].period.following().start
        last -= dt.timedelta(days=1)
        valid = _("Published dates lie from %(first)s to %(last)s.") % {
            "first": first,
            "last": last,
        }
        raise Invalid.of("date", _("No roster is published for that date."), valid, field="date")
    if day < (today := first_open_day(state, call.now)):
        raise Refusal.of(
            "past",
            _("That day has passed."),
            _("Give a date from %(today)s on.") % {"today": today},
            field="date",
        )
    return publication


def free_of_names(call: Call[RotaState], *texts: str, field: str) -> None:
    rows = list(people.employees(call.document))
    if any(people.names_someone(text, rows) for text in texts):
        reason = _("That has a person's name in it, and agents can read shifts and skills.")
        raise Refusal.of("privacy", reason, _("Call it something else."), field=field)
    if any(re.search(r"\bS\d+\b", text, re.ASCII) for text in texts):
        reason = _("An S with a number stands for a person on this rota.")
        raise Refusal.of("handle", reason, _("Call it something else."), field=field)
