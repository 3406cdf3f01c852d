"""Limits on the hours that a person works."""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import MAX_DAYS, Person, Weekday
from rota.engine.grid import Floats, Grid, Ints, RosterIndex, Stint
from rota.engine.leave import days_owed
from rota.engine.rules.amounts import off_limit
from rota.engine.rules.kind import ForPeople, Kind, Violation, steps_down
from rota.engine.terms import Sum, Term
from rota.engine.weeks import averaged_days, owed_in_period, owed_in_week
from rota.engine.wording import (
    between,
    every,
    hours,
    n_days,
    n_hours,
)


class Window(NamedTuple):
    """Some days, and the minutes that a person may work in them, in whichever period."""

    days: range
    low: float
    high: float


class Hours(ForPeople):
    """Limits on hours worked. A day or rolling window splits an overnight shift at midnight."""

    reads_leave = True

    kind: Literal["hours"] = "hours"
    min: float | None = Field(None, ge=0, le=20_000, description="Fewest hours.")
    max: float | None = Field(None, ge=0, le=20_000, description="Most hours.")
    per: Literal["day", "week", "period", "rolling"] = Field(
        "week", description="What the hours are for."
    )
    window_days: int = Field(7, ge=1, le=182, description="Length of a rolling window.")
    average_weeks: int = Field(1, ge=1, le=26, description="Per week: average over so many.")
    week_start: Weekday | None = Field(None, description="First weekday, if not the rota's.")
    here_only: bool = Field(False, description="Leave out hours on other rotas.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError(_("Give a minimum, a maximum or both."))
        if self.max is not None and self.max < (self.min or 0):
            raise ValueError(_("The maximum must not be below the minimum."))
        if self.window_days != 7 and self.per != "rolling":
            raise ValueError(_("Only a rolling limit has a number of days."))
        if (self.average_weeks != 1 or self.week_start) and self.per != "week":
            raise ValueError(_("Only a limit per week can be averaged, or have a first weekday."))
        return self

    def sentence(self) -> str:
        per = {
            "day": _("on any calendar day"),
            "week": _("a week"),
            "period": _("in the period"),
            "rolling": _("in any %(days)s") % {"days": n_days(self.window_days)},
        }[self.per]
        if self.week_start:
            per = _("in weeks that start on %(weekday)s") % {"weekday": every(self.week_start)}
        if self.average_weeks > 1:
            per = _("%(per)s, averaged over %(n)s weeks") % {"per": per, "n": self.average_weeks}
        if self.here_only:
            per = _("%(per)s, on this rota") % {"per": per}
        amount = between(self.min, self.max, n_hours)
        return self.say(_("%(who)s works %(amount)s %(per)s."), amount=amount, per=per)

    @property
    def horizon(self) -> int:
        # An average begins with a person's first published shift, which may lie before its weeks.
        return MAX_DAYS if self.average_weeks > 1 else self.window_days + 1

    @property
    def _by_clock(self) -> bool:
        return self.per in ("day", "rolling")

    def _stretches(self, grid: Grid) -> list[range]:
        """The period, the weeks, or the runs of days that have a limit."""
        if not self._by_clock:
            weeks = grid.weeks(self.week_start, ahead=self.average_weeks - 1)
            found = weeks if self.per == "week" else grid.periods
            return [days for days in found if self.touches(grid, days)]
        length = 1 if self.per == "day" else self.window_days
        # One more, for the night shift that runs out of the period.
        last = grid.days + 1 + min(length - 1, grid.later_days)
        return [range(day + 1 - length, day + 1) for day in self.within(grid, range(last))]

    def _window(self, grid: Grid, person: Person, days: range) -> Window:
        low = round((self.min or 0) * 60)
        high = inf if self.max is None else round(self.max * 60)
        if self.per == "period":
            return Window(days, owed_in_period(grid, person, days, low), high)
        if self._by_clock:
            own = grid.inside(days)
            due = low and own and own == grid.employed(person, own)
            if not (due and all(map(grid.is_known, days))):
                return Window(days, 0, high)
            on_leave = grid.leave[person.id].intersection(days)
            low = low * days_owed(grid, person, days) // len(days) if on_leave else low
            return Window(days, low, high)
        if self.average_weeks == 1:
            done = self._elsewhere(grid, person, days)
            return Window(days, done + owed_in_week(grid, person, days, low, done), high)
        reach, known, to_come = averaged_days(grid, person, days, self.average_weeks)
        owes = low and days_owed(grid, person, grid.inside(days))
        low = low * days_owed(grid, person, filter(grid.is_known, reach)) // 7 if owes else 0
        return Window(reach, low, high if high == inf else high * max(7, known + to_come) // 7)

    def _windows(self, grid: Grid) -> Iterator[tuple[Person, Window]]:
        people = grid.who(self.people)
        for days in self._stretches(grid):
            for person in people:
                for window in self._dated(grid, person, days):
                    missed = self._missed(grid, person, window)
                    yield person, window._replace(low=0) if missed else window

    def _dated(self, grid: Grid, person: Person, days: range) -> Iterator[Window]:
        """If the rule's dates cut a week, all of it has the maximum, and their part a minimum."""
        whole, part = self._window(grid, person, days), self.within(grid, days)
        if part == days:
            yield whole
            return
        yield whole._replace(low=0)
        if self.min and not self._by_clock and self.average_weeks == 1:
            yield self._window(grid, person, part)._replace(high=inf)

    def _missed(self, grid: Grid, person: Person, window: Window) -> bool:
        """Whether the days that have gone have already broken a hard minimum."""
        if not (self.hard and grid.begun and window.low):
            return False
        days, owed = window.days, window.low - self._elsewhere(grid, person, window.days)
        return grid.is_out_of_reach(
            person.id, days, owed, lambda stint: self._minutes(grid, [stint], days)[0]
        )

    def _busy(self, grid: Grid, person: Person) -> list[Stint]:
        busy = [] if self.here_only else grid.busy[person.id]
        if self.average_weeks > 1:  # The days that an average leaves out bring no hours to it.
            return [each for each in busy if each.day >= 0 or grid.is_known(each.day)]
        return busy

    def _elsewhere(self, grid: Grid, person: Person, days: range) -> int:
        stints = grid.outside(person.id) + self._busy(grid, person)
        return sum(self._minutes(grid, stints, days)) if stints else 0

    def _minutes(self, grid: Grid, stints: Sequence[Stint], days: range) -> list[int]:
        if not self._by_clock:
            return [stint.minutes if stint.day in days else 0 for stint in stints]
        start, end = grid.midnight(days.start), grid.midnight(days.stop)
        return [stint.minutes_within(start, end) for stint in stints]

    def _shares(self, grid: Grid, days: range) -> tuple[Ints, Floats]:
        width = grid.width
        first, last = max(0, days.start - self._by_clock) * width, min(grid.days, days.stop) * width
        minutes = np.array(self._minutes(grid, grid.slots[first:last], days), dtype=float)
        return first + np.flatnonzero(minutes), minutes[minutes > 0]

    def terms(self, grid: Grid) -> Iterator[Term]:
        shares: dict[range, tuple[Ints, Floats]] = {}
        for person, (days, low, high) in self._windows(grid):
            if days not in shares:
                shares[days] = self._shares(grid, days)
            (slots, minutes), done = shares[days], self._elsewhere(grid, person, days)
            cells = grid.first_cell(person) + slots
            yield Sum(cells, self.price / 60, low - done, max(0, high - done), minutes)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person, (days, low, high) in self._windows(grid):
            own = index.stints[person.id]
            total = sum(self._minutes(grid, own, days)) + self._elsewhere(grid, person, days)
            # An excess counts only as far as it comes from shifts that can still change.
            now = sum(self._minutes(grid, self.judged(grid, own), days)) if total > high else 0
            if (off := max(low - total, min(now, total - high))) > 0:
                limit = hours(low if total < low else high)
                text = off_limit(grid, person, days, hours(total), limit, over=total >= low)
                if away := sum(self._minutes(grid, self._busy(grid, person), days)):
                    text += " " + _("That counts %(hours)s elsewhere.") % {"hours": hours(away)}
                shown = tuple(grid.inside(days)) or (grid.days - 1,)
                yield Violation(text, off / 60, (person.id,), shown)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        if self.max is None:
            return [self.but(min=low) for low in steps_down(self.min or 0, 0.5)]
        longest = {"day": 1, "week": 7, "period": grid.days, "rolling": self.window_days}[self.per]
        reach = min(max(24 * longest - self.max, self.min or 0), 20_000 - self.max, 200)
        return [
            self.but(min=self.min and max(0, self.min - step / 2), max=self.max + step / 2)
            for step in range(1, ceil(2 * reach))
        ]
