"""People by days by shifts, laid out in real time, for the rules to read.

An *option* is a shift in a role, and each day has the same `width` of them. A *slot* is one option
on one day, and a *cell* is one person in one slot. Both are numbered. With no roles, the options
are just the shifts. Times that were edited by hand are an option too, open only to their holder.
Moments are whole minutes since 1970 in UTC.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from rota.engine.entities import (
    WEEKDAYS,
    Assignment,
    History,
    Period,
    Person,
    Premiums,
    Role,
    Roster,
    Shift,
    Times,
    Weekday,
    in_order,
)
from rota.engine.pay import Payroll
from rota.engine.roles import roles_open_to
from rota.engine.stints import Stint as Stint
from rota.engine.stints import minute_of, stint_on

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


class Option(NamedTuple):
    """One way to work on a day."""

    shift: str
    role: str = ""
    times: Times | None = None


class Grid:
    def __init__(
        self,
        period: Period,
        shifts: Iterable[Shift],
        people: Iterable[Person],
        history: History,
        roles: Sequence[Role] = (),
        given: Roster = (),
    ) -> None:
        """`given` are assignments that a search must be able to keep exactly as they are."""
        self.period, self.days, self.known_days = period, period.days, history.days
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
        self.week_start = history.week_start or period.usual_week_start
        self.payroll = Payroll(period, self.week_start, Premiums())
        self._usual: dict[tuple[int, str], Stint] = {}
        self.later_days = history.later_days
        cuts = pairwise((0, *map(period.day_of, history.joins), self.days))
        self.periods = [range(first, stop) for first, stop in cuts]
        """What a limit per period is for. There are several only in a repair of several."""
        self.busy: dict[str, list[Stint]] = defaultdict(list)
        """Each person's shifts on other rotas. They have no name."""
        for away in history.busy:
            span = minute_of(away.start), minute_of(away.end)
            self.busy[away.person].append(Stint(*span, period.day_of(away.on), "", away.minutes))
        self._unpublished = {period.day_of(each) for each in history.unpublished}
        self.past: dict[str, list[Stint]] = defaultdict(list)
        self.later: dict[str, list[Stint]] = defaultdict(list)
        for each in sorted((*history.worked, *history.later), key=lambda e: (e.start, e.shift)):
            if not 0 <= (day := period.day_of(each.on)) < self.days:
                span = minute_of(each.start), minute_of(each.end)
                role = self.role_of(each.person, each.role)
                stint = Stint(*span, day, each.shift, each.minutes, role)
                (self.past if day < 0 else self.later)[each.person].append(stint)
        self.leave: dict[str, set[int]] = defaultdict(set)
        """Each person's whole days of leave. `Problem.grid` adds those that the rules give."""
        for who, dates in history.leave.items():
            self.leave[who].update(map(period.day_of, dates))
        self.begun: set[tuple[int, str]] = set()
        """The day and shift of each slot that has begun, and so can no longer change."""
        self.worked: dict[str, list[Stint]] = defaultdict(list)
        """Each person's shifts in those slots, in order."""
        self.worked_roster: Roster = ()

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
        offered = np.tile(np.array([not each.times for each in self.options], bool), self.days)
        offered[[self.slot(e) for e in self._given if e.times and e.person == person.id]] = True
        return able & offered & np.array(self.running, dtype=bool)

    def set_past(self, has_begun: Callable[[int, str], bool], roster: Roster) -> None:
        """Say which slots have begun, and who worked them."""
        self.begun = {(s.day, s.shift) for s in self.slots if has_begun(s.day, s.shift)}
        worked = (each for each in roster if (each.day, each.shift) in self.begun)
        self.worked_roster = tuple(filter(self.holds, worked))
        self.worked = RosterIndex(self, self.worked_roster).stints

    def is_fixed(self, day: int, shift: str) -> bool:
        """Whether the slot has begun or is in another period."""
        return not 0 <= day < self.days or (day, shift) in self.begun

    def decided_days(self, person: str, shifts: Sequence[str] = ()) -> int:
        """For how many of the first days it is already certain whether they work these shifts."""
        if not self.begun:
            return 0
        worked = {each.day for each in self.worked[person] if not shifts or each.shift in shifts}
        undecided = (
            slot.day
            for slot in self.slots
            if not shifts or slot.shift in shifts
            if slot.day not in worked and (slot.day, slot.shift) not in self.begun
        )
        return next(undecided, self.days)

    def is_out_of_reach(
        self, person: str, days: range, least: float, worth: Callable[[Stint], float]
    ) -> bool:
        """Whether days have gone, and a shift on each that is left would not reach a minimum."""
        if not any(day in days for day, _shift in self.begun):
            return False
        best: dict[int, float] = defaultdict(float)
        for slot, runs in zip(self.slots, self.running, strict=True):
            if runs and (slot.day, slot.shift) not in self.begun:
                best[slot.day] = max(best[slot.day], worth(slot))
        return sum(map(worth, self.worked[person])) + sum(best.values()) < least

    def outside(self, person: str) -> list[Stint]:
        """Their published shifts in other periods, in order."""
        return self.past[person] + self.later[person]

    def past_days(self, person: int, shifts: Sequence[str] = ()) -> Flags:
        """For each known day before the period, the earliest first, whether it had such a shift."""
        past = self.past[self.people[person].id]
        worked = {stint.day for stint in past if not shifts or stint.shift in shifts}
        return np.array([day in worked for day in range(-self.known_days, 0)], dtype=bool)

    def is_known(self, day: int) -> bool:
        """Whether the day is in the period, or published in another."""
        near = -self.known_days <= day < self.days + self.later_days
        return near and day not in self._unpublished

    def inside(self, days: range) -> range:
        return range(max(0, days.start), min(self.days, days.stop))

    def since_start(self, person: Person, days: range) -> range:
        """Those of the days that are not before the person's start date."""
        if person.start_date is None:
            return days
        return range(max(days.start, self.period.day_of(person.start_date)), days.stop)

    def employed(self, person: Person, days: range) -> range:
        """Those of the days that are from the person's start date to their end date."""
        days = self.since_start(person, days)
        if person.end_date is None:
            return days
        return range(days.start, min(days.stop, self.period.day_of(person.end_date) + 1))

    def span(self, day: int, start: time, end: time) -> tuple[int, int]:
        first, last = self.period.span(day, start, end)
        return minute_of(first), minute_of(last)

    def local(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment * 60, ZoneInfo(self.period.time_zone))

    def midnight(self, day: int) -> int:
        return minute_of(self.period.moment(day))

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

    def when(self, names: Sequence[str], skip: Sequence[date] = (), margin: int = 0) -> list[int]:
        """The days that weekdays and dates name, up to `margin` days outside the period."""
        days = range(-margin, self.days + margin)
        found = set() if names else set(days)
        for name in names:
            if name in WEEKDAYS:
                found.update(day for day in days if self.period.weekday(day) == name)
            elif (day := self.period.day_of(date.fromisoformat(name))) in days:
                found.add(day)
        return sorted(found - {self.period.day_of(each) for each in skip})

    def weeks(self, start: Weekday | None = None, ahead: int = 0) -> list[range]:
        """The whole calendar weeks that meet the period, and up to `ahead` published ones after."""
        first = -((self.period.start.weekday() - WEEKDAYS.index(start or self.week_start)) % 7)
        stop = self.days + min(7 * ahead, self.later_days)
        return [range(day, day + 7) for day in range(first, stop, 7)]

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


class RosterIndex:
    """A roster, indexed for the plain checks."""

    def __init__(self, grid: Grid, roster: Iterable[Assignment]) -> None:
        self.grid = grid
        self.stints: dict[str, list[Stint]] = defaultdict(list)
        self.crew: dict[tuple[int, str], set[str]] = defaultdict(set)
        self.shifts: dict[tuple[str, int], list[str]] = defaultdict(list)
        self.in_role: dict[tuple[int, str, str], set[str]] = defaultdict(set)
        """By day, shift and role."""
        for each in roster:
            stint, crew = grid.stint(each), self.crew[each.day, each.shift]
            if each.person not in crew or stint not in self.stints[each.person]:
                crew.add(each.person)
                self.in_role[each.day, each.shift, stint.role].add(each.person)
                self.stints[each.person].append(stint)
        for person, stints in self.stints.items():
            stints.sort()
            for stint in stints:
                self.shifts[person, stint.day].append(stint.shift)

    def timeline(self, person: str) -> list[Stint]:
        """Their shifts in this period and those around it, in order."""
        return self.grid.past[person] + self.stints[person] + self.grid.later[person]
