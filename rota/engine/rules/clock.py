"""Cover by the clock: cutting a stretch of time into pieces in which nobody comes or goes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Protocol

from rota.engine.grid import Grid, Stint


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Piece(NamedTuple):
    start: int
    end: int
    day: int
    """That of the stretch which it is part of."""
    shifts: tuple[Stint, ...]
    """The period's shifts that span it, at their usual times."""


def cut(start: int, end: int, spans: Iterable[Span]) -> Iterator[tuple[int, int]]:
    inside = {at for each in spans for at in (each.start, each.end) if start < at < end}
    return pairwise(sorted({start, end, *inside}))


def pieces(grid: Grid, day: int, start: int, end: int, shifts: list[str]) -> Iterator[Piece]:
    """Those that this period answers for, of a stretch that begins on `day`.

    A moment that only another period's shifts can cover is that period's. So is one that the next
    period can still cover: it is made later, and counts whoever works into it from this one.
    """
    near = [
        grid.usual_stint(each, shift)
        for each in range(day - 1, day + 2)
        for shift in shifts
        if grid.is_usual_on(each, shift)
    ]
    for first, last in cut(start, end, near) if start < end else ():
        spanning = [each for each in near if each.overlap(first, last)]
        own = tuple(each for each in spanning if 0 <= each.day < grid.days)
        to_come = any(each.day >= grid.days and not grid.is_known(each.day) for each in spanning)
        if (own and not to_come) or (not spanning and 0 <= day < grid.days):
            yield Piece(first, last, day, own)


class Headcount(NamedTuple):
    start: int
    end: int
    present: list[Stint]


def headcounts(start: int, end: int, stints: Iterable[Stint]) -> Iterator[Headcount]:
    near = [each for each in stints if each.overlap(start, end)]
    for first, last in cut(start, end, near):
        yield Headcount(first, last, [each for each in near if each.overlap(first, last)])
