"""Loosening hard terms by just as much as the shifts already worked break them.

Those shifts are fact, so they cannot make the rest of a period infeasible. They still count:
someone who is over a limit gets nothing more. Each rule's `check` makes the same allowance.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from rota.engine.grid import Grid
from rota.engine.terms import (
    HARD,
    Apart,
    Charge,
    Combination,
    LongestRun,
    OneADay,
    ShortestRun,
    Sum,
    Term,
    Touched,
)


class Past:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        begun = np.array([(slot.day, slot.shift) in grid.begun for slot in grid.slots], dtype=bool)
        self.begun = np.tile(begun, len(grid.people))
        """By cell."""
        self.worked = grid.flags(grid.worked_roster).reshape(len(grid.people), len(grid.slots))
        """By person and slot."""

    def excused(self, terms: Iterable[Term]) -> Iterator[Term]:
        for term in terms:
            yield from self._loosened(term) if self.grid.begun and term.price == HARD else [term]

    def _loosened(self, term: Term) -> Iterator[Term]:
        match term:
            case Charge():
                yield Charge(term.cells[~self.begun[term.cells]], HARD)
            case Sum():
                yield from self._sum(term)
            case Apart() if (both := self.worked[term.person][term.pairs].all(axis=1)).any():
                yield replace(term, pairs=term.pairs[~both])
            case OneADay():
                yield from self._one_a_day(term)
            case Touched():
                touched = sum(bool(self.worked[term.person][each].any()) for each in term.groups)
                yield replace(term, most=max(term.most, touched))
            case Combination() if self._has_happened(term):
                pass
            case LongestRun() | ShortestRun():
                yield from self._run(term)
            case _:
                yield term

    def _sum(self, term: Sum) -> Iterator[Sum]:
        if not len(term.cells) or not self.begun[term.cells].all():
            worked = self.worked.ravel()[term.cells]
            done = worked.sum() if term.factors is None else term.factors @ worked
            yield replace(term, high=max(term.high, float(done)))

    def _one_a_day(self, term: OneADay) -> Iterator[Term]:
        _, days, width = self.grid.shape
        if self.worked[term.person].reshape(days, width).sum(axis=1).max() <= 1:
            yield term
            return
        for slots in np.arange(days * width).reshape(days, width):
            yield from self._sum(Sum(term.person * days * width + slots, HARD, high=1))

    def _has_happened(self, term: Combination) -> bool:
        worked = self.worked[term.person]
        stayed_free = (self.begun[term.free] & ~worked[term.free]).all()
        return bool(stayed_free) and all(worked[group].any() for group in term.worked)

    def _run(self, term: LongestRun | ShortestRun) -> Iterator[Term]:
        grid = self.grid
        decided = grid.decided_days(grid.people[term.person].id, term.shifts)
        if decided == grid.days:
            return
        own = self.worked[term.person]
        worked = [own[grid.slots_of([day], term.shifts)].any() for day in range(decided)]
        days = [*grid.past_days(term.person, term.shifts), *worked]
        runs = [(working, len(list(run))) for working, run in groupby(days)]
        # A term is left as it is if it can be, since its rows are then tighter.
        match term:
            case LongestRun() if any(w == term.working and n > term.days for w, n in runs):
                yield replace(term, since=max(term.since, decided))
            case ShortestRun() if any(w == term.working and n < term.days for w, n in runs[1:-1]):
                yield replace(term, since=max(term.since, decided))
            case _:
                yield term
