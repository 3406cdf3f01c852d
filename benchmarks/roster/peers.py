"""The solvers that Handrail is measured against.

Both get the whole problem in the start/stop formulation with merged successions, the best of the
plain ones, and with cliques for split shifts. CP-SAT gets each row as the clause or
at-most-one that it is, where it is one.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import gcd, inf

import numpy as np
from ortools.sat.python import cp_model

from rota.engine.entities import Roster
from rota.engine.grid import Flags
from rota.engine.problem import Problem
from rota.engine.results import Status
from rota.engine.search.formulation import Formulation
from rota.engine.search.highs import solve_mip
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import Matrix

CORES = 2
WORKERS = 8
"""CP-SAT needs so many for its whole portfolio, and does better with them even on two cores."""
STATUSES: dict[object, Status] = {cp_model.OPTIMAL: "optimal", cp_model.INFEASIBLE: "infeasible"}


@dataclass
class Answer:
    status: Status
    roster: Roster | None
    bound: float | None
    first: float | None
    """When the first valid roster was found, by `time.monotonic`."""


def highs(problem: Problem, seconds: float) -> Answer:
    ends, instance, finds = time.monotonic() + seconds, Instance(problem), []
    matrix = Formulation(instance).matrix()
    outcome = solve_mip(
        matrix,
        ends - time.monotonic(),
        should_continue=lambda *_: True,
        found=lambda _: finds.append(time.monotonic()),
        threads=CORES,
    )
    roster = None if outcome.chosen is None else instance.grid.roster(outcome.chosen)
    bound = outcome.bound if abs(outcome.bound) < inf else None
    return Answer(outcome.status, roster, bound, min(finds, default=None))


class _First(cp_model.CpSolverSolutionCallback):
    at: float | None = None

    def on_solution_callback(self) -> None:
        self.at = self.at or time.monotonic()


def cp_sat(problem: Problem, seconds: float, workers: int = WORKERS) -> Answer:
    ends, instance = time.monotonic() + seconds, Instance(problem)
    model, first = SatModel(Formulation(instance).matrix(), instance.step), _First()
    solver = sat_solver(ends - time.monotonic(), workers)
    status = solver.solve(model.model, first)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer(STATUSES.get(status, "timeout"), None, None, None)
    roster = instance.grid.roster(model.chosen(solver))
    bound = solver.best_objective_bound * (instance.step or 1) + model.matrix.offset
    return Answer(STATUSES.get(status, "timeout"), roster, bound, first.at)


def sat_solver(seconds: float, workers: int = WORKERS) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = max(0.0, seconds)
    solver.parameters.num_workers = workers
    if workers == CORES:
        solver.parameters.subsolvers.append("max_lp")
    return solver


class SatModel:
    """For a matrix whose entries are whole numbers, and whose costs are multiples of `step`.

    With a step of 0, CP-SAT scales the costs itself.
    """

    def __init__(
        self,
        matrix: Matrix,
        step: float,
        model: cp_model.CpModel | None = None,
        cells: Sequence[cp_model.IntVar] = (),
        switch: cp_model.IntVar | None = None,
    ) -> None:
        """It can add to a `model` that has its `cells` already, as rules that `switch` enables."""
        self.matrix, self.model = matrix, model or cp_model.CpModel()
        uppers = matrix.upper[len(cells) :].astype(int).tolist()
        self.columns = [*cells, *(self.model.new_int_var(0, upper, "") for upper in uppers)]
        self._costs = [(self.columns[at], matrix.cost[at]) for at in np.flatnonzero(matrix.cost)]
        starts = np.searchsorted(matrix.row, np.arange(len(matrix.low) + 1)).tolist()
        for row in range(len(matrix.low)):
            switched = switch is not None and matrix.liftable[row]
            constraint = self._row(row, *starts[row : row + 2], plain=switched)
            if switched:
                constraint.only_enforce_if(switch)
        if self._costs:
            columns, costs = zip(*self._costs, strict=True)
            weights = [round(cost / step) if step else float(cost) for cost in costs]
            self.model.minimize(cp_model.LinearExpr.weighted_sum(columns, weights))

    def _row(self, row: int, start: int, stop: int, plain: bool) -> cp_model.Constraint:
        matrix = self.matrix
        places, values = matrix.column[start:stop], matrix.value[start:stop]
        low, high, under, over = (side[row] for side in matrix.sides)
        columns = [self.columns[at] for at in places.tolist()]
        flags = (values == 1).all() and (matrix.upper[places] <= 1).all()
        if under == over == inf and flags and not plain:
            if low <= 0 and high == 1:
                return self.model.add_at_most_one(columns)
            if low == 1 and high == inf:
                return self.model.add_bool_or(columns)
        # A row in minutes is priced by the minute, which need not be a whole number of steps.
        unit = gcd(*(int(each) for each in (*values, low, high) if abs(each) < inf)) or 1
        values, low, high = values / unit, low / unit, high / unit
        factors, reach = values.astype(int).tolist(), int(np.abs(values) @ matrix.upper[places])
        for price, limit, sign in ((under, low, 1), (over, high, -1)):
            if price < inf and abs(limit) < inf:
                most = int(sign * limit + reach * (sign < 0 or (values < 0).any()))
                columns.append(self.model.new_int_var(0, max(0, most), ""))
                factors.append(sign)
                self._costs.append((columns[-1], price * unit))
        total = cp_model.LinearExpr.weighted_sum(columns, factors)
        limits = int(max(low, -(2**40))), int(min(high, 2**40))
        return self.model.add_linear_constraint(total, *limits)

    def chosen(self, solver: cp_model.CpSolver) -> Flags:
        return np.array(list(solver.response_proto.solution)[: self.matrix.cells]) > 0


PEERS = {"highs": highs, "cp-sat": cp_sat, "cp-sat-2": partial(cp_sat, workers=CORES)}
