"""People by days by shifts, laid out in real time and numbered.

An *option* is a shift in a role, and each day has the same `width` of them. A *slot* is one option
on one day, and a *cell* is one person in one slot. Both are numbered. With no roles, the options
are just the shifts. Times that were edited by hand are an option too, open only to their holder.
Moments are whole minutes since 1970 in UTC.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rota.engine.entities import (
    Assignment,
    Period,
    Person,
    Role,
    Roster,
    Shift,
    Times,
    in_order,
)
from rota.engine.roles import roles_open_to
from rota.engine.stints import Stint, stint_on

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


class Option(NamedTuple):
    """One way to work on a day."""

    shift: str
    role: str = ""
    times: Times | None = None


class Layout:
    def __init__(
        self,
        period: Period,
        shifts: Iterable[Shift],
        people: Iterable[Person],
        roles: Sequence[Role],
        given: Roster,
    ) -> None:
        """`given` are assignments that a search must be able to keep exactly as they are."""
        self.period, self.days = period, period.days
        # Sorted, so that the order in which things were typed cannot change a roster.
        self.shifts = sorted(shifts, key=lambda shift: (shift.start, shift.id))
        self.people = sorted(people, key=lambda person: (len(person.id), person.id))
        self.shift_number = {shift.id: number for number, shift in enumerate(self.shifts)}
        self.person_number = {person.id: number for number, person in enumerate(self.people)}
        self.roles = sorted(role.id for role in roles)
        self.roles_of = {person.id: roles_open_to(person, roles) for person in self.people}
        self._given = [each for each in given if self.holds(each)]
        self.options = self._options()
        self.option_number = {option: number for number, option in enumerate(self.options)}
        self.width = len(self.options)
        self.slots = [self._stint(day, each) for day in range(self.days) for each in self.options]
        self.shape = (len(self.people), self.days, self.width)
        self.size = len(self.people) * len(self.slots)
        self._usual: dict[tuple[int, str], Stint] = {}

    def _options(self) -> list[Option]:
        roles = self.roles if self.roles and all(self.roles_of.values()) else ["", *self.roles]
        options = {Option(shift.id, role) for shift in self.shifts for role in roles}
        options.update(self.option(each) for each in self._given if each.times)
        return sorted(options, key=lambda o: (self.shift_number[o.shift], o.role, str(o.times)))

    def _stint(self, day: int, option: Option) -> Stint:
        shift = self.shifts[self.shift_number[option.shift]]
        if option.times:
            shift = shift.model_copy(update=dict(option.times))
        return stint_on(self.period, day, shift, option.role)

    def role_of(self, person: str, named: str | None) -> str:
        """The role named, if the rota has it; or else the person's first, or "" for none."""
        if named is not None and named in self.roles:
            return named
        return next(iter(self.roles_of.get(person, ())), "")

    def option(self, each: Assignment) -> Option:
        return Option(each.shift, self.role_of(each.person, each.role), each.times)

    def stint(self, each: Assignment) -> Stint:
        """Its real times and its role, whether or not the grid has a slot for them."""
        number = self.option_number.get(option := self.option(each))
        if number is None:
            return self._stint(each.day, option)
        return self.slots[each.day * self.width + number]

    def usual_stint(self, day: int, shift: str) -> Stint:
        """With the shift's own times, and no role. The day may be outside the period."""
        if (day, shift) not in self._usual:
            self._usual[day, shift] = self._stint(day, Option(shift))
        return self._usual[day, shift]

    def open_to(self, person: Person) -> Flags:
        """For each slot, whether it runs, in a role and at times that the person may take."""
        roles = self.roles_of[person.id] or ("",)
        able = np.tile(np.array([each.role in roles for each in self.options], bool), self.days)
        offered: Flags = np.tile(
            np.array([not each.times for each in self.options], bool), self.days
        )
        offered[[self.slot(e) for e in self._given if e.times and e.person == person.id]] = True
        offered &= able & np.array(self.running, dtype=bool)
        return offered

    @cached_property
    def minutes(self) -> Floats:
        return np.array([slot.minutes for slot in self.slots], dtype=float)

    @cached_property
    def running(self) -> list[bool]:
        """For each slot, whether the shift runs on that day."""
        edited = {self.slot(each) for each in self._given if each.times}
        return [
            day * self.width + number in edited if option.times else self.runs(day, option.shift)
            for day in range(self.days)
            for number, option in enumerate(self.options)
        ]

    def who(self, handles: Sequence[str]) -> list[Person]:
        """The people named, or everyone if none is. A handle that has gone matches nobody."""
        if not handles:
            return self.people
        numbers = {self.person_number[each] for each in handles if each in self.person_number}
        return [self.people[number] for number in sorted(numbers)]

    def which(self, shifts: Sequence[str]) -> list[str]:
        if len(shifts) == 1:
            return [each for each in shifts if each in self.shift_number]
        return [shift.id for shift in self.shifts if not shifts or shift.id in shifts]

    def slot(self, each: Assignment) -> int:
        """Edited times have a slot only if they were `given`."""
        return each.day * self.width + self.option_number[self.option(each)]

    def runs(self, day: int, shift: str) -> bool:
        return 0 <= day < self.days and self.is_usual_on(day, shift)

    def is_usual_on(self, day: int, shift: str) -> bool:
        """Whether the shift runs on that weekday, in whichever period."""
        if shift not in self.shift_number:
            return False
        weekdays = self.shifts[self.shift_number[shift]].weekdays
        return not weekdays or self.period.weekday(day) in weekdays

    def slots_of(
        self, days: Iterable[int], shifts: Sequence[str] = (), role: str | None = None
    ) -> Ints:
        """Those shifts, or all, on those days: in that role, or in any."""
        numbers = [
            number
            for number, option in enumerate(self.options)
            if (not shifts or option.shift in shifts) and role in (None, option.role)
        ]
        return np.array([day * self.width + n for day in days for n in numbers], dtype=np.int64)

    def cells_of(self, people: Iterable[Person], slots: Ints) -> Ints:
        firsts = np.array([self.first_cell(person) for person in people], dtype=np.int64)
        return (firsts[:, None] + slots).ravel()

    def slots_near(self, start: int, end: int) -> list[int]:
        """The slots that overlap the time between two moments."""
        first = (start - self.slots[0].start) // 1440 - 3 if self.slots else 0
        last = first + (end - start) // 1440 + 6
        near = range(max(0, first) * self.width, min(self.days, last) * self.width)
        return [slot for slot in near if self.slots[slot].overlap(start, end)]

    def first_cell(self, person: Person) -> int:
        """Add a slot to this to get the person's cell."""
        return self.person_number[person.id] * len(self.slots)

    def cell(self, each: Assignment) -> int:
        return self.person_number[each.person] * len(self.slots) + self.slot(each)

    def holds(self, each: Assignment) -> bool:
        return each.person in self.person_number and self.runs(each.day, each.shift)

    def flags(self, roster: Roster) -> Flags:
        chosen = np.zeros(self.size, dtype=bool)
        chosen[[self.cell(each) for each in roster if self.holds(each)]] = True
        return chosen

    def roster(self, chosen: Flags) -> Roster:
        given = {self.cell(each): each for each in self._given}
        cells = np.flatnonzero(chosen).tolist()
        return in_order(tuple(given.get(cell) or self._assignment(cell) for cell in cells))

    def _assignment(self, cell: int) -> Assignment:
        person, slot = divmod(cell, len(self.slots))
        shift, role, times = self.options[slot % self.width]
        who, day = self.people[person].id, slot // self.width
        return Assignment(person=who, day=day, shift=shift, role=role or None, times=times)
