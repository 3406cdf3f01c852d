"""A greedy start: each person in turn gets their cheapest schedule, given the others'."""

from math import inf

import numpy as np

from rota.engine.grid import Floats, Ints
from rota.engine.search.decomposition import Decomposition
from rota.engine.search.incumbent import SearchThread, Stopped
from rota.engine.search.matrix import penalty, totals

WIDTH, TRIES = 12, 30
LOYALTY = 0.02
"""What a day that differs from the draft costs, as a share of the largest price."""
CELL_WORK = 1e-7


class Greedy:
    """Rows with columns other than cells, such as those of fairness, are left to later stages."""

    def __init__(self, thread: SearchThread, decomposition: Decomposition) -> None:
        self.thread, self.decomposition, links = thread, decomposition, decomposition.links
        people, days, options = decomposition.allowed.shape
        self.size = days * (options - 1)
        self.schedules = np.zeros((people, days), dtype=np.int64)
        self.activity = np.zeros(len(links.low))
        self.loyalty = LOYALTY * decomposition.people[0].scale * decomposition.changes()
        self.plain = np.ones(len(links.low), dtype=bool)
        self.plain[links.row[links.column >= links.cells]] = False

    def first(self, person: int) -> bool:
        """Give a schedule to someone who has none, and say whether one was found."""
        costs, own = self._costs(person), self.decomposition.people[person]
        for attempt in range(TRIES):
            # Ties make the multipliers swing. Later tries also care less and less about cost.
            noise = self.thread.random.random(costs.shape) * own.scale * 0.002 * (1 + attempt) ** 2
            priced = own.cheapest(costs + noise, WIDTH * (1 + attempt))
            self.thread.spend(priced.work)
            if priced.bound == inf:
                self.thread.incumbent.prove(inf)
                raise Stopped
            if len(priced.schedules):
                self._give(person, priced.schedules[0])
                return True
        return False

    def keep(self, person: int, schedule: Ints) -> bool:
        """Give someone who has none this schedule, if it keeps their own hard rules."""
        own = self.decomposition.people[person]
        allowed = own.allowed[np.arange(len(schedule)), schedule].all()
        if valid := bool(allowed and own.own_costs(schedule[None])[0] < inf):
            self._give(person, schedule)
        return valid

    def again(self, person: int) -> None:
        schedule = self.schedules[person].copy()
        self._give(person, np.zeros_like(schedule))
        costs, own = self._costs(person), self.decomposition.people[person]
        costs += self.thread.random.random(costs.shape) * 1e-5 * own.scale
        now = costs[np.arange(len(schedule)), schedule].sum() + own.own_costs(schedule[None])[0]
        priced = own.cheapest(costs, WIDTH, now)
        self.thread.spend(priced.work)
        self._give(person, priced.schedules[0] if len(priced.schedules) else schedule)

    def _costs(self, person: int) -> Floats:
        links, cells = self.decomposition.links, person * self.size + np.arange(self.size)
        place, rows, values = links.entries(cells)
        plain = self.plain[rows]
        place, rows, values = place[plain], rows[plain], values[plain]
        now, sides = self.activity[rows], [side[rows] for side in links.sides]
        more = penalty(now + values, *sides) - penalty(now, *sides)
        self.thread.spend(2e-4 + CELL_WORK * len(rows))
        costs = links.cost[cells] + totals(place, more, self.size) + self.loyalty[cells]
        return self.decomposition.by_option(costs, self.decomposition.allowed[person])

    def _give(self, person: int, schedule: Ints) -> None:
        for sign, each in ((-1, self.schedules[person]), (1, schedule)):
            _, cells = self.decomposition.worked(np.array([person]), each[None])
            self.activity += sign * self.decomposition.links.activity(cells)
        self.schedules[person] = schedule
