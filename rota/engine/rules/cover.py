"""How many people are needed: on a shift, or at each moment of a stretch of the day."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import ClockTime, Name, Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.clock import Piece, cut, headcounts, pieces
from rota.engine.rules.kind import Kind, OnDays, Violation, Weight
from rota.engine.terms import Sum, Term
from rota.engine.wording import between, clock_stretch, listed, n_people


class _Miss(NamedTuple):
    """A time in which there are `off` people too few or too many."""

    day: int
    present: int
    off: float
    start: int
    end: int
    shifts: tuple[Stint, ...]


class Coverage(OnDays):
    """How many people each of these shifts needs or, with two times, each moment between them.

    With a weight, each person too few or too many costs it: for a shift, or for an hour.
    """

    kind: Literal["coverage"] = "coverage"
    min: int = Field(0, ge=0, le=10_000, description="Fewest people.")
    max: int | None = Field(None, ge=0, le=10_000, description="Most people.")
    skill: Name | None = Field(None, description="Count only people with this skill.")
    role: Name | None = Field(
        None, description="Count only those who fill this skill as their role."
    )
    from_time: ClockTime | None = Field(None, description="With to_time: count everyone at work.")
    to_time: ClockTime | None = Field(None, description="Next day if not after from_time.")
    over_weight: Weight = Field(None, description="Cost of each person over max, if not weight.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError(_("Give a minimum, a maximum or both."))
        if self.max is not None and self.max < self.min:
            raise ValueError(_("The maximum must not be below the minimum."))
        if (self.from_time is None) != (self.to_time is None):
            raise ValueError(_("Give both a start time and an end time, or neither."))
        if self.over_weight is not None and (self.hard or self.max is None):
            raise ValueError(
                _(
                    "A weight for too many people needs a maximum and a weight. "
                    "For a hard minimum, use two rules."
                )
            )
        return self

    @property
    def by_clock(self) -> bool:
        return self.from_time is not None

    def sentence(self) -> str:
        if self.by_clock and self.shifts:
            text = _("From %(first)s to %(last)s %(when)s, %(shifts)s must have %(people)s.")
        elif self.by_clock:
            text = _("From %(first)s to %(last)s %(when)s, there must be %(people)s.")
        elif self.shifts:
            text = _("Each %(shifts)s shift needs %(people)s %(when)s.")
        else:
            text = _("Each shift needs %(people)s %(when)s.")
        people = self._skilled(between(self.min, self.max, n_people))
        first, last = (f"{at:%H:%M}" if at else "" for at in (self.from_time, self.to_time))
        values = {"shifts": listed(self.shifts), "people": people, "when": self.days_text}
        return text % {"first": first, "last": last, **values}

    def _skilled(self, people: str) -> str:
        if self.role:
            people = _("%(people)s working as %(role)s") % {"people": people, "role": self.role}
        if not self.skill:
            return people
        return _("%(people)s with the skill %(skill)s") % {"people": people, "skill": self.skill}

    def _counted(self, grid: Grid) -> list[Person]:
        return [each for each in grid.people if not self.skill or self.skill in each.skills]

    def terms(self, grid: Grid) -> Iterator[Term]:
        return self._clock_terms(grid) if self.by_clock else self._shift_terms(grid)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        return self._clock_check(index) if self.by_clock else self._shift_check(index)

    def _shift_terms(self, grid: Grid) -> Iterator[Term]:
        people = self._counted(grid)
        high = inf if self.max is None else self.max
        for day, shift in self.slots(grid):
            cells = grid.cells_of(people, grid.slots_of([day], [shift], self.role))
            yield Sum(cells, self.price, self.min, high, over=self.over_weight)

    def _shift_check(self, index: RosterIndex) -> Iterator[Violation]:
        able = {person.id for person in self._counted(index.grid)}
        for day, shift in self.slots(index.grid):
            crew = index.in_role[day, shift, self.role] if self.role else index.crew[day, shift]
            count = len(crew & able)
            short, over = self.min - count, count - (inf if self.max is None else self.max)
            if short > 0 or over > 0:
                if short > 0:
                    text = _("The %(shift)s shift on %(day)s has %(people)s, and needs %(limit)s.")
                else:
                    text = _(
                        "The %(shift)s shift on %(day)s has %(people)s, "
                        "and takes at most %(limit)s."
                    )
                text %= {
                    "shift": shift,
                    "day": index.grid.period.day_name(day),
                    "people": self._skilled(n_people(count)),
                    "limit": self.min if short > 0 else self.max,
                }
                weight = self.over_weight if over > 0 else None
                yield Violation(text, max(short, over), (), (day,), (shift,), weight)

    def stretches(self, grid: Grid) -> Iterator[tuple[int, int, int]]:
        """By the clock: each one's day, start and end. A night can reach into the period."""
        if self.from_time is not None and self.to_time is not None:
            for day in self.when(grid, margin=1):
                yield day, *grid.span(day, self.from_time, self.to_time)

    def _pieces(self, grid: Grid) -> Iterator[Piece]:
        shifts = grid.which(self.shifts)
        for day, start, end in self.stretches(grid):
            gone = grid.begun and all(self.excuses(grid, day, each.id) for each in grid.shifts)
            for piece in pieces(grid, day, start, end, shifts):
                if self.judged(grid, piece.shifts) if piece.shifts else not gone:
                    yield piece

    def _counts(self, stint: Stint) -> bool:
        return self.role in (None, stint.role) and (not self.shifts or stint.shift in self.shifts)

    def _near(
        self, grid: Grid, stints_of: Callable[[str], Iterable[Stint]]
    ) -> dict[int, list[Stint]]:
        """For each day, the counted shifts that can meet a stretch which begins on it."""
        near = defaultdict(list)
        for person in self._counted(grid):
            for stint in stints_of(person.id):
                if -2 <= stint.day <= grid.days + 1 and self._counts(stint):
                    for day in range(stint.day - 1, stint.day + 2):
                        near[day].append(stint)
        return near

    def _clock_terms(self, grid: Grid) -> Iterator[Term]:
        people, high = self._counted(grid), inf if self.max is None else self.max
        worked = grid.worked if self.hard else {}
        fixed = self._near(grid, lambda who: [*grid.outside(who), *worked.get(who, ())])
        for start, end, day, _shifts in self._pieces(grid):
            slots = {
                at: slot
                for at in grid.slots_near(start, end)
                if self._counts(slot := grid.slots[at]) and self.judged(grid, [slot])
            }
            for first, last in cut(start, end, [*slots.values(), *fixed[day]]):
                spanning = [at for at, slot in slots.items() if slot.overlap(first, last)]
                there = sum(each.overlap(first, last) > 0 for each in fixed[day])
                cells, length = grid.cells_of(people, np.array(spanning, np.int64)), last - first
                over = self.over_weight and self.over_weight * length / 60
                low, most = max(0, self.min - there), max(0, high - there)
                yield Sum(cells, self.price * length / 60, low, most, over=over)

    def _clock_check(self, index: RosterIndex) -> Iterator[Violation]:
        grid, high = index.grid, inf if self.max is None else self.max
        near, misses = self._near(grid, index.timeline), list[_Miss]()
        for piece in self._pieces(grid):
            for start, end, present in headcounts(piece.start, piece.end, near[piece.day]):
                own = [each for each in self.judged(grid, present) if 0 <= each.day < grid.days]
                off = max(self.min - len(present), min(len(own), len(present) - high))
                miss = _Miss(piece.day, len(present), off, start, end, piece.shifts)
                if misses and misses[-1][:3] == miss[:3] and misses[-1].end == start:
                    misses[-1] = misses[-1]._replace(
                        end=end, shifts=misses[-1].shifts + miss.shifts
                    )
                elif off > 0:
                    misses.append(miss)
        return (self._clock_violation(grid, each) for each in misses)

    def _clock_violation(self, grid: Grid, miss: _Miss) -> Violation:
        short = miss.present < self.min
        if short:
            text = _("%(when)s has %(people)s, and needs %(limit)s.")
        else:
            text = _("%(when)s has %(people)s, and takes at most %(limit)s.")
        text %= {
            "when": clock_stretch(*map(grid.local, (miss.start, miss.end))),
            "people": self._skilled(n_people(miss.present)),
            "limit": self.min if short else self.max,
        }
        days = tuple(sorted({each.day for each in miss.shifts})) or (miss.day,)
        shifts = tuple(dict.fromkeys(each.shift for each in miss.shifts))
        amount = miss.off * (miss.end - miss.start) / 60
        weight = None if short else self.over_weight
        return Violation(text, amount, (), days, shifts, weight, (miss.start, miss.end))

    def softened(self, weight: float | None) -> Self:
        return self.but(weight=weight, over_weight=None)

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        return () if self.by_clock else super().excused(grid, violations)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        if not self.by_clock:
            return ()
        if self.max is None:
            return [self.but(min=low) for low in range(self.min - 1, 0, -1)]
        steps = range(1, min(10_000 - self.max, max(self.min, len(grid.people) - self.max)))
        return [self.but(min=max(0, self.min - step), max=self.max + step) for step in steps]

    def remainder(self, grid: Grid, violations: Sequence[Violation]) -> Iterator[Kind]:
        yield from super().remainder(grid, violations)
        for violation in violations:
            low = max(0, self.min - int(violation.amount))
            high = None if self.max is None else self.max + int(violation.amount)
            if low or high is not None:
                yield self.but(shifts=violation.shifts, min=low, max=high)
