"""The pricing problem: one person's cheapest schedules, under their own hard and soft rules."""

import threading
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search import pricing_kernel
from rota.engine.search.beam_kernel import beam
from rota.engine.search.corridor import Corridor
from rota.engine.search.pricing_kernel import Automaton, Counters
from rota.engine.search.pricing_layout import Layout, LayoutBuilder

WIDENINGS = (1, 1, 1, 1, 1, 2, 4, 8, 100)
WIDE_ENTRIES = 300_000
FINEST = 3e-4
"""The least move of a multiplier, as a share of the largest cost."""
TABLE_WORK, BEAM_WORK, CALL_WORK = 4e-10, 5e-9, 7e-5

_scratch = threading.local()


class Priced(NamedTuple):
    schedules: Ints
    """The cheapest first."""
    costs: Floats
    own: Floats
    """The part of each cost that the person's own rules charge."""
    bound: float
    """No schedule costs less."""
    work: float


@dataclass(eq=False)
class Pricer:
    """Each call updates its Lagrange multipliers, so every thread needs its own copy."""

    automaton: Automaton
    start: int
    """The first state, or -1 if no schedule keeps the rules."""
    ends: Floats
    """What it costs to end in each state."""
    allowed: Flags
    """By day and option."""
    counters: Counters
    scale: float
    """About the largest cost of an option."""

    def cheapest(
        self, costs: Floats, width: int, limit: float = inf, near: Ints | None = None
    ) -> Priced:
        """Some schedules that cost less than `limit`. `costs` is infinite where not `allowed`.

        It is quicker `near` a schedule, but the bound then holds only for those near it.
        """
        table, loose, entries = self._layout
        if near is not None and entries > WIDE_ENTRIES:
            table, loose, entries = self._corridor.around(near)
        if table.least[0, self.start] > table.most[0, self.start]:
            return _nothing(len(costs), inf, CALL_WORK)
        if len(getattr(_scratch, "values", ())) < entries:
            _scratch.values = np.empty(2 * entries)
        values, (full, constant) = _scratch.values, pricing_kernel.priced(loose, costs)
        work = CALL_WORK + TABLE_WORK * pricing_kernel.fill(self.automaton, table, full, values)
        bound = float(values[table.base[0, self.start] + table.block.start]) + constant
        exact = not len(loose.low)
        if bound >= limit - 1e-9 and exact:
            return _nothing(len(costs), bound, work)
        as_priced = loose if exact else loose._replace(multipliers=loose.multipliers.copy())
        given = self.automaton, table, as_priced, full, values, self.start
        found, cut, steps = beam(*given, inf, 0)
        if exact:
            return Priced(found, np.full(len(found), bound), self.own_costs(found), bound, work)
        worked = self.automaton.worked[self.automaton.layer[0], self.start]
        if len(found) and not pricing_kernel.adjust(loose, found[0], worked, self.scale * FINEST):
            found, cut, steps = beam(*given, limit - constant, width)
        own = self.own_costs(found)
        totals = costs[np.arange(len(costs)), found].sum(axis=1) + own
        order = np.argsort(totals, kind="stable")
        bound = max(bound, min([cut + constant, *totals[order[:1]]]))
        order = order[totals[order] < limit]
        return Priced(found[order], totals[order], own[order], bound, work + BEAM_WORK * steps)

    def own_costs(self, schedules: Ints) -> Floats:
        """Infinite for a schedule that breaks a hard rule, but for those that `allowed` holds."""
        given = self.automaton, self.counters, self.start, self.ends
        return pricing_kernel.own_costs(*given, np.ascontiguousarray(schedules))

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

    def within(self, days: Ints, schedule: Ints) -> "Pricer":
        """For some days, in order, when the others stay as in `schedule`, which must be allowed.

        The day before one that stays does too, as the counters of the next depend on it.
        """
        whole, schedule = self.automaton, np.ascontiguousarray(schedule)
        starts, before = pricing_kernel.walk(whole, schedule, 0, days[0])
        lasts, after = pricing_kernel.walk(whole, schedule, days[-1] + 1, len(schedule))
        counters, passed = self._counters_within(days, schedule)
        ends = before[self.start] + after + self.ends[lasts] + passed
        allowed, edges = self.allowed[days], np.diff(days, append=len(schedule)) > 1
        allowed[edges] = np.arange(allowed.shape[1]) == schedule[days[edges], None]
        part = _bridged(whole, days, schedule)
        return Pricer(part, int(starts[self.start]), ends, allowed, counters, self.scale)

    def _counters_within(self, days: Ints, schedule: Ints) -> tuple[Counters, float]:
        """Also what the other days pay for the soft limits that they pass by themselves."""
        gains, low, high, under, over = self.counters
        worked = self.automaton.worked[self.automaton.layer[0], self.start]
        before = np.minimum(1, np.append(worked, schedule[:-1]))
        gained = gains[np.arange(len(schedule)), schedule, before]
        outside = gained.sum(axis=0) - gained[days].sum(axis=0)
        passed = np.flatnonzero(outside > high)
        counters = Counters(gains[days], low - outside, np.maximum(0, high - outside), under, over)
        return counters, float(over[passed] @ (outside - high)[passed])

    @cached_property
    def _layout(self) -> Layout:
        given = self.automaton, self.start, self.ends, self.allowed, self.counters
        return LayoutBuilder(*given).layout(self.scale)

    @cached_property
    def _corridor(self) -> Corridor:
        return Corridor(self._layout)


def _nothing(days: int, bound: float, work: float) -> Priced:
    return Priced(np.zeros((0, days), dtype=np.int64), np.zeros(0), np.zeros(0), bound, work)


def _bridged(whole: Automaton, days: Ints, schedule: Ints) -> Automaton:
    """The automaton of those days. The move before a gap leads right across it."""
    layers, gaps = whole.layer[days], np.flatnonzero(np.diff(days) > 1)
    if not len(gaps):
        return whole._replace(layer=layers)
    kept = np.append(np.arange(len(whole.after)), layers[gaps])
    after, cost = whole.after[kept], whole.cost[kept]
    for layer, at in enumerate(gaps, len(whole.after)):
        states, costs = pricing_kernel.walk(whole, schedule, days[at], days[at + 1])
        after[layer], cost[layer], layers[at] = states[:, None], costs[:, None], layer
    return Automaton(layers, after, cost, whole.worked[kept], whole.kind)
