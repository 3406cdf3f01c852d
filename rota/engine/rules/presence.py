"""When a person must, must not, or would like to work."""

from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from itertools import product
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, GetJsonSchemaHandler, model_validator

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from rota.engine.entities import WEEKDAYS, Assignment, ClockTime, Name, Period, Person, Times
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.kind import ForPeople, Kind, OnDays, Violation, Weight
from rota.engine.terms import Charge, Sum, Term
from rota.engine.wording import date_name, hours, listed, shift_as_worked

DAY_OFF_BEGINS = time(5)
"""The evening before a day off may run on until then, as a late close does. A night may not."""


def _works(grid: Grid, text: str, person: str, day: int, shift: str) -> str:
    return text % {"person": person, "shift": shift, "day": grid.period.day_name(day)}


class Presence(OnDays, ForPeople):
    """The two halves of which the kinds below are made: keeping off shifts, and being on one."""

    @property
    def shifts_text(self) -> str:
        return listed(self.shifts, "or") or _("any shift")

    def off_terms(self, grid: Grid) -> Iterator[Term]:
        slots = grid.slots_of(self.when(grid), self.shifts)
        for person in grid.who(self.people):
            yield Charge(grid.first_cell(person) + slots, self.price)

    def off_check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        people, shifts = grid.who(self.people), grid.which(self.shifts)
        for day in self.when(grid):
            working = [person for person in people if index.shifts.get((person.id, day))]
            for shift, person in product(shifts, working):
                if person.id in index.crew[day, shift] and not self.excuses(grid, day, shift):
                    text = _("%(person)s works %(shift)s on %(day)s.")
                    text = _works(grid, text, person.id, day, shift)
                    yield Violation(text, 1, (person.id,), (day,), (shift,))

    def duties(self, grid: Grid) -> Iterator[tuple[int, Person]]:
        for day in sorted({slot[0] for slot in self.slots(grid)}):
            for person in grid.who(self.people):
                if grid.employed(person, range(day, day + 1)):
                    yield day, person

    def on_terms(self, grid: Grid) -> Iterator[Term]:
        for day, person in self.duties(grid):
            slots = grid.slots_of([day], self.shifts)
            yield Sum(grid.first_cell(person) + slots, self.price, low=1)

    def on_check(self, index: RosterIndex) -> Iterator[Violation]:
        shifts = tuple(index.grid.which(self.shifts))
        for day, person in self.duties(index.grid):
            if not any(shift in shifts for shift in index.shifts[person.id, day]):
                text = _("%(person)s does not work %(shift)s on %(day)s.")
                text = _works(index.grid, text, person.id, day, self.shifts_text)
                yield Violation(text, 1, (person.id,), (day,), shifts)

    def remainder(self, grid: Grid, violations: Sequence[Violation]) -> Iterator[Kind]:
        broken = sorted({person for violation in violations for person in violation.people})
        if others := tuple(each.id for each in grid.who(self.people) if each.id not in broken):
            yield self.but(people=others)
        for person in broken:
            own = [violation for violation in violations if person in violation.people]
            yield from OnDays.remainder(self.but(people=(person,)), grid, own)


