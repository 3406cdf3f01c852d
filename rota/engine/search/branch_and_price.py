"""Branch and price: the search that finds a cheapest roster, and proves it."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

import numpy as np

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.decomposition import Decomposition
from rota.engine.search.incumbent import SearchThread
from rota.engine.search.master_problem import MasterProblem

WHOLE = 1e-6
DIVE_PATIENCE = 2


@dataclass(order=True, frozen=True)
class Node:
    bound: float
    number: int
    choices: tuple[tuple[int, int, int, bool], ...] = field(compare=False)
    """Each is a person, a day, an option, and whether it is taken or banned."""


class BranchAndPrice:
    def __init__(
        self,
        thread: SearchThread,
        decomposition: Decomposition,
        schedules: Ints,
        offer: Callable[[Ints], object],
        prove: Callable[[float], object] = lambda _: None,
    ) -> None:
        self.thread, self.decomposition, self.offer, self.prove = (
            thread,
            decomposition,
            offer,
            prove,
        )
        self.master = MasterProblem(thread, decomposition)
        self.master.add(np.arange(len(schedules)), schedules)
        self.open = [Node(-inf, 0, ())]
        self.floor = inf
        """The least bound of the nodes that could be neither pruned nor branched on."""
        self._count = 0
        # How much branching on each day and option has raised the programme's value, and how often.
        self._gains = np.zeros((2, *decomposition.allowed.shape[1:]))

    @property
    def bound(self) -> float:
        return min(self.floor, self.thread.cutoff, self.open[0].bound if self.open else inf)

    @property
    def closed(self) -> bool:
        return self._closes(self.bound)

    def _closes(self, bound: float) -> bool:
        return self.thread.incumbent.closes(bound, self.thread.cutoff)

    def start(self, until: float = inf, *, dive: bool = True) -> None:
        bound = self.master.optimise(-inf, until=until, prove=self.prove)
        self.open = [Node(bound, 0, ())]
        if dive:
            self._dive(bound, until)

    def _dive(self, bound: float, until: float) -> None:
        """Fix whole schedules, the most used first, with no backtracking."""
        master, allowed = self.master, self.master.allowed.copy()
        options = np.arange(allowed.shape[2])
        while not self._closes(bound) and (fractional := self._fractional(master.shares())).any():
            weights = master.weights * fractional.sum(axis=(1, 2)).astype(bool)[master.owners]
            for column in {int(weights.argmax()), *np.flatnonzero(master.weights > 0.95).tolist()}:
                allowed[master.owners[column]] = master.schedules[column][:, None] == options
            master.allow(allowed)
            bound = master.optimise(bound, until=until, patience=DIVE_PATIENCE)
        self._offer()

    def descend(self, until: float = inf) -> None:
        """From the open node with the least bound, go down until a node closes."""
        node: Node | None = heapq.heappop(self.open)
        before = None
        while node and not self._closes(node.bound):
            if self.thread.clock > until:
                return heapq.heappush(self.open, node)
            self.master.allow(self._allowed(node))
            bound = self.master.optimise(node.bound)
            if before is not None:
                gain = min(self.master.value, self.thread.cutoff) - before
                self._gains[:, node.choices[-1][1], node.choices[-1][2]] += max(0, gain), 1
            before = self.master.value
            node = None if self._closes(bound) else self._branch(node, bound)
        self.prove(self.bound)
        return None

    def _branch(self, node: Node, bound: float) -> Node | None:
        shares = self.master.shares()
        if not (fractional := self._fractional(shares)).any():
            self._offer()
            if not self._closes(bound):
                self.floor = min(self.floor, bound)
            return None
        gained, tried = self._gains
        promise = (gained + gained.sum() / max(1, tried.sum()) + 1e-3) / (tried + 1)
        promise[:, 0] *= 2
        scores = fractional * shares * (1 - shares) * promise
        person, day, option = map(int, np.unravel_index(scores.argmax(), scores.shape))
        taken = bool(shares[person, day, option] >= 0.5)
        self._count -= 1
        near, far = ((*node.choices, (person, day, option, way)) for way in (taken, not taken))
        heapq.heappush(self.open, Node(bound, self._count, far))
        return Node(bound, self._count, near)

    def _fractional(self, shares: Floats) -> Flags:
        undecided = self.master.allowed.sum(axis=2, keepdims=True) > 1
        return np.asarray((shares > WHOLE) & (shares < 1 - WHOLE) & undecided)

    def _allowed(self, node: Node) -> Flags:
        allowed = self.decomposition.allowed.copy()
        for person, day, option, taken in node.choices:
            if taken:
                allowed[person, day] = False
            allowed[person, day, option] = taken
        return allowed

    def _offer(self) -> None:
        master = self.master
        used = np.flatnonzero(master.weights > WHOLE)
        used = used[np.lexsort((-master.weights[used], master.owners[used]))]
        people, firsts = np.unique(master.owners[used], return_index=True)
        if len(people) == len(self.decomposition.people):
            self.offer(master.schedules[used[firsts]])
