"""The Dantzig-Wolfe decomposition: a pricing problem for each person, and the linking rows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor, inf

import numpy as np
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.automata import Runs, automaton, successions
from rota.engine.search.formulation import Formulation
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import Matrix, totals
from rota.engine.search.pricing import Counters, Pricer
from rota.engine.search.pricing_kernel import FAR, Automaton
from rota.engine.terms import (
    HARD,
    Apart,
    LongestRun,
    OneADay,
    ShortestRun,
    Sum,
    Term,
    Touched,
    judges_every_day,
)

MAX_COUNTERS = 64
MAX_RUN = 14
"""Longer limits on runs would make the automaton large, and are left to the linking rows."""


@dataclass(eq=False)
class Decomposition:
    people: list[Pricer]
    links: Matrix
    """Its cells are those of `people`, on their days. Its hard rows cost `hard_price` to break."""
    hard_price: float

    @cached_property
    def allowed(self) -> Flags:
        """By person, day and option."""
        return np.stack([each.allowed for each in self.people])

    def worked(self, people: Ints, schedules: Ints) -> tuple[Ints, Ints]:
        """For each shift of these schedules: which of them it is in, and its cell."""
        _, days, options = self.allowed.shape
        which, day = np.nonzero(schedules)
        return which, (people[which] * days + day) * (options - 1) + schedules[which, day] - 1

    def chosen(self, schedules: Ints) -> Flags:
        return np.ravel(schedules[:, :, None] == np.arange(1, self.allowed.shape[2]))

    def schedules(self, worked: Ints) -> Ints:
        people, days, options = self.allowed.shape
        found = np.zeros(people * days, dtype=np.int64)
        found[worked // (options - 1)] = worked % (options - 1) + 1
        return found.reshape(people, days)

    def by_option(self, costs: Floats, allowed: Flags) -> Floats:
        """The costs of cells, as those of options."""
        found = np.zeros(allowed.shape)
        found[..., 1:] = costs.reshape(found[..., 1:].shape)
        found[~allowed] = inf
        return found

    def relaxed(self, duals: Floats, allowed: Flags) -> tuple[Floats, float]:
        """Each option's cost when the rows are priced and not kept, and the constant that is left.

        With everyone's cheapest schedule added, that is a bound, whatever the duals are.
        """
        links = self.links
        least = np.where(links.high < inf, -links.over, 0)
        duals = np.clip(duals, least, np.where(links.low > -inf, links.under, 0))
        costs = links.cost - totals(links.column, duals[links.row] * links.value, len(links.cost))
        limits = np.where(duals > 0, links.low, np.where(duals < 0, links.high, 0))
        others = np.minimum(costs * links.lower, costs * links.upper)[links.cells :]
        rest = links.offset + (duals * limits).sum() + others.sum()
        return self.by_option(costs[: links.cells], allowed), float(rest)

    def copy(self) -> "Decomposition":
        return replace(self, people=[replace(each) for each in self.people])

    def part(self, people: Ints, days: range, schedules: Ints) -> "Decomposition":
        """What is left to choose when all else stays as in `schedules`."""
        _, all_days, options = self.allowed.shape
        firsts = (people * all_days + days.start) * (options - 1)
        free = np.add.outer(firsts, np.arange(len(days) * (options - 1))).ravel()
        others = schedules.copy()
        others[people, days.start : days.stop] = 0
        _, worked = self.worked(np.arange(len(others)), others)
        parts = [self.people[each].within(days, schedules[each]) for each in people]
        return Decomposition(parts, self.links.part(free, worked), self.hard_price)


def decompose(instance: Instance) -> Decomposition:
    """Nobody may be able to work two shifts in a day."""
    return _Decomposer(instance).result()


class _Decomposer:
    def __init__(self, instance: Instance) -> None:
        self.instance, self.grid = instance, instance.grid
        people, self.days, self.width = self.grid.shape
        self.costs = np.zeros((people, self.days, self.width + 1))
        self.runs = [Runs()] * people
        self.counters: dict[int, list[tuple[NDArray[np.int16], int, int]]] = defaultdict(list)

    def result(self) -> Decomposition:
        left = [(owners, term) for owners, term in self.instance.terms if not self._take(term)]
        for person, clashes in enumerate(self.instance.clashes):
            if len(far := clashes.far_pairs):
                left.append((clashes.owners, Apart(person, far, HARD)))
        rows = Formulation(self.instance, left)
        allowed = self.costs < inf
        allowed[:, :, 1:] &= rows.upper.reshape(self.grid.shape) > 0
        self.costs[~allowed] = 0
        rows.cost += (self.costs[:, :, 1:] - self.costs[:, :, :1]).ravel()
        rows.offset += self.costs[:, :, 0].sum()
        scale, price = self.instance.scale, self.instance.hard_price
        people = [
            Pricer(each, 0, np.ones(len(each.sort), bool), allowed[at], self._stack(at), scale)
            for at, each in enumerate(self._automata())
        ]
        return Decomposition(people, rows.matrix().elastic(price), price)

    def _automata(self) -> list[Automaton]:
        clashes = self.instance.clashes
        bans = {each: successions(each) for each in set(clashes)}
        return [
            automaton(runs, self.grid.past_days(person), *bans[clashes[person]])
            for person, runs in enumerate(self.runs)
        ]

    def _stack(self, person: int) -> Counters:
        own = self.counters.pop(person, [])
        gains = np.zeros((self.days, self.width + 1, 2, len(own)), dtype=np.int16)
        for at, each in enumerate(own):
            gains[..., at] = each[0]
        low, high = np.array([each[1:] for each in own], dtype=np.int64).reshape(-1, 2).T
        return Counters(gains, low, high)

    def _take(self, term: Term) -> bool:
        """Build a term into one person's schedules, if it can be."""
        if isinstance(term, Sum):
            return self._take_sum(term)
        if term.price < HARD:
            return False
        if isinstance(term, LongestRun | ShortestRun):
            if term.days > MAX_RUN or not judges_every_day(term):
                return False
            if term.shifts or (isinstance(term, LongestRun) and not term.working):
                return False
            runs = self.runs[term.person]
            if isinstance(term, LongestRun):
                runs = runs._replace(longest=min(term.days, runs.longest or term.days))
            elif term.working:
                runs = runs._replace(shortest=max(term.days, runs.shortest))
            else:
                runs = runs._replace(shortest_rest=max(term.days, runs.shortest_rest))
            self.runs[term.person] = runs
            return True
        if isinstance(term, Touched):
            return self._take_touched(term)
        return isinstance(term, Apart | OneADay)

    def _take_sum(self, term: Sum) -> bool:
        if not len(term.cells) or term.once:
            return False
        first, last = int(term.cells[0]) // self.width, int(term.cells[-1]) // self.width
        if (person := first // self.days) != last // self.days:
            return False
        factors = np.ones(len(term.cells)) if term.factors is None else term.factors
        days, options = term.cells // self.width % self.days, term.cells % self.width + 1
        if first == last:
            sums = np.zeros(self.width + 1)
            sums[options] = factors
            costs = self.costs[person, days[0]]
            costs[sums < term.low] += term.price * (term.low - sums[sums < term.low])
            costs[sums > term.high] += (term.over or term.price) * (sums - term.high)[
                sums > term.high
            ]
            return True
        if term.price < HARD or factors.min() <= 0 or len(self.counters[person]) >= MAX_COUNTERS:
            return False
        if term.high == 0 >= term.low:
            self.costs[person, days, options] = inf
            return True
        unit = int(np.gcd.reduce(factors.astype(np.int64)))
        gains = np.zeros((self.days, self.width + 1, 1), dtype=np.int16)
        gains[days, options, 0] = factors // unit
        low, high = ceil(max(0, term.low) / unit), floor(min(FAR, term.high) / unit)
        self.counters[person].append((gains, low, high))
        return True

    def _take_touched(self, term: Touched) -> bool:
        """It can be counted if each group is a whole day, or two running."""
        gains = np.zeros((self.days, self.width + 1, 2), dtype=np.int16)
        for group in term.groups:
            count, odd = divmod(len(group), self.width)
            if odd or count not in (1, 2) or group[0] % self.width or np.ptp(group) >= len(group):
                return False
            gains[group[0] // self.width, 1:] += 1
            if count == 2:
                gains[group[-1] // self.width, 1:, 0] += 1
        self.counters[term.person].append((gains, 0, term.most))
        return True
