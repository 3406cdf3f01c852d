"""Cliques: sets of one person's slots of which at most one can be worked.

One row for a clique replaces a row for each of its pairs, and is tighter: pairs alone allow half of
every slot. Here a set of slots is the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

import numpy as np

from rota.engine.grid import Ints
from rota.engine.search.instance import Clashes


class Cliques:
    def __init__(self, clashes: Clashes) -> None:
        self.clashes = clashes
        self._covers: dict[tuple[int, ...], list[list[int]]] = {}

    @cached_property
    def of_pairs(self) -> list[Ints]:
        """Cliques that hold every clash, as one array for each size.

        With one shift a day, the clashes within a day are left to the day's own row.
        """
        by_size: dict[int, list[list[int]]] = defaultdict(list)
        for clique in self._across_days() if self.clashes.single else self._greedy():
            by_size[len(clique)].append(clique)
        return [np.array(each, dtype=np.int64) for each in by_size.values()]

    def covering(self, slots: Ints) -> list[list[int]]:
        """Cliques of these slots, with each slot in at least one."""
        if (key := tuple(slots.tolist())) not in self._covers:
            self._covers[key] = list(self._cover(key))
        return self._covers[key]

    def _cover(self, slots: tuple[int, ...]) -> Iterator[list[int]]:
        if self.clashes.single:
            width = self.clashes.grid.width
            yield from (list(day) for _, day in groupby(slots, key=lambda slot: slot // width))
            return
        left = among = _bits(slots)
        while left:
            clique = self._grown(_lowest(left), among, left)
            left &= ~_bits(clique)
            yield clique

    def _across_days(self) -> Iterator[list[int]]:
        clashes, width = self.clashes, self.clashes.grid.width
        banned: dict[tuple[int, int], dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for first, second in clashes.pairs[clashes.gaps > 0].tolist():
            banned[first // width, second // width][first].add(second)
        for after in banned.values():
            for later in sorted({tuple(sorted(each)) for each in after.values()}):
                yield [slot for slot, each in after.items() if each.issuperset(later)] + list(later)

    def _greedy(self) -> Iterator[list[int]]:
        left = list(self._neighbours)
        for slot, neighbours in enumerate(self._neighbours):
            while left[slot]:
                clique = self._grown(slot, neighbours, left[slot])
                outside = ~_bits(clique)
                for each in clique:
                    left[each] &= outside
                yield clique

    def _grown(self, slot: int, among: int, preferred: int) -> list[int]:
        """A clique with this slot, to which no more of `among` can be added."""
        clique = [slot]
        while among := among & self._neighbours[clique[-1]]:
            clique.append(_lowest(among & preferred or among))
        return sorted(clique)

    @cached_property
    def _neighbours(self) -> list[int]:
        """For each slot, those that clash with it."""
        found = [0] * len(self.clashes.grid.slots)
        for first, second in self.clashes.pairs.tolist():
            found[first] |= 1 << second
            found[second] |= 1 << first
        return found


def _bits(slots: Iterable[int]) -> int:
    return sum(1 << slot for slot in set(slots))


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
