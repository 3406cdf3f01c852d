"""Days worked, and days off, in a row."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import ClassVar, Literal

from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.grid import Grid, RosterIndex
from rota.engine.rules.kind import ForPeople, Kind, Violation
from rota.engine.terms import BannedEnding, LongestRun, ShortestRun, Term, Touched
from rota.engine.wording import n_days


def _days_ahead(grid: Grid) -> range:
    """The published days that follow the period with no gap."""
    after = range(grid.days, grid.days + grid.later_days)
    return range(grid.days, next((day for day in after if not grid.is_known(day)), after.stop))


def _run_ahead(grid: Grid, person: str, working: bool) -> int:
    """How many of those days are worked, or are not, before the first that differs."""
    worked = {stint.day for stint in grid.later[person]}
    return len(list(takewhile(lambda day: (day in worked) == working, _days_ahead(grid))))


class Runs(ForPeople):
    reach = 7

    count: int = Field(ge=1, le=731, description="Number of days.")

    def _runs(self, index: RosterIndex, working: bool) -> Iterator[tuple[str, list[int]]]:
        for person in index.grid.who(self.people):
            worked = {stint.day for stint in index.timeline(person.id)}
            days = range(-index.grid.known_days, _days_ahead(index.grid).stop)
            for at_work, run in groupby(days, key=worked.__contains__):
                if at_work == working:
                    yield person.id, list(run)

    def _judged_days(self, grid: Grid) -> tuple[int, int | None] | None:
        """A term's `since` and `until`, or None if the rule's dates miss the period."""
        days = self.within(grid, range(grid.days))
        return (days.start, days.stop if days.stop < grid.days else None) if days else None

    def _is_open(self, grid: Grid, person: str, day: int) -> bool:
        """Whether a breach that appears on this day can still be avoided, or else still costs."""
        if not self.in_force(grid, day):
            return False
        return not self.hard or min(day, grid.days - 1) >= grid.decided_days(person)

    def _breach(self, text: str, grid: Grid, person: str, run: list[int], amount: int) -> Violation:
        text %= {
            "person": person,
            "days": n_days(len(run)),
            "day": grid.period.day_name(run[0]),
            "limit": self.count,
        }
        nearest = 0 if run[0] < 0 else grid.days - 1
        shown = tuple(grid.inside(range(run[0], run[-1] + 1))) or (nearest,)
        return Violation(text, amount, (person,), shown)


class MaxConsecutiveDays(Runs):
    """The most days worked in a row, counting those in other periods."""

    kind: Literal["max_consecutive_days"] = "max_consecutive_days"

    def sentence(self) -> str:
        return self.say(_("%(who)s works at most %(days)s in a row."), days=n_days(self.count))

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person in grid.who(self.people):
            number = grid.person_number[person.id]
            if judged := self._judged_days(grid):
                yield LongestRun(number, self.count, self.price, *judged)
            past = {stint.day for stint in grid.past[person.id] if stint.day >= -grid.known_days}
            for ahead in range(min(self.count, _run_ahead(grid, person.id, True))):
                # This published day is one too many if all the days from `first` are worked.
                first = grid.days + ahead - self.count
                if past.issuperset(range(first, 0)) and self.in_force(grid, grid.days + ahead):
                    days = tuple(grid.slots_of([day]) for day in range(max(0, first), grid.days))
                    yield Touched(number, days, len(days) - 1, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person, run in self._runs(index, working=True):
            over = [day for day in run[self.count :] if 0 <= day < grid.days + self.count]
            if over := [day for day in over if self._is_open(grid, person, day)]:
                text = _("%(person)s works %(days)s in a row from %(day)s; the most is %(limit)s.")
                yield self._breach(text, grid, person, run, len(over))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        most = min(731, grid.days + grid.known_days + grid.later_days)
        return [self.but(count=count) for count in range(self.count + 1, most + 1)]


class Shortest(Runs):
    """A run that touches either end of what is known may be longer, and is exempt."""

    working: ClassVar[bool]

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person in grid.who(self.people):
            number = grid.person_number[person.id]
            if judged := self._judged_days(grid):
                yield ShortestRun(number, self.working, self.count, self.price, *judged)
            ahead = _run_ahead(grid, person.id, self.working)
            if ahead == len(_days_ahead(grid)) or not self.in_force(grid, grid.days + ahead):
                continue
            # The next period ends the run, so too few of its days may not come before that.
            for own in range(not ahead, min(self.count - ahead, grid.days + grid.known_days)):
                pattern = (not self.working, *[self.working] * own)
                yield BannedEnding(number, pattern, self.price * (self.count - ahead - own))

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid, last = index.grid, _days_ahead(index.grid).stop - 1
        for person, run in self._runs(index, self.working):
            closed = -grid.known_days < run[0] <= grid.days and -1 <= run[-1] < last
            if closed and len(run) < self.count and self._is_open(grid, person, run[-1] + 1):
                if self.working:
                    text = _(
                        "%(person)s works only %(days)s from %(day)s; "
                        "the least is %(limit)s in a row."
                    )
                else:
                    text = _(
                        "%(person)s has %(days)s off from %(day)s; the least is %(limit)s in a row."
                    )
                yield self._breach(text, grid, person, run, self.count - len(run))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(count=count) for count in range(self.count - 1, 0, -1)]


class MinConsecutiveDays(Shortest):
    """The fewest days worked in a row, between days off."""

    kind: Literal["min_consecutive_days"] = "min_consecutive_days"
    working = True

    def sentence(self) -> str:
        return self.say(_("%(who)s works at least %(days)s in a row."), days=n_days(self.count))


class MinDaysOff(Shortest):
    """The fewest days off in a row, between worked days."""

    kind: Literal["min_days_off"] = "min_days_off"
    working = False

    def sentence(self) -> str:
        text = _("%(who)s gets at least %(days)s off in a row.")
        return self.say(text, days=n_days(self.count))
