"""The pricing problem: the cheapest schedules that one person's own hard rules allow."""

import threading
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search import pricing_kernel
from rota.engine.search.pricing_kernel import FAR, Automaton, Loose, Table

TABLE_ENTRIES = 60_000
"""Counters after the first are tabled while the table stays within this."""
MAIN_ENTRIES = 12_000_000
WIDENINGS = (1, 1, 1, 1, 1, 2, 4, 8, 100)
FINEST = 3e-4
"""The least move of a multiplier, as a share of the largest cost."""
TABLE_WORK, BEAM_WORK, CALL_WORK = 4e-10, 5e-9, 7e-5

_scratch = threading.local()


class Counters(NamedTuple):
    gains: NDArray[np.int16]
    """By day, option, whether the day before was worked, and counter."""
    low: Ints
    high: Ints


class Priced(NamedTuple):
    schedules: Ints
    """The cheapest first."""
    costs: Floats
    bound: float
    """No schedule costs less."""
    work: float


class _Layout(NamedTuple):
    table: Table
    loose: Loose
    entries: int


@dataclass(eq=False)
class Pricer:
    """Each call updates its Lagrange multipliers, so every thread needs its own copy."""

    automaton: Automaton
    start: int
    ends: Flags
    allowed: Flags
    """By day and option."""
    counters: Counters
    scale: float
    """About the largest cost of an option."""

    def cheapest(self, costs: Floats, width: int, limit: float = inf) -> Priced:
        """Some schedules that cost less than `limit`. `costs` is infinite where not `allowed`."""
        table, loose, entries = self._layout
        if table.least[0, self.start] > table.most[0, self.start]:
            return _nothing(len(costs), inf, CALL_WORK)
        if len(getattr(_scratch, "values", ())) < entries:
            _scratch.values = np.empty(2 * entries)
        values, (full, constant) = _scratch.values, pricing_kernel.priced(loose, costs)
        work = CALL_WORK + TABLE_WORK * pricing_kernel.fill(self.automaton, table, full, values)
        bound = float(values[table.base[0, self.start]]) + constant
        if bound >= limit - 1e-9 and self.exact:
            return _nothing(len(costs), bound, work)
        as_priced = loose._replace(multipliers=loose.multipliers.copy())
        given = self.automaton, table, as_priced, full, values, self.start
        found, cut, steps = pricing_kernel.beam(*given, inf, 0)
        worked = min(1, int(self.automaton.sort[self.start]))
        if len(found) and not pricing_kernel.adjust(loose, found[0], worked, self.scale * FINEST):
            found, cut, steps = pricing_kernel.beam(*given, limit - constant, width)
        totals = costs[np.arange(len(costs)), found].sum(axis=1)
        order = np.argsort(totals, kind="stable")
        bound = max(bound, min([cut + constant, *totals[order[:1]]]))
        order = order[totals[order] < limit]
        return Priced(found[order], totals[order], bound, work + BEAM_WORK * steps)

    def thoroughly(self, costs: Floats, width: int, limit: float = inf) -> Priced:
        """As `cheapest`, but again with better multipliers and a wider beam while a gap is left."""
        best = self.cheapest(costs, width, limit)
        for wider in WIDENINGS:
            cost = min([limit, *best.costs[:1]])
            if best.bound >= cost - 1e-7:
                break
            again = self.cheapest(costs, width * wider, cost)
            best = (again if len(again.costs) else best)._replace(
                bound=max(best.bound, again.bound), work=best.work + again.work
            )
        return best

    @property
    def exact(self) -> bool:
        """Whether the table alone keeps every rule."""
        return not len(self._layout.loose.low)

    def within(self, days: range, schedule: Ints) -> "Pricer":
        """For some days, when the others stay as in `schedule`, which must be allowed.

        The last of the days stays too unless it ends the period, as the next depends on it.
        """
        after, sorts, follows = self.automaton
        start, states = self.start, np.arange(len(sorts))
        for option in schedule[: days.start].tolist():
            start = after[start, option]
        for option in schedule[days.stop :].tolist():
            states = np.where(states < 0, -1, after[states, option])
            if states.max() == states[states >= 0].min():
                break
        allowed = self.allowed[days.start : days.stop].copy()
        if days.stop < len(schedule):
            allowed[-1] = np.arange(allowed.shape[1]) == schedule[days.stop - 1]
        gains, low, high = self.counters
        before = np.minimum(1, np.append(sorts[self.start], schedule[:-1]))
        gained = gains[np.arange(len(schedule)), schedule, before]
        outside = gained.sum(axis=0) - gained[days.start : days.stop].sum(axis=0)
        counters = Counters(gains[days.start : days.stop], low - outside, high - outside)
        part = Automaton(after, sorts, follows[days.start : days.stop])
        return Pricer(part, int(start), states >= 0, allowed, counters, self.scale)

    @cached_property
    def _layout(self) -> _Layout:
        gains, low, high = self.counters
        daily = (gains.max(axis=2) * self.allowed[:, :, None]).max(axis=1).astype(np.int64)
        ahead = np.vstack([np.cumsum(daily[::-1], axis=0)[::-1], np.zeros_like(low)])
        low, high = np.maximum(low, 0), np.minimum(high, ahead[0])
        binding = np.flatnonzero((low > 0) | (high < ahead[0])).tolist()
        spans = len(self.allowed) * len(self.ends) * (high + 1) // 2
        fitting = [each for each in binding if spans[each] <= MAIN_ENTRIES]
        first = max(fitting, key=lambda each: (low[each] > 0, high[each]), default=None)
        main, limits = np.zeros(gains.shape[:3], dtype=np.int64), (0, 0)
        if first is not None:
            main, limits = gains[..., first].astype(np.int64), (low[first], high[first])
            binding.remove(first)
        least, most = self._bands(main, *limits)
        lengths = np.maximum(0, most - least + 1)
        inner, block = np.zeros_like(main), np.zeros(1)
        # Weekends come first: the multipliers do worst on a counter that moves whole runs.
        by_runs = (gains[:, :, 0] != gains[:, :, 1]).any(axis=(0, 1))
        for each in sorted(binding, key=lambda each: (not by_runs[each], high[each])):
            size = high[each] + 1 + daily[:, each].max()
            room = TABLE_ENTRIES * (4 if by_runs[each] else 1)
            if not low[each] and high[each] >= 0 and lengths.sum() * len(block) * size <= room:
                inner += gains[..., each].astype(np.int64) * len(block)
                block = np.add.outer(np.where(np.arange(size) > high[each], inf, 0), block).ravel()
                binding.remove(each)
        base = (np.cumsum(lengths).reshape(lengths.shape) - lengths - least) * len(block)
        alike = _alike(self.automaton.after, main, inner)
        loose = Loose(
            np.ascontiguousarray(gains[..., binding]),
            low[binding],
            high[binding],
            np.ascontiguousarray(ahead[:, binding]),
            multipliers=np.zeros(len(binding)),
            strides=self.scale / 8 / np.maximum(1, daily.max(axis=0)[binding]),
        )
        table = Table(main, inner, block, alike, least, most, base)
        return _Layout(table, loose, int(lengths.sum()) * len(block))

    def _bands(self, main: Ints, low: int, high: int) -> tuple[Ints, Ints]:
        least = np.full((2, len(self.allowed) + 1, len(self.ends)), FAR)
        most = -least
        least[0, 0, self.start] = most[0, 0, self.start] = 0
        if low <= high:
            least[1, -1, self.ends], most[1, -1, self.ends] = low, high
        for side in (0, 1):
            pricing_kernel.reach(
                self.automaton, self.allowed, main, least[side], most[side], not side
            )
        return least.max(axis=0), most.min(axis=0)


def _nothing(days: int, bound: float, work: float) -> Priced:
    return Priced(np.zeros((0, days), dtype=np.int64), np.zeros(0), bound, work)


def _alike(after: Ints, main: Ints, inner: Ints) -> Ints:
    firsts: dict[bytes, int] = {}
    traits = (
        b"".join(each[:, option].tobytes() for each in (after, main, inner))
        for option in range(after.shape[1])
    )
    return np.array([firsts.setdefault(each, option) for option, each in enumerate(traits)])
