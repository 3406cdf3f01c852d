"""People by days by shifts, laid out in real time, for the rules to read.

A *slot* is one shift on one day, and a *cell* is one person in one slot. Both are numbered.
Moments are whole minutes since 1970 in UTC.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rota.engine.entities import (
    WEEKDAYS,
    Assignment,
    History,
    Period,
    Person,
    Roster,
    Shift,
    Weekday,
)

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


class Stint(NamedTuple):
    """A shift on a day. In another period, the day is negative or past the last."""

    start: int
    end: int
    day: int
    shift: str
    minutes: int

    def overlap(self, start: int, end: int) -> int:
        return max(0, min(self.end, end) - max(self.start, start))

    def minutes_within(self, start: int, end: int) -> int:
        """Minutes worked between two moments, with the break spread evenly over the shift."""
        return self.minutes * self.overlap(start, end) // max(1, self.end - self.start)


class Grid:
    def __init__(
        self, period: Period, shifts: Iterable[Shift], people: Iterable[Person], history: History
    ) -> None:
        self.period, self.days, self.known_days = period, period.days, history.days
        # Sorted, so that the order in which things were typed cannot change a roster.
        self.shifts = sorted(shifts, key=lambda shift: (shift.start, shift.id))
        self.people = sorted(people, key=lambda person: (len(person.id), person.id))
        self.shift_number = {shift.id: number for number, shift in enumerate(self.shifts)}
        self.person_number = {person.id: number for number, person in enumerate(self.people)}
        self.slots = [self._stint(day, shift) for day in range(self.days) for shift in self.shifts]
        self.shape = (len(self.people), self.days, len(self.shifts))
        self.size = len(self.people) * len(self.slots)
        self.week_start = history.week_start or period.usual_week_start
        self.later_days = history.later_days
        self._unpublished = {period.day_of(each) for each in history.unpublished}
        self.past: dict[str, list[Stint]] = defaultdict(list)
        self.later: dict[str, list[Stint]] = defaultdict(list)
        for each in sorted((*history.worked, *history.later), key=lambda e: (e.start, e.shift)):
            if not 0 <= (day := period.day_of(each.on)) < self.days:
                stint = Stint(_minute(each.start), _minute(each.end), day, each.shift, each.minutes)
                (self.past if day < 0 else self.later)[each.person].append(stint)
        self.begun: set[tuple[int, str]] = set()
        """The day and shift of each slot that has begun, and so can no longer change."""
        self.worked: dict[str, list[Stint]] = defaultdict(list)
        """Each person's shifts in those slots, in order."""

    def set_past(self, has_begun: Callable[[int, str], bool], roster: Roster) -> None:
        """Say which slots have begun, and who worked them."""
        self.begun = {(s.day, s.shift) for s in self.slots if has_begun(s.day, s.shift)}
        worked = (each for each in roster if (each.day, each.shift) in self.begun)
        self.worked = RosterIndex(self, filter(self.holds, worked)).stints

    def is_fixed(self, day: int, shift: str) -> bool:
        """Whether the slot has begun or is in another period."""
        return not 0 <= day < self.days or (day, shift) in self.begun

    def decided_days(self, person: str) -> int:
        """For how many of the period's first days it is already certain whether they work."""
        if not self.begun:
            return 0
        worked = {stint.day for stint in self.worked[person]}
        undecided = (
            slot.day
            for slot in self.slots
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

    def past_days(self, person: int) -> Flags:
        """For each known day before the period, the earliest first, whether it was worked."""
        worked = {stint.day for stint in self.past[self.people[person].id]}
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

    def _stint(self, day: int, shift: Shift) -> Stint:
        start, end = self.span(day, shift.start, shift.end)
        end = max(start, end)  # A short shift can vanish in the hour that a clock change skips.
        return Stint(start, end, day, shift.id, max(0, end - start - shift.break_minutes))

    def span(self, day: int, start: time, end: time) -> tuple[int, int]:
        first, last = self.period.span(day, start, end)
        return _minute(first), _minute(last)

    def midnight(self, day: int) -> int:
        return _minute(self.period.moment(day))

    @cached_property
    def minutes(self) -> Floats:
        return np.array([slot.minutes for slot in self.slots], dtype=float)

    @cached_property
    def running(self) -> list[bool]:
        """For each slot, whether the shift runs on that day."""
        return [
            not shift.weekdays or self.period.weekday(day) in shift.weekdays
            for day in range(self.days)
            for shift in self.shifts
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

    def slot(self, day: int, shift: str) -> int:
        return day * len(self.shifts) + self.shift_number[shift]

    def runs(self, day: int, shift: str) -> bool:
        known = 0 <= day < self.days and shift in self.shift_number
        return known and self.running[self.slot(day, shift)]

    def slots_of(self, days: Iterable[int], shifts: Sequence[str] = ()) -> Ints:
        numbers = [self.shift_number[shift] for shift in self.which(shifts)]
        width = len(self.shifts)
        return np.array([day * width + each for day in days for each in numbers], dtype=np.int64)

    def slots_near(self, start: int, end: int) -> list[int]:
        """The slots that overlap the time between two moments."""
        first = (start - self.slots[0].start) // 1440 - 3 if self.slots else 0
        last = first + (end - start) // 1440 + 6
        width = len(self.shifts)
        near = range(max(0, first) * width, min(self.days, last) * width)
        return [slot for slot in near if self.slots[slot].overlap(start, end)]

    def first_cell(self, person: Person) -> int:
        """Add a slot to this to get the person's cell."""
        return self.person_number[person.id] * len(self.slots)

    def cell(self, each: Assignment) -> int:
        return self.person_number[each.person] * len(self.slots) + self.slot(each.day, each.shift)

    def holds(self, each: Assignment) -> bool:
        return each.person in self.person_number and self.runs(each.day, each.shift)

    def flags(self, roster: Roster) -> Flags:
        chosen = np.zeros(self.size, dtype=bool)
        chosen[[self.cell(each) for each in roster if self.holds(each)]] = True
        return chosen

    def roster(self, chosen: Flags) -> Roster:
        people, slots = np.divmod(np.flatnonzero(chosen), max(1, len(self.slots)))
        found = sorted(
            (self.slots[slot].day, self.slots[slot].shift, self.people[person].id)
            for person, slot in zip(people.tolist(), slots.tolist(), strict=True)
        )
        return tuple(Assignment(person=who, day=day, shift=shift) for day, shift, who in found)


class RosterIndex:
    """A roster, indexed for the plain checks."""

    def __init__(self, grid: Grid, roster: Iterable[Assignment]) -> None:
        self.grid = grid
        self.stints: dict[str, list[Stint]] = defaultdict(list)
        self.crew: dict[tuple[int, str], set[str]] = defaultdict(set)
        self.shifts: dict[tuple[str, int], list[str]] = defaultdict(list)
        for each in roster:
            if each.person not in self.crew[each.day, each.shift]:
                self.crew[each.day, each.shift].add(each.person)
                self.stints[each.person].append(grid.slots[grid.slot(each.day, each.shift)])
        for person, stints in self.stints.items():
            stints.sort()
            for stint in stints:
                self.shifts[person, stint.day].append(stint.shift)

    def timeline(self, person: str) -> list[Stint]:
        """Their shifts in this period and those around it, in order."""
        return self.grid.past[person] + self.stints[person] + self.grid.later[person]


def _minute(moment: datetime) -> int:
    return int(moment.timestamp()) // 60
