"""Loading a matrix into HiGHS, and solving it as a mixed-integer programme."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from highspy import Highs, HighsModelStatus, HighsStatus, MatrixFormat, ObjSense

from rota.engine.grid import Flags
from rota.engine.results import Status
from rota.engine.search.matrix import Matrix
from rota.engine.terms import HARD

IMPOSSIBLE = (HighsModelStatus.kInfeasible, HighsModelStatus.kUnboundedOrInfeasible)
_STOPPED = (HighsModelStatus.kTimeLimit, HighsModelStatus.kInterrupt)


def configure(highs: Highs, **options: Any) -> None:
    for name, value in options.items():
        if highs.setOptionValue(name, value) != HighsStatus.kOk:
            raise ValueError(f"HiGHS refuses the option {name}={value}.")


def load(matrix: Matrix, *, whole: bool) -> Highs:
    """The matrix's columns, then one for each side of a row that can be broken."""
    short = np.flatnonzero((matrix.under < HARD) & (matrix.low > -inf))
    long = np.flatnonzero((matrix.over < HARD) & (matrix.high < inf))
    starts, rows, values = matrix.by_column
    slacks = len(short) + len(long)
    # One column more, since HiGHS calls a model without any solved, whatever its rows ask.
    cost = np.concatenate([matrix.cost, matrix.under[short], matrix.over[long], [0]])
    highs = Highs()  # type: ignore[no-untyped-call]
    configure(highs, output_flag=False, threads=1, mip_rel_gap=0.0, mip_abs_gap=1e-7)
    status = highs.passModel(
        len(cost),
        len(matrix.low),
        len(rows) + slacks,
        int(MatrixFormat.kColwise),
        int(ObjSense.kMinimize),
        matrix.offset,
        cost,
        np.concatenate([matrix.lower, np.zeros(slacks + 1)]),
        np.concatenate([matrix.upper, np.full(slacks, inf), [0]]),
        matrix.low,
        matrix.high,
        np.concatenate([starts, len(rows) + 1 + np.arange(slacks)]).astype(np.int32),
        np.concatenate([rows, short, long]).astype(np.int32),
        np.concatenate([values, np.ones(len(short)), -np.ones(len(long))]),
        np.concatenate([matrix.whole, np.zeros(slacks), [1]]).astype(np.int32) * whole,
    )
    if status == HighsStatus.kError:
        raise RuntimeError("HiGHS refuses the model.")
    return highs


@dataclass(frozen=True)
class Outcome:
    status: Status
    chosen: Flags | None = None
    bound: float = -inf


def solve_mip(
    matrix: Matrix,
    seconds: float,
    *,
    should_continue: Callable[[float, int], bool],
    found: Callable[[Flags], None] | None = None,
    start: Flags | None = None,
    **options: Any,
) -> Outcome:
    """`should_continue` gets the bound and the node count, at the same points in every run."""
    highs = load(matrix, whole=True)
    configure(highs, time_limit=max(0.0, seconds), **options)
    if start is not None and matrix.cells:
        cells = np.arange(matrix.cells, dtype=np.int32)
        highs.setSolution(matrix.cells, cells, start.astype(float))

    def chosen(values: Any) -> Flags:
        return np.array(values[: matrix.cells]) > 0.5

    def ask(event: Any) -> None:
        event.interrupt(
            not should_continue(event.data_out.mip_dual_bound, event.data_out.mip_node_count)
        )

    highs.cbMipInterrupt.subscribe(ask)
    if found:
        highs.cbMipImprovingSolution.subscribe(lambda e: found(chosen(e.data_out.mip_solution)))
    highs.run()
    status, info = highs.getModelStatus(), highs.getInfo()
    if status in IMPOSSIBLE:
        return Outcome("infeasible", bound=inf)
    best = chosen(highs.getSolution().col_value) if info.primal_solution_status == 2 else None
    if status == HighsModelStatus.kOptimal:
        return Outcome("optimal", best, info.objective_function_value)
    return Outcome("timeout", best, info.mip_dual_bound if status in _STOPPED else -inf)
