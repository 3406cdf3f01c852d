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
from rota.engine.search.pricing_kernel import Automaton, Counters
from rota.engine.search.pricing_layout import Layout, LayoutBuilder

WIDENINGS = (1, 1, 1, 1, 1, 2, 4, 8, 100)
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
        table = table if near is None else self._layout.near(near)
        if table.least[0, self.start] > table.most[0, self.start]:
            return _nothing(len(costs), inf, CALL_WORK)
        if len(getattr(_scratch, "values", ())) < entries:
            _scratch.values = np.empty(2 * entries)
        values, (full, constant) = _scratch.values, pricing_kernel.priced(loose, costs)
        work = CALL_WORK + TABLE_WORK * pricing_kernel.fill(self.automaton, table, full, values)
        bound, exact = float(values[table.base[0, self.start]]) + constant, self.exact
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

    def within(self, days: range, schedule: Ints) -> "Pricer":
        """For some days, when the others stay as in `schedule`, which must be allowed.

        The last of the days stays too unless it ends the period, as the next depends on it.
        """
        layers, after, charges, worked, _ = self.automaton
        start, paid = self.start, 0.0
        for layer, option in zip(layers[: days.start], schedule, strict=False):
            start, paid = after[layer, start, option], paid + charges[layer, start, option]
        ends = self.ends + paid
        for day in range(len(schedule) - 1, days.stop - 1, -1):
            move = layers[day], slice(None), schedule[day]
            ends = charges[move] + ends[after[move]]
        allowed = self.allowed[days.start : days.stop].copy()
        if days.stop < len(schedule):
            allowed[-1] = np.arange(allowed.shape[1]) == schedule[days.stop - 1]
        gains, low, high, under, over = self.counters
        before = np.minimum(1, np.append(worked[layers[0], self.start], schedule[:-1]))
        gained = gains[np.arange(len(schedule)), schedule, before]
        outside = gained.sum(axis=0) - gained[days.start : days.stop].sum(axis=0)
        # The other days pay for a soft limit that they pass by themselves.
        passed = np.flatnonzero(outside > high)
        ends += over[passed] @ (outside - high)[passed]
        limits = low - outside, np.maximum(0, high - outside)
        counters = Counters(gains[days.start : days.stop], *limits, under, over)
        part = self.automaton._replace(layer=layers[days.start : days.stop])
        return Pricer(part, int(start), ends, allowed, counters, self.scale)

    @cached_property
    def _layout(self) -> Layout:
        given = self.automaton, self.start, self.ends, self.allowed, self.counters
        return LayoutBuilder(*given).layout(self.scale)


def _nothing(days: int, bound: float, work: float) -> Priced:
    return Priced(np.zeros((0, days), dtype=np.int64), np.zeros(0), np.zeros(0), bound, work)
