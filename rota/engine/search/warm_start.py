"""Starting from a draft: it is the first incumbent, and the nearest of equal rosters wins."""

from math import inf

import numpy as np

from rota.engine.entities import Roster
from rota.engine.grid import Flags, Grid
from rota.engine.search.formulation import Formulation
from rota.engine.search.highs import configure, load
from rota.engine.search.incumbent import TOLERANCE, SearchThread
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import Matrix
from rota.engine.search.mip import cheapest, checked

NEAREST_SECONDS = 2


def draft_cells(grid: Grid, draft: Roster) -> Flags | None:
    """None for an empty draft. A shift with edited times counts as the usual one, if need be."""
    kept = (
        each if grid.option(each) in grid.option_number else each.model_copy(update={"times": None})
        for each in draft
        if grid.holds(each)
    )
    cells = grid.flags(tuple(each for each in kept if grid.option(each) in grid.option_number))
    return cells if cells.any() else None


def cheapest_near_draft(thread: SearchThread, instance: Instance) -> None:
    """For a small problem: the least cost, and then the fewest changes that it allows."""
    incumbent, matrix = thread.incumbent, Formulation(instance).matrix()
    assert incumbent.draft is not None
    incumbent.breaking_ties = True
    thread.offer(incumbent.draft, checked(instance, incumbent.draft))
    cheapest(thread, instance, matrix)
    if thread.cutoff < inf and thread.best and thread.best.score.moved:
        seconds = min(NEAREST_SECONDS, thread.seconds_left / 2)
        if (chosen := _nearest(matrix, incumbent.draft, thread.cutoff, seconds)) is not None:
            thread.offer(chosen, checked(instance, chosen))
    incumbent.breaking_ties = False


def _nearest(matrix: Matrix, draft: Flags, cost: float, seconds: float) -> Flags | None:
    """The roster found in that time that costs no more and differs least from the draft."""
    highs = load(matrix, whole=True)
    costs = np.array(highs.getLp().col_cost_)
    every = np.arange(len(costs), dtype=np.int32)
    highs.addRow(-inf, cost - matrix.offset + TOLERANCE, len(costs), every, costs)
    changes = np.append(np.where(draft, -1.0, 1.0), np.zeros(len(costs) - len(draft)))
    highs.changeColsCost(len(costs), every, changes)
    configure(highs, time_limit=max(0.0, seconds))
    highs.run()
    if highs.getInfo().primal_solution_status != 2:
        return None
    return np.array(highs.getSolution().col_value[: matrix.cells]) > 0.5
