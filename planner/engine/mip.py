"""An integer program with data in whole numbers or quarters, and the one place that calls HiGHS."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from planner.engine.credits import step_of

if TYPE_CHECKING:  # Web processes never solve, and so never load it.
    import highspy

Terms: TypeAlias = list[tuple[int, float]]
"""A sum, as (variable, coefficient) pairs."""

CANCEL_POLL_SECONDS = 0.1
OPTIONS: dict[str, bool | float | str] = {
    "output_flag": False,
    # More threads would hang any process forked afterwards.
    "threads": 1,
    "mip_rel_gap": 0.0,
    # To find any solution of a model this small, both of these cost more than the solve.
    "presolve": "off",
    "mip_heuristic_run_feasibility_jump": False,
}


class OutOfTime(Exception):
    """The question was not settled: time ran out, or it was cancelled."""


@dataclass
class Clock:
    deadline: float
    cancelled: Callable[[], bool] | None = None
    _next_poll: float = field(default=float("-inf"), init=False)

    def left(self) -> float:
        now = monotonic()
        # Asking may cost the caller a query, so it is not done at every step.
        if self.cancelled and self._next_poll <= now < self.deadline:
            self._next_poll = now + CANCEL_POLL_SECONDS
            if self.cancelled():
                self.deadline = now
        return self.deadline - now

    def part(self, seconds: float) -> "Clock":
        """A clock that stops sooner."""
        return Clock(min(self.deadline, monotonic() + seconds), lambda: self.left() <= 0)

    def require(self) -> float:
        if (left := self.left()) <= 0:
            raise OutOfTime
        return left


@dataclass(frozen=True)
class Solution:
    values: list[int]
    cost: float
    bound: float
    """It is proved that no solution costs less."""


class Program:
    def __init__(self) -> None:
        self._upper: list[float] = []
        self._floors: list[float] = []
        self._starts = [0]
        self._columns: list[int] = []
        self._values: list[float] = []

    def variable(self, upper: float = 1) -> int:
        self._upper.append(int(upper))
        return len(self._upper) - 1

    def upper(self, variable: int) -> int:
        return int(self._upper[variable])

    def at_least(self, terms: Iterable[tuple[int, float]], floor: float) -> None:
        row: dict[int, float] = {}
        for variable, coefficient in terms:
            row[variable] = row.get(variable, 0) + coefficient
        self._columns += row
        self._values += row.values()
        self._starts.append(len(self._columns))
        self._floors.append(floor)

    def at_most(self, terms: Iterable[tuple[int, float]], ceiling: float) -> None:
        self.at_least(((variable, -value) for variable, value in terms), -ceiling)

    def solve(self, clock: Clock) -> list[int] | None:
        """Any solution, or None if it is proved that there is none."""
        found = self.minimise([], clock)
        return found.values if found else None

    def minimise(
        self, cost: Terms, clock: Clock, start: Sequence[int] = (), *, presolve: bool = True
    ) -> Solution | None:
        """The cheapest solution found in time, or None if it is proved that there is none."""
        import highspy

        if not self._upper:
            return Solution([], 0, 0) if all(floor <= 0 for floor in self._floors) else None
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in OPTIONS.items():
            highs.setOptionValue(option, value)
        if cost and presolve:
            highs.setOptionValue("presolve", "on")
        highs.setOptionValue("time_limit", clock.require())
        highs.passModel(self._model(cost))
        if start:
            hint = highspy.HighsSolution()
            hint.col_value = list(map(float, start))
            highs.setSolution(hint)
        highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(clock.left() <= 0))
        highs.run()
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return None
        info = highs.getInfo()
        if info.primal_solution_status != highspy.kSolutionStatusFeasible:
            raise OutOfTime
        values = [round(value) for value in highs.getSolution().col_value]
        total = sum(values[variable] * weight for variable, weight in cost)
        if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            return Solution(values, total, total)
        floor = sum(self._upper[variable] * min(weight, 0) for variable, weight in cost)
        step = step_of(weight for _, weight in cost)
        return Solution(values, total, step * ceil(max(floor, info.mip_dual_bound) / step - 1e-6))

    def _model(self, cost: Terms) -> "highspy.HighsLp":
        import highspy

        costs = [0.0] * len(self._upper)
        for variable, weight in cost:
            costs[variable] += weight
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(self._upper), len(self._floors)
        model.col_cost_ = costs
        model.col_lower_, model.col_upper_ = [0.0] * len(self._upper), self._upper
        model.row_lower_, model.row_upper_ = self._floors, [highspy.kHighsInf] * len(self._floors)
        model.integrality_ = [highspy.HighsVarType.kInteger] * len(self._upper)
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_, matrix.index_, matrix.value_ = self._starts, self._columns, self._values
        return model
