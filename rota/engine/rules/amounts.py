"""How many shifts and weekends a person works."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from handrail.i18n import gettext as _
from handrail.i18n import ngettext
from rota.engine.entities import Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.kind import ForPeople, Kind, Shifts, Violation
from rota.engine.terms import OneADay, Sum, Term, Touched
from rota.engine.weeks import owed_in_period, owed_in_week
from rota.engine.wording import (
    listed,
    n_shifts,
    n_weekends,
    stretch,
)


def off_limit(
    grid: Grid, person: Person, days: range, worked: str, limit: object, *, over: bool
) -> str:
    if over:
        text = _("%(person)s works %(worked)s %(when)s; the most is %(limit)s.")
    else:
        text = _("%(person)s works %(worked)s %(when)s; the least is %(limit)s.")
    when = stretch(grid.period.date_of(days[0]), grid.period.date_of(days[-1]))
    return text % {"person": person.id, "worked": worked, "when": when, "limit": limit}


class OneShiftPerDay(ForPeople):
    """At most one shift starts on any day."""

    kind: Literal["one_shift_per_day"] = "one_shift_per_day"

    def sentence(self) -> str:
        return self.say(_("%(who)s works at most one shift a day."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        days = self.within(grid, range(grid.days))
        for person in grid.who(self.people):
            if self.hard and len(days) == grid.days:
                yield OneADay(grid.person_number[person.id])
                continue
            for day in days:
                yield Sum(grid.first_cell(person) + grid.slots_of([day]), self.price, high=1)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for person in index.grid.who(self.people):
            for day in self.within(index.grid, range(index.grid.days)):
                shifts = index.shifts[person.id, day]
                if len(shifts) > 1 and not all(self.excuses(index.grid, day, s) for s in shifts):
                    text = _("%(person)s works %(shift)s on %(day)s.") % {
                        "person": person.id,
                        "shift": listed(shifts),
                        "day": index.grid.period.day_name(day),
                    }
                    yield Violation(text, len(shifts) - 1, (person.id,), (day,), tuple(shifts))


class ShiftCount(ForPeople):
    count: int = Field(ge=0, le=10_000, description="Number of shifts.")
    per: Literal["week", "period"] = Field("week", description="What the count is for.")
    shifts: Shifts = ()

    def _sentence(self, text: str) -> str:
        what = n_shifts(self.count)
        if self.shifts:
            what = ngettext("%(n)s %(names)s shift", "%(n)s %(names)s shifts", self.count)
            what %= {"n": self.count, "names": listed(self.shifts, "or")}
        per = _("a week") if self.per == "week" else _("in the period")
        return self.say(text, amount=what, per=per)

    def _windows(self, grid: Grid) -> list[range]:
        windows = grid.weeks() if self.per == "week" else grid.periods
        return [days for days in windows if self.touches(grid, days)]

    def _among(self, stints: Sequence[Stint], days: range) -> list[Stint]:
        return [s for s in stints if s.day in days and (not self.shifts or s.shift in self.shifts)]

    def _elsewhere(self, grid: Grid, person: Person, days: range) -> int:
        return len(self._among(grid.outside(person.id), days))

    def _worked(self, index: RosterIndex) -> Iterator[tuple[Person, range, list[Stint], int]]:
        """For each window: the shifts in the period, and how many there are in all."""
        for person in index.grid.who(self.people):
            for days in self._windows(index.grid):
                own = self._among(index.stints[person.id], days)
                yield person, days, own, len(own) + self._elsewhere(index.grid, person, days)


class MaxShifts(ShiftCount):
    """The most shifts that each person works."""

    kind: Literal["max_shifts"] = "max_shifts"

    def sentence(self) -> str:
        return self._sentence(_("%(who)s works at most %(amount)s %(per)s."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        for days in self._windows(grid):
            slots = grid.slots_of(grid.inside(days), self.shifts)
            for person in grid.who(self.people):
                left = max(0, self.count - self._elsewhere(grid, person, days))
                yield Sum(grid.first_cell(person) + slots, self.price, high=left)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for person, days, own, total in self._worked(index):
            if (over := min(len(self.judged(index.grid, own)), total - self.count)) > 0:
                text = off_limit(index.grid, person, days, n_shifts(total), self.count, over=True)
                yield Violation(text, over, (person.id,), tuple(s.day for s in own), self.shifts)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        most = (7 if self.per == "week" else grid.days) * len(grid.which(self.shifts))
        return [self.but(count=count) for count in range(self.count + 1, min(most, 10_000) + 1)]


class MinShifts(ShiftCount):
    """The fewest shifts that each person works. Leave or a part week lowers it, rounded down."""

    reads_leave = True

    kind: Literal["min_shifts"] = "min_shifts"

    def sentence(self) -> str:
        return self._sentence(_("%(who)s works at least %(amount)s %(per)s."))

    def _windows(self, grid: Grid) -> list[range]:
        return [self.within(grid, days) for days in super()._windows(grid)]

    def _owed(self, grid: Grid, person: Person, days: range) -> int:
        if self.per == "period":
            owed = owed_in_period(grid, person, days, self.count)
        else:
            owed = owed_in_week(grid, person, days, self.count, self._elsewhere(grid, person, days))
        missed = self.hard and grid.is_out_of_reach(
            person.id, days, owed, lambda stint: len(self._among([stint], days))
        )
        return 0 if missed else owed

    def terms(self, grid: Grid) -> Iterator[Term]:
        for days in self._windows(grid):
            slots = grid.slots_of(grid.inside(days), self.shifts)
            for person in grid.who(self.people):
                owed = self._owed(grid, person, days)
                yield Sum(grid.first_cell(person) + slots, self.price, low=owed)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person, days, own, total in self._worked(index):
            if (short := self._owed(grid, person, days) - len(own)) > 0:
                text = off_limit(grid, person, days, n_shifts(total), total + short, over=False)
                yield Violation(text, short, (person.id,), tuple(grid.inside(days)), self.shifts)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(count=count) for count in range(self.count - 1, 0, -1)]


def _first_saturday(grid: Grid, days: range) -> int:
    """Days that begin on a Sunday hold the weekend of the day before."""
    return days.start + (6 - grid.period.date_of(days.start).weekday()) % 7 - 1


class MaxWeekends(ForPeople):
    """The most weekends worked. A shift that starts on Saturday or Sunday works the weekend."""

    kind: Literal["max_weekends"] = "max_weekends"
    count: int = Field(ge=0, le=105, description="Number of weekends.")
    out_of: int | None = Field(
        None, ge=1, le=26, description="In any so many weekends running; omit for the period."
    )

    @property
    def horizon(self) -> int:
        return 7 * (self.out_of or 0)

    def sentence(self) -> str:
        per = _("in any %(n)s") % {"n": self.out_of} if self.out_of else _("in the period")
        text = _("%(who)s works at most %(amount)s %(per)s.")
        return self.say(text, amount=n_weekends(self.count), per=per)

    def _windows(self, grid: Grid) -> list[range]:
        """Each window, as its Saturdays."""
        stop = grid.days + min(grid.later_days, 7 * ((self.out_of or 1) - 1))
        saturdays = range(_first_saturday(grid, range(grid.days)), stop, 7)
        if self.out_of is None:
            periods = (days for days in grid.periods if self.touches(grid, days))
            return [range(_first_saturday(grid, days), days.stop, 7) for days in periods]
        judged = (last for last in saturdays if self.touches(grid, range(last, last + 2)))
        return [range(last - 7 * (self.out_of - 1), last + 1, 7) for last in judged]

    def terms(self, grid: Grid) -> Iterator[Term]:
        for saturdays in self._windows(grid):
            slots = {
                day: grid.slots_of(range(max(0, day), min(grid.days, day + 2))) for day in saturdays
            }
            for person in grid.who(self.people):
                elsewhere = {stint.day for stint in grid.outside(person.id)}
                free = [day for day in saturdays if not elsewhere & {day, day + 1}]
                most = max(0, self.count - (len(saturdays) - len(free)))
                groups = tuple(slots[day] for day in free if len(slots[day]))
                yield Touched(grid.person_number[person.id], groups, most, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for person in index.grid.who(self.people):
            stints = index.timeline(person.id)
            days = {stint.day for stint in stints}
            done = {s.day for s in stints if self.excuses(index.grid, s.day, s.shift)}
            for saturdays in self._windows(index.grid):
                worked = [found for day in saturdays if (found := days & {day, day + 1})]
                new = [found for found in worked if all(0 <= d < index.grid.days for d in found)]
                new = [found for found in new if not found & done]
                if (over := min(len(new), len(worked) - self.count)) > 0:
                    text = _("%(person)s works %(worked)s; the most is %(limit)s.") % {
                        "person": person.id,
                        "worked": n_weekends(len(worked)),
                        "limit": self.count,
                    }
                    shown = tuple(sorted(day for found in new for day in found))
                    yield Violation(text, over, (person.id,), shown)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        most = self.out_of or min(105, grid.days // 7 + 2)
        return [self.but(count=count) for count in range(self.count + 1, most + 1)]
