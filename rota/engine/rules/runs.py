"""Days in a row: at work, on some shifts, or off."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product, takewhile
from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Name, Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.busy import run_with_busy_check, run_with_busy_terms
from rota.engine.rules.kind import ForPeople, Kind, Violation
from rota.engine.terms import Combination, LongestRun, ShortestRun, Term
from rota.engine.wording import listed, n_days

BlockShifts: TypeAlias = Annotated[
    tuple[Name, ...], Field(min_length=1, description="Shift ids that make up a block.")
]


def _days_ahead(grid: Grid) -> range:
    """The published days that follow the period with no gap."""
    after = range(grid.days, grid.days + grid.later_days)
    return range(grid.days, next((day for day in after if not grid.is_known(day)), after.stop))


class Runs(ForPeople):
    reach = 7
    working: ClassVar[bool] = True
    """Whether its runs are of work, or of rest."""

    count: int = Field(ge=1, le=731, description="Number of days.")

    @property
    def horizon(self) -> int:
        return self.count + 28  # Room for the longer runs that `looser` tries.

    @property
    def counted(self) -> tuple[str, ...]:
        """The shifts that count as work. None means all."""
        return tuple(getattr(self, "shifts", ()))

    def _worked(self, stints: Sequence[Stint]) -> set[int]:
        counted = self.counted
        return {stint.day for stint in stints if not counted or stint.shift in counted}

    def _run_ahead(self, grid: Grid, person: Person) -> int:
        """For how many days the next period goes on with a run of this sort."""
        worked = self._worked(grid.later[person.id])
        return len(list(takewhile(lambda day: (day in worked) == self.working, _days_ahead(grid))))

    def _ending(
        self, grid: Grid, person: Person, pattern: Sequence[bool], price: float
    ) -> Iterator[Term]:
        """The person's days, up to the period's last, do not end in this pattern of work."""
        days, past = dict(enumerate(pattern, grid.days - len(pattern))), grid.past[person.id]
        worked = self._worked(past)
        if min(days) >= -grid.known_days and all(days[d] == (d in worked) for d in days if d < 0):
            on = (grid.slots_of([day], self.counted) for day in days if day >= 0 and days[day])
            off = grid.slots_of([day for day in days if day >= 0 and not days[day]], self.counted)
            yield Combination(grid.person_number[person.id], tuple(on), off, price)

    def _runs(self, index: RosterIndex, person: Person, first: int) -> Iterator[list[int]]:
        worked = self._worked(index.timeline(person.id))
        for at_work, run in groupby(
            range(first, _days_ahead(index.grid).stop), worked.__contains__
        ):
            if at_work == self.working:
                yield list(run)

    def _judged_days(self, grid: Grid, first: int = 0) -> tuple[int, int | None] | None:
        """A term's `since` and `until`, or None if the rule's dates miss the period."""
        days = self.within(grid, range(first, grid.days))
        return (days.start, days.stop if days.stop < grid.days else None) if days else None

    def _is_open(self, grid: Grid, person: Person, day: int) -> bool:
        """Whether a breach that appears on this day can still be avoided, or else still costs."""
        if not self.in_force(grid, day):
            return False
        return not self.hard or min(day, grid.days - 1) >= grid.decided_days(
            person.id, self.counted
        )

    def _breach_text(self) -> str:
        raise NotImplementedError

    def _breach(self, grid: Grid, person: Person, run: list[int], amount: int) -> Violation:
        text = self._breach_text() % {
            "person": person.id,
            "shifts": listed(self.counted, "or"),
            "days": n_days(len(run)),
            "day": grid.period.day_name(run[0]),
            "limit": self.count,
        }
        nearest = 0 if run[0] < 0 else grid.days - 1
        shown = tuple(grid.inside(range(run[0], run[-1] + 1))) or (nearest,)
        return Violation(text, amount, (person.id,), shown, self.counted)

    def _sentence(self, text: str) -> str:
        return self.say(text, days=n_days(self.count), shifts=listed(self.counted, "or"))


class Longest(Runs):
    def _first_day(self, grid: Grid, person: Person) -> int:
        """The days before someone starts are not days off."""
        known = range(-grid.known_days, grid.days)
        return (known if self.working else grid.since_start(person, known)).start

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person in grid.who(self.people):
            first, number = self._first_day(grid, person), grid.person_number[person.id]
            since = max(0, first + self.count) if first > -grid.known_days else 0
            if judged := self._judged_days(grid, since):
                yield LongestRun(
                    number, self.count, self.price, *judged, self.counted, self.working
                )
            for ahead in range(min(self.count, self._run_ahead(grid, person))):
                # That published day is one too many if the period ends in the rest of the run.
                own = self.count - ahead
                if grid.days - own >= first and self.in_force(grid, grid.days + ahead):
                    yield from self._ending(grid, person, [self.working] * own, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person in grid.who(self.people):
            for run in self._runs(index, person, self._first_day(grid, person)):
                over = [day for day in run[self.count :] if 0 <= day < grid.days + self.count]
                if over := [day for day in over if self._is_open(grid, person, day)]:
                    yield self._breach(grid, person, run, len(over))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        most = min(731, grid.days + grid.known_days + grid.later_days)
        return [self.but(count=count) for count in range(self.count + 1, most + 1)]


class MaxConsecutiveDays(Longest):
    """The most days worked in a row, counting those in other periods."""

    kind: Literal["max_consecutive_days"] = "max_consecutive_days"

    def sentence(self) -> str:
        return self._sentence(_("%(who)s works at most %(days)s in a row."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        yield from super().terms(grid)
        for person in grid.who(self.people):
            yield from run_with_busy_terms(self, grid, person, self.count)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        yield from super().check(index)
        for person in index.grid.who(self.people):
            yield from run_with_busy_check(self, index, person.id, self.count)

    def _breach_text(self) -> str:
        return _("%(person)s works %(days)s in a row from %(day)s; the most is %(limit)s.")


class MaxConsecutiveShifts(Longest):
    """The longest block of some shifts, such as nights in a row."""

    kind: Literal["max_consecutive_shifts"] = "max_consecutive_shifts"
    shifts: BlockShifts

    def sentence(self) -> str:
        return self._sentence(_("%(who)s works %(shifts)s shifts on at most %(days)s in a row."))

    def _breach_text(self) -> str:
        return _(
            "%(person)s works %(shifts)s on %(days)s in a row from %(day)s; the most is %(limit)s."
        )


class MaxDaysOff(Longest):
    """The most days off in a row. Leave counts as days off."""

    kind: Literal["max_days_off"] = "max_days_off"
    working = False

    def sentence(self) -> str:
        return self._sentence(_("%(who)s has at most %(days)s off in a row."))

    def _breach_text(self) -> str:
        return _("%(person)s has %(days)s off from %(day)s; the most is %(limit)s in a row.")


class Shortest(Runs):
    """A run that touches either end of what is known may be longer, and is exempt."""

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person in grid.who(self.people):
            number = grid.person_number[person.id]
            if judged := self._judged_days(grid):
                yield ShortestRun(
                    number, self.working, self.count, self.price, *judged, self.counted
                )
            ahead = self._run_ahead(grid, person)
            if ahead == len(_days_ahead(grid)) or not self.in_force(grid, grid.days + ahead):
                continue
            # The next period ends the run, so too few of its days may not come before that.
            for own in range(not ahead, min(self.count - ahead, grid.days + grid.known_days)):
                pattern = (not self.working, *[self.working] * own)
                price = self.price * (self.count - ahead - own)
                yield from self._ending(grid, person, pattern, price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid, last = index.grid, _days_ahead(index.grid).stop - 1
        for person in grid.who(self.people):
            for run in self._runs(index, person, -grid.known_days):
                closed = -grid.known_days < run[0] <= grid.days and -1 <= run[-1] < last
                if closed and len(run) < self.count and self._is_open(grid, person, run[-1] + 1):
                    yield self._breach(grid, person, run, self.count - len(run))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(count=count) for count in range(self.count - 1, 0, -1)]


class MinConsecutiveDays(Shortest):
    """The fewest days worked in a row, between days off."""

    kind: Literal["min_consecutive_days"] = "min_consecutive_days"

    def sentence(self) -> str:
        return self._sentence(_("%(who)s works at least %(days)s in a row."))

    def _breach_text(self) -> str:
        return _("%(person)s works only %(days)s from %(day)s; the least is %(limit)s in a row.")


class MinConsecutiveShifts(Shortest):
    """The shortest block of some shifts, such as no single nights.

    Where nothing is known before the period, a block on its first day must be whole in itself.
    """

    kind: Literal["min_consecutive_shifts"] = "min_consecutive_shifts"
    shifts: BlockShifts

    def terms(self, grid: Grid) -> Iterator[Term]:
        yield from super().terms(grid)
        lengths = () if grid.known_days else self.within(grid, range(1, min(self.count, grid.days)))
        for person, length in product(grid.who(self.people), lengths):
            *on, off = (grid.slots_of([day], self.shifts) for day in range(length + 1))
            price = self.price * (self.count - length)
            yield Combination(grid.person_number[person.id], tuple(on), off, price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        yield from super().check(index)
        grid = index.grid
        for person in () if grid.known_days else grid.who(self.people):
            run = next(self._runs(index, person, 0), [])
            short = run[:1] == [0] and len(run) < min(self.count, grid.days)
            if short and self._is_open(grid, person, len(run)):
                yield self._breach(grid, person, run, self.count - len(run))

    def sentence(self) -> str:
        return self._sentence(
            _("%(who)s works %(shifts)s shifts for at least %(days)s in a row, or not at all.")
        )

    def _breach_text(self) -> str:
        return _(
            "%(person)s works %(shifts)s on only %(days)s from %(day)s; "
            "the least is %(limit)s in a row."
        )


class MinDaysOff(Shortest):
    """The fewest days off in a row, between worked days."""

    kind: Literal["min_days_off"] = "min_days_off"
    working = False

    def sentence(self) -> str:
        return self._sentence(_("%(who)s gets at least %(days)s off in a row."))

    def _breach_text(self) -> str:
        return _("%(person)s has %(days)s off from %(day)s; the least is %(limit)s in a row.")