class Absence(Presence):
    """Names whole days, shifts by the day they start on or, with two times, hours of the clock."""

    wording: ClassVar[str]
    reach = 1

    from_time: ClockTime | None = Field(None, description="With to_time: only these hours.")
    to_time: ClockTime | None = Field(None, description="Next day if not after from_time.")

    @model_validator(mode="after")
    def _both_times(self) -> Self:
        if (self.from_time is None) != (self.to_time is None):
            raise ValueError(_("Give both a start time and an end time, or neither."))
        return self

    def sentence(self) -> str:
        parts = [_("for %(shifts)s") % {"shifts": listed(self.shifts)}] if self.shifts else []
        if self.from_time is not None:
            times = {"first": f"{self.from_time:%H:%M}", "last": f"{self.to_time:%H:%M}"}
            parts.append(_("from %(first)s to %(last)s") % times)
        return self.say(_(self.wording), when=" ".join([*parts, self.days_text]))

    def _eves(self, grid: Grid) -> list[int]:
        """The days in the period that come just before a whole day off."""
        days = () if self.shifts else self.when(grid, margin=1)
        return [day - 1 for day in days if day > 0]

    def _nights(self, grid: Grid, day: int) -> list[str]:
        """The day's shifts that run into the next one's morning."""
        morning = grid.span(day + 1, DAY_OFF_BEGINS, DAY_OFF_BEGINS)[0]
        return [s.id for s in grid.shifts if grid.usual_stint(day, s.id).end > morning]

    def _mornings(self, grid: Grid) -> dict[int, int]:
        """For each day before a day off that is not off itself, when its shifts must have ended."""
        eves = set(self._eves(grid)).difference(self.when(grid))
        return {day: grid.span(day + 1, DAY_OFF_BEGINS, DAY_OFF_BEGINS)[0] for day in sorted(eves)}

    def _stretches(self, grid: Grid) -> Iterator[tuple[int, int, int]]:
        assert self.from_time is not None
        assert self.to_time is not None
        for day in self.when(grid, margin=1):
            yield day, *grid.span(day, self.from_time, self.to_time)

    def terms(self, grid: Grid) -> Iterator[Term]:
        if self.from_time is None:
            yield from self.off_terms(grid)
            ends = self._mornings(grid)
            eves = grid.slots_of(ends)
            nights = eves[[grid.slots[at].end > ends[grid.slots[at].day] for at in eves]]
            for person in grid.who(self.people) if len(nights) else ():
                yield Charge(grid.first_cell(person) + nights, self.price)
            return
        shifts = grid.which(self.shifts)
        for _day, start, end in self._stretches(grid):
            slots = [at for at in grid.slots_near(start, end) if grid.slots[at].shift in shifts]
            overlaps = np.array([grid.slots[at].overlap(start, end) / 60 for at in slots])
            for person in grid.who(self.people):
                cells = grid.first_cell(person) + np.array(slots, dtype=np.int64)
                yield Charge(cells, self.price, overlaps)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        if self.from_time is None:
            yield from self.off_check(index)
            ends = self._mornings(index.grid)
            text = _("%(person)s's %(shift)s on %(day)s runs into the day off after it.")
            for person in index.grid.who(self.people) if ends else ():
                for each in self.judged(index.grid, index.stints[person.id]):
                    if each.end > ends.get(each.day, each.end):
                        said = _works(index.grid, text, person.id, each.day, each.shift)
                        yield Violation(said, 1, (person.id,), (each.day,), (each.shift,))
            return
        shifts, name = index.grid.which(self.shifts), index.grid.period.day_name
        for day, start, end in self._stretches(index.grid):
            for person in index.grid.who(self.people):
                for stint in self.judged(index.grid, index.stints[person.id]):
                    if stint.shift in shifts and (minutes := stint.overlap(start, end)):
                        text = _(
                            "%(person)s's %(shift)s on %(day)s takes %(hours)s "
                            "of the time kept free on %(free)s."
                        ) % {
                            "person": person.id,
                            "shift": stint.shift,
                            "day": name(stint.day),
                            "hours": hours(minutes),
                            "free": name(day),
                        }
                        yield Violation(
                            text, minutes / 60, (person.id,), (stint.day,), (stint.shift,)
                        )

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        if self.from_time is None:
            return self._excused_days(grid, violations)
        # A breach is on the day of its shift, which need not be the day of the stretch.
        moved = [
            violation._replace(days=(day,))
            for day, start, end in self._stretches(grid)
            for violation in violations
            if grid.usual_stint(violation.days[0], violation.shifts[0]).overlap(start, end)
        ]
        return super().excused(grid, moved)

    def _excused_days(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        """A day off that is broken becomes a list of shifts, so its eve's nights are named too."""
        off, eves = self.when(grid), self._eves(grid)
        moved = [violation for violation in violations if violation.days[0] in off]
        moved += [
            violation._replace(days=(day + 1,), shifts=())
            for violation in violations
            if (day := violation.days[0]) in eves and violation.shifts[0] in self._nights(grid, day)
        ]
        rules = list(super().excused(grid, moved))
        worked = {
            (violation.people, violation.days[0], violation.shifts[0]) for violation in violations
        }
        for who, eve in sorted({(violation.people, violation.days[0] - 1) for violation in moved}):
            nights = self._nights(grid, eve) if eve in eves and eve not in off else []
            if kept := tuple(shift for shift in nights if (who, eve, shift) not in worked):
                rules.append(self.only_on(grid.period.date_of(eve)).but(people=who, shifts=kept))
        return tuple(rules)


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
                text = _works(index.grid, text, person.id, day, self._what)
                yield Violation(text, 1, (person.id,), (day,), (self.shift,))

    def carried(self, start: date) -> Self | None:
        return super().carried(start) if self.on >= start else None
