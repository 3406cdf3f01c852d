"""The restricted master problem: a linear programme over the schedules priced so far."""

from collections.abc import Callable
from math import inf

import numpy as np
from highspy import HighsModelStatus

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.decomposition import Decomposition
from rota.engine.search.highs import configure, load
from rota.engine.search.incumbent import SearchThread
from rota.engine.search.matrix import totals

SMOOTHING = 0.7
WIDTH, EACH_TIME = 12, 2
GAIN = 1e-6
PIVOT_WORK, RUN_WORK = 4e-9, 1e-3


class MasterProblem:
    def __init__(self, thread: SearchThread, decomposition: Decomposition) -> None:
        self.thread, self.decomposition, self.links = thread, decomposition, decomposition.links
        people, days, _ = decomposition.allowed.shape
        self.rows = len(self.links.low)
        self.highs = load(self.links.without_cells(), whole=False)
        configure(self.highs, presolve="off", simplex_strategy=0, simplex_scale_strategy=0)
        ones, nothing = np.ones(people), np.zeros(0, dtype=np.int32)
        self.highs.addRows(people, ones, ones, 0, nothing, nothing, np.zeros(0))
        # A costly artificial column for each person keeps the programme feasible under any ban.
        each = np.arange(people, dtype=np.int32)
        dear = ones * decomposition.hard_price * days
        self.highs.addCols(people, dear, 0 * ones, inf * ones, people, each, self.rows + each, ones)
        self.first = self.highs.getNumCol()
        self.owners = np.zeros(0, dtype=np.int64)
        self.schedules = np.zeros((0, days), dtype=np.int64)
        self.weights = np.zeros(0)
        self.allowed = decomposition.allowed
        self.value = inf
        self._centre: Floats | None = None

    def add(self, owners: Ints, schedules: Ints) -> None:
        links, count, height = self.links, len(owners), self.rows + len(self.allowed)
        which, cells = self.decomposition.worked(owners, schedules)
        place, rows, values = links.entries(cells)
        starts = np.arange(count) * height
        codes = np.append(starts[which[place]] + rows, starts + self.rows + owners)
        codes, same = np.unique(codes, return_inverse=True)
        self.highs.addCols(
            count,
            totals(which, links.cost[cells], count)
            + self.decomposition.own_costs(owners, schedules),
            np.zeros(count),
            np.full(count, inf),
            len(codes),
            np.searchsorted(codes, starts).astype(np.int32),
            (codes % height).astype(np.int32),
            totals(same, np.append(values, np.ones(count)), len(codes)),
        )
        self.owners = np.append(self.owners, owners)
        self.schedules = np.vstack([self.schedules, schedules])
        self.weights = np.append(self.weights, np.zeros(count))

    def allow(self, allowed: Flags) -> None:
        self.allowed, count = allowed, len(self.owners)
        columns = self.first + np.arange(count, dtype=np.int32)
        self.highs.changeColsBounds(count, columns, np.zeros(count), np.where(self._fits(), inf, 0))

    def _fits(self) -> Flags:
        days = np.arange(self.allowed.shape[1])
        return np.asarray(self.allowed[self.owners[:, None], days, self.schedules].all(axis=1))

    def shares(self) -> Floats:
        """By person, day and option: how much of it the programme's solution has."""
        used = np.flatnonzero(self.weights > 1e-9)
        _, days, options = self.allowed.shape
        codes = (self.owners[used, None] * days + np.arange(days)) * options + self.schedules[used]
        found = totals(codes.ravel(), np.repeat(self.weights[used], days), self.allowed.size)
        return found.reshape(self.allowed.shape)

    def optimise(
        self,
        bound: float,
        *,
        until: float = inf,
        patience: int = 0,
        prove: Callable[[float], object] = lambda _: None,
    ) -> float:
        """Add schedules until none can raise `bound`, a bound for what is allowed, and return it.

        With `patience`, stop once so many rounds have gained next to nothing.
        """
        thread, incumbent, history, best = self.thread, self.thread.incumbent, [], -inf
        attempts = [(SMOOTHING, False), (0, False)] if bound == -inf else [(0, False)]
        if not patience and not all(each.exact for each in self.decomposition.people):
            attempts.append((0, True))
        while True:
            duals = self._solve()
            history.append(self.value)
            gained = history[-1 - patience] - self.value if 0 < patience < len(history) else inf
            if gained < max(0.2 * incumbent.step, 2e-4 * self.value) or thread.clock > until:
                return bound
            for smoothing, thorough in attempts:
                if incumbent.closes(bound, min(thread.cutoff, self.value)):
                    return bound
                point = duals[: self.rows]
                if smoothing and self._centre is not None:
                    point = smoothing * self._centre + (1 - smoothing) * point
                found, added = self._price(point if smoothing else None, duals, thorough)
                if found > best:
                    best, bound, self._centre = found, max(bound, found), point
                    prove(bound)
                if added:
                    break
            else:
                return bound

    def _solve(self) -> Floats:
        highs = self.highs
        for _ in range(2):
            configure(highs, time_limit=highs.getRunTime() + max(0.0, self.thread.seconds_left))
            highs.run()
            pivots = max(0, highs.getInfo().simplex_iteration_count)
            self.thread.spend(RUN_WORK + PIVOT_WORK * (pivots + 10) * highs.getNumNz())
            if highs.getModelStatus() == HighsModelStatus.kOptimal:
                break
            highs.clearSolver()
        else:
            raise Unsolved
        solution, self.value = highs.getSolution(), highs.getObjectiveValue()
        self.weights = np.array(solution.col_value[self.first :])
        duals = np.array(solution.row_dual)
        if len(self.owners) > 2 * len(duals) + 300:
            self._forget(np.array(solution.col_dual[self.first :]), len(duals) + 150)
        return duals

    def _forget(self, reduced: Floats, keep: int) -> None:
        """Drop the schedules that are furthest from being used."""
        distance = np.abs(reduced)
        gone = distance > max(GAIN, np.partition(distance, keep)[keep])
        self.highs.deleteCols(int(gone.sum()), (self.first + np.flatnonzero(gone)).astype(np.int32))
        self.owners, self.schedules = self.owners[~gone], self.schedules[~gone]
        self.weights = self.weights[~gone]

    def _price(self, point: Floats | None, duals: Floats, thorough: bool) -> tuple[float, int]:
        """The bound at `point`, or else at `duals`, and how many schedules found there help."""
        real, bound = self.decomposition.relaxed(duals[: self.rows], self.allowed)
        costs, bound = (
            (real, bound) if point is None else self.decomposition.relaxed(point, self.allowed)
        )
        days, limits = np.arange(costs.shape[1]), duals[self.rows :]
        fixed = (self.allowed.sum(axis=2) == 1).all(axis=1)
        fixed &= totals(self.owners, self.weights, len(fixed)) > 0.5
        bound += costs[fixed].min(axis=2).sum()
        only = self.allowed[fixed].argmax(axis=2)
        bound += self.decomposition.own_costs(np.flatnonzero(fixed), only).sum()
        owners, schedules = [], []
        for person in np.flatnonzero(~fixed).tolist():
            limit = limits[person] if point is None else inf
            own = self.decomposition.people[person]
            priced = (own.thoroughly if thorough else own.cheapest)(costs[person], WIDTH, limit)
            self.thread.spend(priced.work)
            bound += priced.bound
            if len(found := priced.schedules[:EACH_TIME]):
                paid = real[person, days, found].sum(axis=1) + priced.own[:EACH_TIME]
                found = found[paid < limits[person] - GAIN]
                owners += [person] * len(found)
                schedules.append(found)
        if owners:
            self.add(np.array(owners), np.vstack(schedules))
        return bound, len(owners)


class Unsolved(Exception):
    """HiGHS met numerical trouble in the master, even from a cold start."""
