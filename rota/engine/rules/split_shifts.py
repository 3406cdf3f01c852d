"""Split shifts: parts of one working day, between which no daily rest is asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rota.engine.grid import Ints, Stint


class WorkingDay(NamedTuple):
    """A day that must leave so many minutes of unbroken rest in its 24 hours."""

    rest: int

    def joins(self, first: Stint, second: Stint) -> bool:
        return first.day == second.day and second.end - first.start <= 24 * 60 - self.rest

    def _rests_between(self, first: Stint, last: Stint) -> bool:
        """Whether the two keep the rule only by the gap between them, which a third can break."""
        return last.start - first.end >= self.rest and not self.joins(first, last)

    def sort_out(self, slots: Sequence[Stint], close: Ints) -> tuple[Ints, list[Ints]]:
        """Of pairs of slots with no rest between, those that stay banned; and banned triples."""
        ordered = [sorted(pair, key=slots.__getitem__) for pair in close.tolist()]
        joined = np.array([self.joins(slots[a], slots[b]) for a, b in ordered], dtype=bool)
        following: dict[int, list[int]] = defaultdict(list)
        for at in np.flatnonzero(joined):
            following[ordered[at][0]].append(ordered[at][1])
        triples = [
            np.sort([first, middle, last])
            for first, middles in following.items()
            for middle in middles
            for last in following.get(middle, ())
            if self._rests_between(slots[first], slots[last])
        ]
        return close[~joined], triples

    def too_long(self, joined: list[tuple[Stint, Stint]]) -> Iterator[tuple[Stint, Stint, Stint]]:
        """Three shifts that are joined two by two, and together leave no rest."""
        for (first, middle), (also, last) in combinations(joined, 2):
            if middle == also and self._rests_between(first, last):
                yield first, middle, last
