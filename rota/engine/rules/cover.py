"""Who is on a shift together, and how many."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import Name, Person
from rota.engine.grid import Grid, RosterIndex
from rota.engine.rules.kind import Kind, OnDays, Violation, Weight
from rota.engine.terms import Sum, Term
from rota.engine.wording import between, listed, n_people


class Coverage(OnDays):
    """How many people each of these shifts needs. With a weight, under- and over-cover cost."""

    kind: Literal["coverage"] = "coverage"
    min: int = Field(0, ge=0, le=10_000, description="Fewest people.")
    max: int | None = Field(None, ge=0, le=10_000, description="Most people.")
    skill: Name | None = Field(None, description="Count only people with this skill.")
    role: Name | None = Field(
        None, description="Count only those who fill this skill as their role."
    )
    over_weight: Weight = Field(None, description="Cost of each person over max, if not weight.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError(_("Give a minimum, a maximum or both."))
        if self.max is not None and self.max < self.min:
            raise ValueError(_("The maximum must not be below the minimum."))
        if self.over_weight is not None and (self.hard or self.max is None):
            raise ValueError(
                _(
                    "A weight for too many people needs a maximum and a weight. "
                    "For a hard minimum, use two rules."
                )
            )
        return self

    def sentence(self) -> str:
        if self.shifts:
            text = _("Each %(shifts)s shift needs %(people)s %(when)s.")
        else:
            text = _("Each shift needs %(people)s %(when)s.")
        people = self._skilled(between(self.min, self.max, n_people))
        return text % {"shifts": listed(self.shifts), "people": people, "when": self.days_text}

    def _skilled(self, people: str) -> str:
        if self.role:
            people = _("%(people)s working as %(role)s") % {"people": people, "role": self.role}
        if not self.skill:
            return people
        return _("%(people)s with the skill %(skill)s") % {"people": people, "skill": self.skill}

    def _counted(self, grid: Grid) -> list[Person]:
        return [each for each in grid.people if not self.skill or self.skill in each.skills]

    def terms(self, grid: Grid) -> Iterator[Term]:
        people = self._counted(grid)
        high = inf if self.max is None else self.max
        for day, shift in self.slots(grid):
            cells = grid.cells_of(people, grid.slots_of([day], [shift], self.role))
            yield Sum(cells, self.price, self.min, high, over=self.over_weight)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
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

    def softened(self, weight: float | None) -> Self:
        return self.but(weight=weight, over_weight=None)

    def remainder(self, grid: Grid, violations: Sequence[Violation]) -> Iterator[Kind]:
        yield from super().remainder(grid, violations)
        for violation in violations:
            low = max(0, self.min - int(violation.amount))
            high = None if self.max is None else self.max + int(violation.amount)
            if low or high is not None:
                yield self.but(shifts=violation.shifts, min=low, max=high)


class Together(OnDays):
    people: tuple[Name, ...] = Field(min_length=2, description="Two or more handles.")

    def _say(self, text: str) -> str:
        where = _("%(names)s shift") % {"names": listed(self.shifts, "or")}
        where = where if self.shifts else _("shift")
        if self.days or self.skip:
            where = _("%(shift)s %(when)s") % {"shift": where, "when": self.days_text}
        return text % {"people": listed(self.people), "shift": where}


class Pair(Together):
    """These people work a shift together or not at all."""

    kind: Literal["pair"] = "pair"

    def sentence(self) -> str:
        return self._say(_("%(people)s work any %(shift)s together or not at all."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        for one, other in pairwise(grid.who(self.people)):
            for day, shift in self.slots(grid):
                slots = grid.slots_of([day], [shift])
                signs = np.repeat([1.0, -1.0], len(slots))
                yield Sum(grid.cells_of((one, other), slots), self.price, 0, 0, signs)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for one, other in pairwise(person.id for person in index.grid.who(self.people)):
            for day, shift in self.slots(index.grid):
                crew = index.crew[day, shift]
                if (one in crew) != (other in crew):
                    there, away = (one, other) if one in crew else (other, one)
                    text = _("%(person)s works %(shift)s on %(day)s without %(other)s.") % {
                        "person": there,
                        "shift": shift,
                        "day": index.grid.period.day_name(day),
                        "other": away,
                    }
                    yield Violation(text, 1, (one, other), (day,), (shift,))


class AntiPair(Together):
    """No two of these people work the same shift."""

    kind: Literal["anti_pair"] = "anti_pair"

    def sentence(self) -> str:
        return self._say(_("%(people)s never work the same %(shift)s."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        people = grid.who(self.people)
        for day, shift in self.slots(grid):
            yield Sum(grid.cells_of(people, grid.slots_of([day], [shift])), self.price, high=1)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for day, shift in self.slots(index.grid):
            there = tuple(sorted(index.crew[day, shift].intersection(self.people)))
            if len(there) > 1:
                text = _("%(people)s share %(shift)s on %(day)s.") % {
                    "people": listed(there),
                    "shift": shift,
                    "day": index.grid.period.day_name(day),
                }
                yield Violation(text, len(there) - 1, there, (day,), (shift,))
