"""Column generation by an augmented Lagrangian, for wards on which the simplex is too slow.

Each person has a convex combination of a few schedules. The dive fixes no variable: a growing
discount, `pull`, makes each option cheaper by its weight in that combination, until every person
has one schedule. A person's pull grows only while they are undecided, so those who settle early
can still make way for the others cheaply.
"""

from concurrent.futures import Executor
from copy import copy, deepcopy
from functools import partial

import numpy as np

from rota.engine.grid import Floats, Ints
from rota.engine.search import lagrangian_kernel as kernel
from rota.engine.search.decomposition import Decomposition
from rota.engine.search.incumbent import SearchThread
from rota.engine.search.pricing import Priced

PLACES, WIDTH, EACH_TIME = 24, 12, 2
BATCHES, SWEEPS, STRIDE = 4, 6, 0.15
PENALTY, FIRST_PULL, USUAL_PULL, LAST_PULL = 0.05, 5e-4, 0.02, 5
"""As shares of the largest price. Most people are down to one schedule by the usual pull."""
DECIDED, MAX_LENGTH = 0.99, 3
"""The weight at which a person has one schedule, and a dive's most rounds, as a multiple."""
LAST_FEW = 0.25
"""Once only this share of people is undecided, their pulls grow twice as fast."""
HARD_PENALTY = 8
"""A hard row's penalty is so many times as large, since its price has much further to go."""
PERTURBATION = 2e-3
SWEEP_WORK, TURN_WORK = 1.2e-9, 5e-5


