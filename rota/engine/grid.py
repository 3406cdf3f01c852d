"""A layout of people, days and shifts, with what is known around it, for the rules to read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np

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
    Weekday,
)
from rota.engine.layout import Flags as Flags
from rota.engine.layout import Floats as Floats
from rota.engine.layout import Ints as Ints
from rota.engine.layout import Layout
from rota.engine.outside import stints_around
from rota.engine.pay import Payroll
from rota.engine.stints import Stint as Stint
from rota.engine.stints import minute_of


class Grid(Layout):
    def __init__(
        self,
        period: Period,
        shifts: Iterable[Shift],
        people: Iterable[Person],
        history: History,
        roles: Sequence[Role] = (),
        given: Roster = (),
    ) -> None:
        super().__init__(period, shifts, people, roles, given)
        self.known_days = history.days
        self.week_start = history.week_start or period.usual_week_start
        self.payroll = Payroll(period, self.week_start, Premiums())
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
        self.past, self.later = stints_around(self, history)
        self.leave: dict[str, set[int]] = defaultdict(set)
        """Each person's whole days of leave. `Problem.grid` adds those that the rules give."""
        for who, dates in history.leave.items():
            self.leave[who].update(map(period.day_of, dates))
        self.begun: set[tuple[int, str]] = set()
        """The day and shift of each slot that has begun, and so can no longer change."""
        self.worked: dict[str, list[Stint]] = defaultdict(list)
        """Each person's shifts in those slots, in order."""
        self.worked_roster: Roster = ()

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
