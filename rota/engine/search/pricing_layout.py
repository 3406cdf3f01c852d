"""Which of a person's counters are dimensions of the table of costs to go, and its layout."""

from math import inf
from typing import NamedTuple

import numpy as np

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search import pricing_kernel
from rota.engine.search.matrix import penalty
from rota.engine.search.pricing_kernel import FAR, Automaton, Block, Counters, Loose, Table

TABLE_ENTRIES = 60_000
"""Counters after the first are tabled while the table stays within this."""
WEEKEND_ROOM, SOFT_WEEKEND_ROOM = 4, 16
MAIN_ENTRIES = 12_000_000


class Layout(NamedTuple):
    table: Table
    loose: Loose
    entries: int


class LayoutBuilder:
    def __init__(
        self, automaton: Automaton, start: int, ends: Floats, allowed: Flags, counters: Counters
    ) -> None:
        self.automaton, self.start, self.ends, self.allowed = automaton, start, ends, allowed
        self.gains, low, high, self.under, self.over = counters
        self.daily = (self.gains.max(axis=2) * allowed[:, :, None]).max(axis=1).astype(np.int64)
        ahead = np.cumsum(self.daily[::-1], axis=0)[::-1]
        self.ahead = np.vstack([ahead, np.zeros((1, len(low)), dtype=np.int64)])
        self.low, self.high = np.maximum(low, 0), np.minimum(high, self.ahead[0])
        self.binding: list[int] = np.flatnonzero((low > 0) | (high < self.ahead[0])).tolist()
        """The counters that can matter, and have no place yet."""

    def layout(self, scale: float) -> Layout:
        main, limits, final = self._main()
        least, most = self._bands(main, limits)
        lengths = np.maximum(0, most - least + 1)
        block = self._block(int(lengths.sum()))
        base = bases(least, most, block.size)
        alike = _alike(self.automaton, main, block.moves)
        rest = self.binding
        loose = Loose(
            np.ascontiguousarray(self.gains[..., rest]),
            self.low[rest],
            self.high[rest],
            self.under[rest],
            self.over[rest],
            ahead=np.ascontiguousarray(self.ahead[:, rest]),
            multipliers=np.zeros(len(rest)),
            strides=scale / 8 / np.maximum(1, self.daily.max(axis=0)[rest]),
        )
        table = Table(main, block, alike, least, most, base, self.ends, final)
        return Layout(table, loose, int(lengths.sum()) * block.size)

    def _main(self) -> tuple[Ints, Ints, Floats]:
        """Its gains, its least and most before each day, and what each last value costs.

        It also keeps other limits on the same sum, and hard ones on its first days.
        """
        days, hard = len(self.allowed), self.over == inf
        tops = np.where(hard, self.high, self.ahead[0])
        spans = days * len(self.ends) * (tops + 1) // 2
        fitting = [each for each in self.binding if spans[each] <= MAIN_ENTRIES]
        first = max(fitting, key=lambda e: (self.low[e] > 0, self.ahead[0, e]), default=None)
        limits = np.tile([0, FAR], (days + 1, 1))
        if first is None:
            limits[-1] = 0
            return np.zeros(self.gains.shape[:3], dtype=np.int64), limits, np.zeros(1)
        main, values = (
            self.gains[..., first].astype(np.int64),
            np.arange(self.ahead[0, first] + 1.0),
        )
        final, limits[-1, 1] = np.zeros(len(values)), values[-1]
        for each in self.binding.copy():
            stop = int(np.count_nonzero(self.ahead[:, each]))
            gains = self.gains[:stop, ..., each].astype(np.int64)
            ours, theirs = (max(1, int(part.sum())) for part in (main[:stop], gains))
            if (gains * ours != main[:stop] * theirs).any():
                continue
            if hard[each]:
                stop = stop if self.ahead[stop, first] else days
                low, high = limits[stop]
                least, most = (int(side[each]) * ours for side in (self.low, self.high))
                limits[stop] = max(low, -(-least // theirs)), min(high, most // theirs)
            elif not self.ahead[stop, first]:
                final += penalty(values * theirs / ours, *(side[each] for side in self._sides))
            else:
                continue
            self.binding.remove(each)
        return main, limits, final

    @property
    def _sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.low, self.high, self.under, self.over

    def _bands(self, main: Ints, limits: Ints) -> tuple[Ints, Ints]:
        least = np.full((2, len(self.allowed) + 1, len(self.ends)), FAR)
        most = -least
        if self.start >= 0:
            least[0, 0, self.start] = most[0, 0, self.start] = 0
        least[1, -1, self.ends < inf], most[1, -1, self.ends < inf] = limits[-1]
        for side in (0, 1):
            pricing_kernel.reach(
                self.automaton, self.allowed, main, least[side], most[side], not side
            )
        lows, highs = limits.T[:, :, None]
        return np.maximum(least.max(axis=0), lows), np.minimum(most.min(axis=0), highs)

    def _block(self, entries: int) -> Block:
        moves = np.zeros(self.gains.shape[:3], dtype=np.int64)
        kept, cost = np.zeros(1, dtype=np.int64), np.zeros(1)
        # Weekends come first: the multipliers do worst on a counter that moves whole runs.
        by_runs = (self.gains[:, :, 0] != self.gains[:, :, 1]).any(axis=(0, 1))
        for each in sorted(self.binding, key=lambda each: (not by_runs[each], self.high[each])):
            high = int(self.high[each])
            counts = np.arange(high + 1 + self.daily[:, each].max())
            more = WEEKEND_ROOM if self.over[each] == inf else SOFT_WEEKEND_ROOM
            room = TABLE_ENTRIES * (more if by_runs[each] else 1)
            simple = not self.low[each] and self.high[each] == high >= 0
            if simple and entries * len(kept) * len(counts) <= room:
                moves += self.gains[..., each].astype(np.int64) * len(kept)
                excess = np.where(counts > high, self.over[each], 0) * np.maximum(1, counts - high)
                cost = np.add.outer(excess, cost).ravel()
                kept = np.add.outer(np.minimum(counts, high) * len(kept), kept).ravel()
                self.binding.remove(each)
        return Block(len(kept), 0, moves, kept, cost, np.flatnonzero(kept != np.arange(len(kept))))


def bases(least: Ints, most: Ints, width: int) -> Ints:
    lengths = np.maximum(0, most - least + 1)
    return np.asarray((np.cumsum(lengths).reshape(lengths.shape) - lengths - least) * width)


def _alike(automaton: Automaton, main: Ints, inner: Ints) -> Ints:
    firsts: dict[bytes, int] = {}
    traits = (
        b"".join(each[:, option].tobytes() for each in (automaton.kind[None], main, inner))
        for option in range(main.shape[1])
    )
    return np.array([firsts.setdefault(each, option) for option, each in enumerate(traits)])
