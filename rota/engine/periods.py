"""The history of a period: the shifts published before and after it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from rota.engine.entities import History, Period, Roster, Weekday, Worked
from rota.engine.problem import Problem
from rota.engine.rules import Kind

KEPT_DAYS = 182
"""As far as any rule can look, back or ahead."""

NEAR_DAYS = 35
"""As far as every rule may look without saying so. See `Kind.horizon`."""


def horizon(rules: Iterable[Kind]) -> int:
    """How many days either side of a period these rules read."""
    return min(KEPT_DAYS, max([NEAR_DAYS, *(rule.horizon for rule in rules)]))


@dataclass(frozen=True)
class Timeline:
    """The dates that have been published, in whichever periods, and the shifts on them."""

    dates: frozenset[date] = frozenset()
    worked: tuple[Worked, ...] = ()

    @classmethod
    def around(cls, period: Period, history: History) -> Self:
        days = (*range(-history.days, 0), *range(period.days, period.days + history.later_days))
        dates = frozenset(map(period.date_of, days)).difference(history.unpublished)
        return cls(dates, (*history.worked, *history.later))

    def with_roster(self, problem: Problem, roster: Roster) -> "Timeline":
        """The roster takes the place of whatever was known of its dates."""
        dates = frozenset(map(problem.period.date_of, range(problem.period.days)))
        return self.under(Timeline(dates, tuple(_worked(problem, roster))))

    def under(self, newer: "Timeline") -> "Timeline":
        kept = (each for each in self.worked if each.on not in newer.dates)
        return Timeline(self.dates | newer.dates, (*kept, *newer.worked))

    def history_for(self, period: Period, week_start: Weekday, days: int = KEPT_DAYS) -> History:
        """Up to so many days either side."""
        known = {period.day_of(each) for each in self.dates}
        before = min(days, max(0, -min(known, default=0)))
        after = min(days, max(0, max(known, default=0) + 1 - period.days))
        earlier, later = range(-before, 0), range(period.days, period.days + after)
        return History(
            days=before,
            worked=tuple(each for each in self.worked if period.day_of(each.on) in earlier),
            later_days=after,
            later=tuple(each for each in self.worked if period.day_of(each.on) in later),
            unpublished=tuple(period.date_of(d) for d in (*earlier, *later) if d not in known),
            week_start=None if week_start == period.usual_week_start else week_start,
        )


def _worked(problem: Problem, roster: Roster) -> Iterable[Worked]:
    grid = problem.grid()
    for each in filter(grid.holds, roster):
        shift, stint = each.timed(grid.shifts[grid.shift_number[each.shift]]), grid.stint(each)
        start, end = problem.period.span(each.day, shift.start, shift.end)
        yield Worked(
            person=each.person,
            shift=shift.id,
            on=problem.period.date_of(each.day),
            start=start,
            end=end,
            minutes=stint.minutes,
            role=each.role,
        )
