"""Solving the whole problem as one mixed-integer programme."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np

from rota.engine.check import changes, check
from rota.engine.grid import Flags
from rota.engine.search.formulation import Formulation
from rota.engine.search.highs import Outcome, solve_mip
from rota.engine.search.incumbent import Score, SearchThread, Stopped
from rota.engine.search.instance import Instance
from rota.engine.search.lp_dive import lp_dive
from rota.engine.search.matrix import Matrix

ROOT_WORK, NODE_WORK = 2e-6, 8e-7
"""For each entry of the matrix, between two calls from HiGHS."""


def checked(instance: Instance, chosen: Flags) -> Score:
    problem, roster = instance.problem, instance.grid.roster(chosen)
    verdict = check(problem, roster, instance.grid)
    broken, moved = sum(breach.amount for breach in verdict.broken), 0
    if baseline := problem.baseline:
        differing = set(roster) ^ set(filter(instance.grid.holds, baseline.roster))
        broken += sum(baseline.fixes(each.day, each.shift) for each in differing)
        moved = changes(baseline.roster, roster).count if baseline.stay_close else 0
    return Score(broken, moved, verdict.objective)


def mip_work(matrix: Matrix, nodes: int) -> float:
    return len(matrix.value) * (NODE_WORK if nodes else ROOT_WORK)


def solve_exactly(
    thread: SearchThread,
    matrix: Matrix,
    offer: Callable[[Flags], None],
    prove: Callable[[float], object],
    closes: Callable[[float, float], bool],
) -> Outcome:
    """Solve to the end, from the thread's best roster if it has one. Raises `Stopped`."""

    def should_continue(bound: float, nodes: int) -> bool:
        prove(bound)
        return thread.tick(mip_work(matrix, nodes))

    outcome = lp_dive(matrix, closes, lambda: thread.tick(1e-3))
    if outcome.status == "timeout":
        if outcome.chosen is not None:
            offer(outcome.chosen)
        prove(outcome.bound)
        thread.spend(0)
        start = None
        if thread.best and not thread.best.score.broken:
            start = np.zeros(matrix.cells, dtype=bool)
            start[thread.best.worked] = True
        outcome = solve_mip(
            matrix, thread.seconds_left, should_continue=should_continue, found=offer, start=start
        )
    if outcome.chosen is not None:
        offer(outcome.chosen)
    prove(outcome.bound)
    if outcome.status == "timeout":
        raise Stopped
    return outcome


def cheapest(thread: SearchThread, instance: Instance, matrix: Matrix) -> None:
    def offer(chosen: Flags) -> None:
        thread.offer(chosen, checked(instance, chosen))

    outcome = solve_exactly(thread, matrix, offer, thread.incumbent.prove, thread.incumbent.closes)
    # HiGHS's own figure can fall short of the checker's by its tolerance on each row.
    if outcome.status == "optimal" and thread.cutoff - outcome.bound < 1e-5 * instance.scale:
        thread.incumbent.prove(thread.cutoff)


def fewest_changes(thread: SearchThread, instance: Instance) -> None:
    """First the fewest changes to the baseline, then the least cost with so few."""
    baseline, grid = instance.problem.baseline, instance.grid
    assert baseline is not None
    before = grid.flags(baseline.roster)
    rows = Formulation(instance)
    # A leaver's shifts are removals in any case, so someone else may take them for nothing.
    gone = (each for each in set(baseline.roster) if each.person not in grid.person_number)
    lost = Counter((e.day, e.shift) for e in gone if grid.runs(e.day, e.shift))
    shifts = [(day, shift.id) for day in range(grid.days) for shift in grid.shifts]
    counts = rows.columns(len(shifts), upper=len(grid.people) + lost.total())
    for (day, shift), count in zip(shifts, counts, strict=True):
        cells = grid.cells_of(grid.people, grid.slots_of([day], [shift]))
        on, off = cells[before[cells]], cells[~before[cells]]
        rows.add((), np.append(on, count), low=len(on) + lost[day, shift])
        rows.add((), np.append(off, count), np.append(np.ones(len(off)), -1), high=0)

    def offer(chosen: Flags) -> None:
        thread.offer(chosen, checked(instance, chosen))

    offer(before)
    matrix = rows.matrix()
    cost = np.zeros(len(matrix.cost))
    cost[counts] = 1
    under, over = (np.where(side < inf, 0, inf) for side in (matrix.under, matrix.over))
    counting = replace(matrix, cost=cost, under=under, over=over)
    fewest = solve_exactly(
        thread, counting, offer, lambda _: None, lambda low, high: low > high - 0.999
    )
    if fewest.status == "infeasible":
        return thread.incumbent.prove(inf)
    thread.incumbent.prove(0)
    rows.add((), counts, high=round(fewest.bound))
    return cheapest(thread, instance, rows.matrix())
