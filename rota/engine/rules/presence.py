"""When a person must, must not, or would like to work."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Literal, Self

from pydantic import Field, GetJsonSchemaHandler

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from rota.engine.entities import WEEKDAYS, Assignment, Name, Period, Times
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.absence import Absence, Presence, about_shift
from rota.engine.rules.kind import Kind, Violation, Weight
from rota.engine.terms import Sum, Term
from rota.engine.wording import date_name, listed, shift_as_worked


class Unavailable(Absence):
    """People cannot work these shifts, or these hours. Weekdays recur in later periods."""

    kind: Literal["unavailable"] = "unavailable"
    wording = gettext_noop("%(who)s is unavailable %(when)s.")


class TimeOff(Absence):
    """Leave or illness; never give a reason. Whole days count toward contracts and minimums."""

    kind: Literal["time_off"] = "time_off"
    wording = gettext_noop("%(who)s has time off %(when)s.")

    as_leave: bool = Field(
        True, description="False for days off that leave the same hours to work."
    )

    def sentence(self) -> str:
        text = super().sentence()
        return text if self.as_leave else _("%(rule)s It is not leave.") % {"rule": text}

    @property
    def is_leave(self) -> bool:
        """Whether it takes whole days, for which the person then owes no work."""
        return self.as_leave and self.hard and not self.shifts and self.from_time is None

    def dates(self, first: date, last: date) -> list[date]:
        """Those that it names from one date to another."""
        first, last = max(first, self.from_date or first), min(last, self.until_date or last)
        found = {date.fromisoformat(day) for day in self.days if day not in WEEKDAYS}
        if weekdays := set(WEEKDAYS).intersection(self.days or WEEKDAYS):
            every = (first + timedelta(days=day) for day in range((last - first).days + 1))
            found.update(day for day in every if WEEKDAYS[day.weekday()] in weekdays)
        return sorted(day for day in found.difference(self.skip) if first <= day <= last)


class MustWork(Presence):
    """Each of these people works one of these shifts on each of these days."""

    kind: Literal["must_work"] = "must_work"

    def sentence(self) -> str:
        shifts = listed(self.shifts, "or") or _("a shift")
        return self.say(
            _("%(who)s must work %(shifts)s %(when)s."), shifts=shifts, when=self.days_text
        )

    def terms(self, grid: Grid) -> Iterator[Term]:
        return self.on_terms(grid)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        return self.on_check(index)


class Preference(Presence):
    """A wish to work one of these shifts on each of these days, or to avoid them."""

    kind: Literal["preference"] = "preference"
    weight: Weight = Field(1, description="Cost of each wish not met; null for a hard rule.")
    wants: bool = Field(description="True to work them, false to avoid them.")

    def sentence(self) -> str:
        if self.wants:
            text = _("%(who)s would like to work %(shifts)s %(when)s.")
        else:
            text = _("%(who)s would rather not work %(shifts)s %(when)s.")
        return self.say(text, shifts=self.shifts_text, when=self.days_text)

    def terms(self, grid: Grid) -> Iterator[Term]:
        return self.on_terms(grid) if self.wants else self.off_terms(grid)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        return self.on_check(index) if self.wants else self.off_check(index)


class Pinned(Kind):
    """One person is fixed on one shift."""

    kind: Literal["pinned"] = "pinned"
    person: Name = Field(description="A handle.")
    on: date = Field(description="The date on which the shift starts.")
    shift: Name = Field(description="A shift id.")
    role: Name | None = Field(None, description="In this role; omit for any.")
    times: Times | None = None
    """Pinning a shift whose times were edited keeps them."""

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Any:
        schema = super().__get_pydantic_json_schema__(core, handler)
        if handler.mode == "validation":  # Times are edited on the roster, and not in a rule.
            handler.resolve_ref_schema(schema)["properties"].pop("times", None)
        return schema

    def sentence(self) -> str:
        text = _("%(person)s is pinned to %(shift)s on %(day)s.")
        return text % {"person": self.person, "shift": self._what, "day": date_name(self.on)}

    @property
    def _what(self) -> str:
        return shift_as_worked(self.shift, self.role, self.times)

    @classmethod
    def of(cls, period: Period, each: Assignment) -> Self:
        on = period.date_of(each.day)
        return cls(person=each.person, on=on, shift=each.shift, role=each.role, times=each.times)

    def assignment(self, period: Period) -> Assignment:
        day, role, times = period.day_of(self.on), self.role, self.times
        return Assignment(person=self.person, day=day, shift=self.shift, role=role, times=times)

    def _is_met_by(self, grid: Grid, stint: Stint) -> bool:
        wanted = self.assignment(grid.period)
        if (stint.day, stint.shift) != (wanted.day, wanted.shift):
            return False
        if self.times and stint != grid.stint(wanted)._replace(role=stint.role):
            return False
        return self.role not in grid.roles or stint.role == self.role

    @property
    def first_day(self) -> date:
        return self.on

    def _duty(self) -> MustWork:
        return MustWork(
            people=(self.person,),
            days=(self.on.isoformat(),),
            shifts=(self.shift,),
            weight=self.weight,
            from_date=self.from_date,
            until_date=self.until_date,
        )

    def terms(self, grid: Grid) -> Iterator[Term]:
        for day, person in self._duty().duties(grid):
            slots = grid.slots_of([day], [self.shift])
            slots = slots[[self._is_met_by(grid, grid.slots[at]) for at in slots]]
            yield Sum(grid.first_cell(person) + slots, self.price, low=1)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for day, person in self._duty().duties(index.grid):
            if not any(self._is_met_by(index.grid, each) for each in index.stints[person.id]):
                text = _("%(person)s does not work %(shift)s on %(day)s.")
                text = about_shift(index.grid, text, person.id, day, self._what)
                yield Violation(text, 1, (person.id,), (day,), (self.shift,))

    @property
    def last_day(self) -> date:
        return self.on

    def carried(self, start: date) -> Self | None:
        return super().carried(start) if self.on >= start else None