class ColumnGeneration:
    def __init__(
        self,
        thread: SearchThread,
        decomposition: Decomposition,
        schedules: Ints,
        executor: Executor | None = None,
    ) -> None:
        """An executor prices several people at once, which changes no result."""
        self.executor = executor
        self.thread, self.decomposition, links = thread, decomposition, decomposition.links
        people, days, _ = decomposition.allowed.shape
        self.scale = decomposition.people[0].scale
        self.penalty = PENALTY * self.scale
        # One penalty parameter suits all rows only if a shift counts about 1 in each.
        self.sizes = np.ones(len(links.low))
        np.maximum.at(self.sizes, links.row, np.abs(links.value) * (links.column < links.cells))
        self.hard = np.maximum(links.under, links.over) >= decomposition.hard_price
        self.sizes[self.hard] /= HARD_PENALTY**0.5
        state = np.zeros((len(links.low), kernel.PRICE + 1))
        state[:, : kernel.ACTIVITY] = np.column_stack(links.sides)
        state[:, : kernel.UNDER] /= self.sizes[:, None]
        state[:, kernel.UNDER : kernel.ACTIVITY] *= self.sizes[:, None]
        starts, rows, values = links.by_column
        others = np.outer(links.upper[links.cells :], [0, 1])
        self.links = kernel.Links(
            links.cost, starts, rows, values / self.sizes[rows], state, others
        )
        counts = np.diff(starts)[: links.cells].reshape(people, days, -1)
        shape = (people, PLACES, int(counts.max(axis=2).sum(axis=1).max()))
        self.pool = kernel.Pool(
            schedules=np.zeros((people, PLACES, days), dtype=np.int64),
            weights=np.zeros(shape[:2]),
            costs=np.full(shape[:2], np.inf),
            own=np.zeros(shape[:2]),
            lengths=np.zeros(shape[:2], dtype=np.int64),
            rows=np.zeros(shape, dtype=np.uint32),
            values=np.zeros(shape),
        )
        for person, own in enumerate(decomposition.own_costs(np.arange(people), schedules)):
            costs = self._costs(person, 0.0)
            kernel.admit(self.links, self.pool, person, schedules[person], own, costs)

    def relax(self, rounds: int) -> None:
        """Move towards the optimum of the linear relaxation."""
        self.penalty = PENALTY * self.scale * 2 ** self.thread.random.uniform(-1.2, 1.2)
        self.links = self.links._replace(cost=self.decomposition.links.cost)
        for _ in range(rounds):
            self._round(np.zeros(len(self.decomposition.people)))

    def dive(self, rounds: int, *, perturbed: bool = False, loyalty: float = 0) -> Ints:
        """A schedule for everyone, in about so many rounds. Perturbed costs give another one.

        `loyalty` is what a day that differs from the draft costs, as a share of the largest price.
        """
        if self.decomposition.draft is not None:
            cost, changes = self.links.cost.copy(), self.decomposition.changes()
            cost[: len(changes)] += loyalty * self.scale * changes
            self.links = self.links._replace(cost=cost)
        if perturbed:
            noise = self.thread.random.normal(
                0, PERTURBATION * self.thread.random.random(), len(self.links.cost)
            )
            self.links = self.links._replace(cost=self.links.cost + noise * self.scale)
        weights, calm = self.pool.weights, 0
        pulls = np.full(len(weights), FIRST_PULL)
        growth = (USUAL_PULL / FIRST_PULL) ** (1 / rounds)
        for _ in range(MAX_LENGTH * rounds):
            self._round(pulls * self.scale)
            undecided = weights.max(axis=1) < DECIDED
            calm = 0 if undecided.any() or self._hard_breach() > 0.5 else calm + 1
            if calm == 3:
                break
            grown = pulls * (growth**2 if undecided.mean() < LAST_FEW else growth)
            pulls = np.where(undecided, np.minimum(grown, LAST_PULL), pulls)
        return np.array(self.pool.schedules[np.arange(len(weights)), weights.argmax(axis=1)])

    def copy(self) -> "ColumnGeneration":
        """To dive in, while this one goes on towards the linear relaxation."""
        other = copy(self)
        other.pool = deepcopy(self.pool)
        other.links = self.links._replace(
            state=self.links.state.copy(), others=self.links.others.copy()
        )
        return other

    def _hard_breach(self) -> float:
        """By how much the present combination breaks hard rows, in about a shift's worth."""
        low, high, activity = self.links.state[:, [kernel.LOW, kernel.HIGH, kernel.ACTIVITY]].T
        beyond = np.maximum(0, np.maximum(low - activity, activity - high))
        return float(beyond[self.hard].sum() / HARD_PENALTY**0.5)

    def bound(self, *, thorough: bool = True) -> float:
        duals = self.links.state[:, kernel.MULTIPLIER] / self.sizes
        costs, bound = self.decomposition.relaxed(duals, self.decomposition.allowed)
        for own, each in zip(self.decomposition.people, costs, strict=True):
            priced = (own.thoroughly if thorough else own.cheapest)(each, WIDTH)
            self.thread.spend(priced.work)
            bound += priced.bound
        return bound

    def used(self) -> tuple[Ints, Ints]:
        """The owners of the schedules in the pool, and those schedules."""
        owners, places = np.nonzero(self.pool.costs < np.inf)
        return owners, self.pool.schedules[owners, places]

    def _round(self, pulls: Floats) -> None:
        """Price everyone once."""
        order = self.thread.random.permutation(len(self.decomposition.people))
        for batch in np.array_split(order, BATCHES):
            people, price = batch.tolist(), partial(self._price, pulls=pulls)
            found = self.executor.map(price, people) if self.executor else map(price, people)
            for person, (costs, priced) in zip(people, found, strict=True):
                for schedule, own in zip(priced.schedules[:EACH_TIME], priced.own, strict=False):
                    kernel.admit(self.links, self.pool, person, schedule, own, costs)
                self.thread.spend(priced.work + TURN_WORK)
            work = kernel.sweep(self.links, self.pool, self.penalty, STRIDE, SWEEPS)
            self.thread.spend(work * SWEEP_WORK)

    def _price(self, person: int, pulls: Floats) -> tuple[Floats, Priced]:
        """It reads only prices and the person's own pool, which admitting others leaves alone."""
        costs = self._costs(person, pulls[person])
        heaviest = self.pool.schedules[person, self.pool.weights[person].argmax()]
        return costs, self.decomposition.people[person].cheapest(costs, WIDTH, near=heaviest)

    def _costs(self, person: int, pull: float) -> Floats:
        costs = np.where(self.decomposition.allowed[person], 0.0, np.inf)
        kernel.option_costs(self.links, self.pool, person, pull, costs)
        return costs
