"""Grades: a catalogue's scale, minimum grades and averages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple, TypeAlias

MAX_MARK = 100
MAX_POINTS = 10
"""A number up to this may be grade points, and not a mark."""
WITHDRAWALS = {"W", "WD", "WP", "WDN"}
_MARK = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%?")
_MINUS = str.maketrans("\u2212\u2013\u2010", "---")

RetakePolicy: TypeAlias = Literal["latest", "best", "all"]
"""Which attempts at one course count in an average."""


class Grade(NamedTuple):
    name: str
    points: float | None = None
    """None for a grade that stays out of the GPA, such as a plain pass."""
    passes: bool = True
    lowest_mark: float | None = None


LETTERS = (
    *map(Grade, ("A+", "A", "A-", "B+", "B", "B-"), (4.0, 4.0, 3.7, 3.3, 3.0, 2.7)),
    *map(Grade, ("C+", "C", "C-", "D+", "D", "D-"), (2.3, 2.0, 1.7, 1.3, 1.0, 0.7)),
    Grade("F", 0.0, passes=False),
    *map(Grade, ("P", "S", "CR")),
    *(Grade(name, passes=False) for name in ("NP", "U", "NC")),
)
"""The scale of a catalogue that gives none. It ties no letter to a mark."""


def as_mark(grade: str) -> float | None:
    found = _MARK.fullmatch(grade)
    mark = float(found[1].replace(",", ".")) if found else None
    return mark if mark is not None and mark <= MAX_MARK else None


@dataclass(frozen=True)
class Scale:
    """Named grades, the best first. A mark out of 100 is a grade on any scale."""

    grades: tuple[Grade, ...] = LETTERS
    pass_mark: float = 50
    """For a scale that ties no grade to a mark."""

    def read(self, text: str) -> str | None:
        """The grade as the scale spells it, or None if it is not on the scale."""
        text = "".join(text.translate(_MINUS).split())
        if named := self._named(text) or self._same_number(text):
            return named.name
        return None if (mark := as_mark(text)) is None else f"{mark:g}"

    def mark(self, grade: str) -> float | None:
        """None for a named grade, even if its name is a number."""
        return None if self._named(grade) else as_mark(grade)

    def band(self, grade: str) -> Grade | None:
        """The named grade itself, or the one that a mark earns."""
        if (mark := self.mark(grade)) is None:
            return self._named(grade)
        return next(
            (g for g in self.grades if g.lowest_mark is not None and g.lowest_mark <= mark), None
        )

    def passes(self, grade: str) -> bool:
        band = self.band(grade)
        return band.passes if band else (self.mark(grade) or 0) >= self.pass_mark

    def may_be_points(self, grade: str) -> bool:
        """Whether a number such as 3.7 would be misread if it were taken as a mark out of 100."""
        top = max((each.lowest_mark or 0 for each in self.grades), default=0) or self.pass_mark
        return 0 < (self.mark(grade) or 0) <= MAX_POINTS and top > 2 * MAX_POINTS

    def points(self, grade: str) -> float | None:
        return band.points if (band := self.band(grade)) else None

    def meets(self, grade: str, minimum: int | str) -> bool | None:
        """Whether a passed course's grade reaches the minimum; None if the scale cannot tell."""
        least = self.read(str(minimum))
        if least is None:
            return None
        if (least_mark := self.mark(least)) is not None:
            return self._reaches(grade, least_mark)
        have, need = self.band(grade), self.band(least)
        if need and need.points is None:
            return True  # The minimum is a plain pass.
        if have is None or need is None or have.points is None:
            return None
        return self.grades.index(have) <= self.grades.index(need)

    def _reaches(self, grade: str, least: float) -> bool | None:
        if (mark := self.mark(grade)) is not None:
            return mark >= least
        band = self._named(grade)
        if band is None or band.lowest_mark is None:
            return None
        if band.lowest_mark >= least:
            return True
        next_up = (g.lowest_mark for g in self.grades if (g.lowest_mark or 0) > band.lowest_mark)
        return False if any((mark or 0) <= least for mark in next_up) else None

    def _same_number(self, text: str) -> Grade | None:
        """On a scale whose grades are numbers, "2" and "2,0" are the grade "2.0"."""
        number = as_mark(text)
        return next((g for g in self.grades if number and as_mark(g.name) == number), None)

    def _named(self, text: str) -> Grade | None:
        return next((g for g in self.grades if g.name.casefold() == text.casefold()), None)


class Graded(NamedTuple):
    """One graded attempt at a course."""

    course: str
    credits: float
    grade: str


def gpa(scale: Scale, policy: RetakePolicy, attempts: Sequence[Graded]) -> float | None:
    """Grade points weighted by credits. The attempts come in the order in which they were made."""
    return _average(policy, ((each, scale.points(each.grade)) for each in attempts))


def average_mark(scale: Scale, policy: RetakePolicy, attempts: Sequence[Graded]) -> float | None:
    return _average(policy, ((each, scale.mark(each.grade)) for each in attempts))


def _average(policy: RetakePolicy, values: Iterable[tuple[Graded, float | None]]) -> float | None:
    """In decimals, so that 3.125 rounds to 3.13 as it does by hand."""
    counted: dict[object, tuple[Decimal, Decimal]] = {}
    for number, (attempt, value) in enumerate(values):
        if value is None:
            continue
        key = number if policy == "all" else attempt.course
        entry = Decimal(str(value)), Decimal(str(attempt.credits))
        counted[key] = max(entry, counted.get(key, entry)) if policy == "best" else entry
    if not (credits := sum(weight for _value, weight in counted.values())):
        return None
    total = sum((value * weight for value, weight in counted.values()), Decimal())
    return float((total / credits).quantize(Decimal("0.01"), ROUND_HALF_UP))
