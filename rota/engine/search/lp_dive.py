"""A short depth-first search on the linear relaxation.

A week for a small team is nearly a flow problem, and a few dozen warm solves settle it in less time
than HiGHS takes to presolve and cut. Where they do not, the caller hands over to HiGHS.
"""

from collections.abc import Callable
from math import inf

import numpy as np
from highspy import HighsModelStatus

from rota.engine.search.highs import IMPOSSIBLE, Outcome, configure, load
from rota.engine.search.matrix import Matrix

MAX_ENTRIES = 20_000
MAX_NODES = 120
WHOLE = 1e-7


def lp_dive(
    matrix: Matrix, closes: Callable[[float, float], bool], should_continue: Callable[[], bool]
) -> Outcome:
    """`closes` says whether a bound leaves no room below a cost."""
    if len(matrix.value) > MAX_ENTRIES:
        return Outcome("timeout")
    highs = load(matrix, whole=False)
    configure(highs, presolve="off")
    count = len(matrix.cost)
    every, counters = np.arange(count, dtype=np.int32), matrix.upper > 1
    best, cost = None, inf
    nodes = [(-inf, matrix.lower, matrix.upper)]
    for _ in range(MAX_NODES):
        nodes = [node for node in nodes if best is None or not closes(node[0], cost)]
        if not nodes or not should_continue():
            break
        _, lower, upper = nodes[-1]
        highs.changeColsBounds(count, every, lower, upper)
        highs.run()
        if (status := highs.getModelStatus()) not in (*IMPOSSIBLE, HighsModelStatus.kOptimal):
            break
        nodes.pop()
        bound = highs.getObjectiveValue()
        if status in IMPOSSIBLE or (best is not None and closes(bound, cost)):
            continue
        values = np.array(highs.getSolution().col_value[:count])
        parts = values - np.floor(values + WHOLE)
        fractional = (parts > WHOLE) & matrix.whole
        if not fractional.any():
            best, cost = values[: matrix.cells] > 0.5, bound
            continue
        # A fairness rule's counters move the bound most, so they go first.
        column = int(np.argmax(fractional * (parts + counters)))
        below, above = upper.copy(), lower.copy()
        below[column], above[column] = np.floor(values[column]), np.ceil(values[column])
        children = [(bound, lower, below), (bound, above, upper)]
        nodes += children[::-1] if counters[column] and parts[column] < 0.5 else children
    if nodes:
        return Outcome("timeout", best, min(cost, *(node[0] for node in nodes)))
    return Outcome("infeasible" if best is None else "optimal", best, cost)
