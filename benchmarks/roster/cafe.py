"""The cafe's solve and its explanation, by Handrail and by CP-SAT, on the same rules.

    uv run --group bench python -m benchmarks.roster.cafe

Both sides build their models inside the clock. CP-SAT explains in two ways, and the faster counts:
with one model and its rules as assumptions, or with a fresh model for each question. Its yes-or-no
questions get one worker, which starts soonest.
"""

import argparse
import time
from collections.abc import Callable, Collection
from functools import partial
from statistics import median

import numpy as np
from ortools.sat.python import cp_model

from benchmarks.roster.peers import SatModel, cp_sat, sat_solver
from rota.demo.cafe import cafe
from rota.engine.check import check
from rota.engine.explain import explain
from rota.engine.grid import RosterIndex
from rota.engine.problem import Problem
from rota.engine.rules.amounts import OneShiftPerDay
from rota.engine.rules.presence import TimeOff
from rota.engine.search.formulation import Formulation
from rota.engine.search.instance import Instance, TermCache
from rota.engine.solve import solve

FRIDAY_OFF = TimeOff(people=("S2",), days=("2026-09-11",))


Core = Callable[[Collection[int]], set[int] | None]
"""Some of these rules that clash, or None if they can all hold."""
ENOUGH_ALONE = {4, 5, 25, 26, 34}


def hard_only(problem: Problem, numbers: Collection[int]) -> Problem:
    rules = {number: problem.rules[number] for number in numbers}
    return problem.model_copy(update={"rules": rules, "assignment_cost": 0})


def afresh(problem: Problem) -> Core:
    term_cache = TermCache(problem)

    def core(numbers: Collection[int]) -> set[int] | None:
        matrix = Formulation(Instance(hard_only(problem, numbers), term_cache)).matrix()
        status = sat_solver(60, workers=1).solve(SatModel(matrix, 1).model)
        return set(numbers) if status == cp_model.INFEASIBLE else None

    return core


def by_assumptions(problem: Problem) -> Core:
    term_cache, model = TermCache(problem), cp_model.CpModel()
    cells = [model.new_bool_var("") for _ in range(term_cache.grid.size)]
    switches = {n: model.new_bool_var("") for n, rule in problem.rules.items() if rule.hard}
    bare = Instance(hard_only(problem, []), term_cache)
    SatModel(Formulation(bare).matrix(), 1, model, cells)
    for number, switch in switches.items():
        rows = Formulation(
            bare, [((number,), term) for term in term_cache.terms(problem.rules[number])]
        )
        if isinstance(problem.rules[number], OneShiftPerDay):
            rows.add((number,), np.arange(len(cells)).reshape(-1, len(problem.shifts)), high=1)
        sat = SatModel(rows.matrix(), 1, model, cells, switch)
        for cell in np.flatnonzero(rows.upper == 0):
            model.add_implication(switch, ~sat.columns[cell])

    def core(numbers: Collection[int]) -> set[int] | None:
        model.clear_assumptions()
        model.add_assumptions([switches[number] for number in numbers])
        solver = sat_solver(60, workers=1)
        if solver.solve(model) != cp_model.INFEASIBLE:
            return None
        used = set(solver.sufficient_assumptions_for_infeasibility())
        return {number for number in numbers if switches[number].index in used}

    return core


def explain_by_sat(problem: Problem, way: Callable[[Problem], Core]) -> set[int]:
    """The conflict, which rules are enough alone, and what the best roster then costs."""
    core, hard = way(problem), {number for number, rule in problem.rules.items() if rule.hard}
    clash = core(hard) or set()
    for number in sorted(clash):
        if number in clash:
            clash = core(clash - {number}) or clash
    enough = {number for number in clash if core(hard - {number}) is None}
    for number in enough:
        softened = problem.rules[number].softened(1)
        lenient = hard_only(problem, hard - {number}).with_rules(softened)
        least = cp_sat(lenient, 60, workers=1).roster or ()
        grid = problem.grid()
        excused = problem.rules[number].excused(
            grid, list(softened.check(RosterIndex(grid, least)))
        )
        cp_sat(problem.with_rules(*excused, without=[number]), 60)
    return enough


def explain_by_handrail(problem: Problem) -> set[int]:
    return {each.rule for each in explain(problem, seconds=60).rules if each.enough_alone}


def race(
    runs: dict[str, Callable[[], object]],
    expected: object,
    repeats: int,
    clock: Callable[[], float],
) -> str:
    times: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(repeats + 1):
        for name, run in runs.items():
            began = clock()
            answer = run()
            times[name].append(clock() - began)
            if answer != expected:
                raise SystemExit(f"{name} answered {answer}, not {expected}.")
    ours, *theirs = (median(each[1:]) for each in times.values())
    return f"{ours * 1000:.0f} ms | {min(theirs) * 1000:.0f} ms | {min(theirs) / ours:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--cpu", action="store_true", help="Use CPU time, on a busy machine.")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    week, clash = cafe(), cafe().with_rules(FRIDAY_OFF)
    solves = {
        "Handrail": lambda: solve(week).objective,
        "CP-SAT": lambda: check(week, cp_sat(week, 60).roster or ()).objective,
    }
    explanations = {
        "Handrail": partial(explain_by_handrail, clash),
        "CP-SAT with assumptions": partial(explain_by_sat, clash, by_assumptions),
        "CP-SAT afresh": partial(explain_by_sat, clash, afresh),
    }
    print("| Median | Handrail | CP-SAT | Times as fast |\n|---|---|---|---|")
    print(f"| Solve | {race(solves, 28.42, options.repeats, clock)} |")
    print(f"| Explanation | {race(explanations, ENOUGH_ALONE, options.repeats, clock)} |")


if __name__ == "__main__":
    main()
