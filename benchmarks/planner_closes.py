"""What a pick closes among 42 UNSW majors, beside one pruned HiGHS model per track.

    uv run python -m benchmarks.planner_closes

Times are CPU time. It exits with 1 if a verdict differs from the reference or a target is missed.
"""

import argparse
import resource
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from unittest.mock import patch

from benchmarks.planner_cases import DATA, Case, enlarged, read_cases, read_majors, spread
from planner.engine import mip
from planner.engine.answers import Status
from planner.engine.cache import SearchCache
from planner.engine.catalogue import Catalogue
from planner.engine.check_schedule import faults_of_schedule
from planner.engine.closes import what_closes
from planner.engine.electives import add_electives
from planner.engine.model import Model
from planner.engine.plan import Goal
from planner.engine.presolve import Presolve
from planner.engine.search import Search
from planner.formats.parsed import read_paths
from planner.formats.unsw import read_handbook

SECONDS = 600
HIGHS_DEFAULTS = {"presolve": "choose", "mip_heuristic_run_feasibility_jump": True}

Method = Callable[[Case], float]
"""Answers a case, checks the answer, and gives the time that counts."""


def baseline(catalogue: Catalogue, majors: list[str], case: Case, *, tuned: bool) -> float:
    start = process_time()
    presolve = Presolve(catalogue, case.plan.adding({case.course: case.term}))
    with patch.dict(mip.OPTIONS, {} if tuned else HIGHS_DEFAULTS):
        found = {code for code in majors if _solves(presolve, Goal((catalogue.tracks[code],)))}
    taken = process_time() - start
    _insist(found == case.open_after, case)
    return taken


def _solves(presolve: Presolve, goal: Goal) -> bool:
    """The smaller model, and the exact one only if the credits of its schedule do not add up."""
    clock = mip.Clock(float("inf"))
    if (schedule := Model(presolve, goal).solve(clock)) is None:
        return False
    schedule = add_electives(presolve, goal, schedule)
    if not any(faults_of_schedule(presolve.catalogue, presolve.plan, goal, schedule)):
        return True
    return Model(presolve, goal, count_credits=True).solve(clock) is not None


def ours(
    catalogue: Catalogue,
    majors: list[str],
    cache: SearchCache | None,
    case: Case,
    *,
    reasons: bool,
    conditions: bool = False,
) -> float:
    """A worker with a memory has surveyed the plan before the pick, as it does on every write."""
    if cache:
        survey = Search.tracks if conditions else Search.statuses
        survey(Search(catalogue, seconds=SECONDS, cache=cache), case.plan, majors)
    start = process_time()
    search = Search(catalogue, seconds=SECONDS, cache=cache)
    if reasons:
        answer = what_closes(search, case.plan, case.course, case.term, majors)
        before, after = answer.before, answer.after
        if conditions:
            search.tracks(case.plan.adding({case.course: case.term}), answer.still_open)
    else:
        before = search.statuses(case.plan, majors)
        after = search.statuses(case.plan.adding({case.course: case.term}), majors)
    taken = process_time() - start
    was, now = ({c for c in v if v[c].status is Status.OPEN} for v in (before, after))
    _insist((now, was - now) == (case.open_after, case.closes), case)
    return taken


def _insist(agrees: bool, case: Case) -> None:
    if not agrees:
        sys.exit(f"The verdicts differ from the reference for {case}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="The unsw2022 folder.")
    parser.add_argument("--every", type=int, default=1, help="Take each nth of the 102 picks.")
    parser.add_argument("--conditions", action="store_true", help="Time finding those too.")
    options = parser.parse_args()
    catalogue, majors = (
        read_handbook(read_paths([options.data])).catalogue,
        read_majors(options.data),
    )
    cases = read_cases(options.data)[:: options.every]
    methods: dict[str, Method] = {
        "baseline": partial(baseline, catalogue, majors, tuned=False),
        "baseline, our HiGHS options": partial(baseline, catalogue, majors, tuned=True),
        "verdicts": partial(ours, catalogue, majors, SearchCache(), reasons=False),
        "with reasons": partial(ours, catalogue, majors, SearchCache(), reasons=True),
        "with reasons, cold": partial(ours, catalogue, majors, None, reasons=True),
        "with reasons, 10x courses": partial(
            ours, enlarged(catalogue, 10), majors, SearchCache(), reasons=True
        ),
    }
    if options.conditions:
        methods["with conditions"] = partial(
            ours, catalogue, majors, SearchCache(), reasons=True, conditions=True
        )
    # The methods take turns, so that a busy moment slows them all alike.
    times = zip(*([method(case) for method in methods.values()] for case in cases), strict=True)
    found = {name: spread(list(each)) for name, each in zip(methods, times, strict=True)}
    print(f"{len(cases)} picks, {len(majors)} majors; every verdict equals the reference.")
    print(f"{'':30}{'median ms':>10}{'p95 ms':>10}")
    for name, (middle, tail) in found.items():
        print(f"{name:30}{middle:10.1f}{tail:10.1f}")
    return int(not _meets_targets(found))


def _meets_targets(found: dict[str, tuple[float, float]]) -> bool:
    base, full, large = (
        found[name] for name in ("baseline", "with reasons", "with reasons, 10x courses")
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    checks = [
        ("times faster at the median, of at least 10", base[0] / full[0], 10, float("inf")),
        ("times faster at p95, of at least 5", base[1] / full[1], 5, float("inf")),
        ("times the median with 10x courses, of at most 2", large[0] / full[0], 0, 2),
        ("times the p95 with 10x courses, of at most 2", large[1] / full[1], 0, 2),
        ("MB at this process's peak, of at most 400", peak, 0, 400),
    ]
    for text, value, least, most in checks:
        print(f"{'met   ' if least <= value <= most else 'MISSED'} {value:6.1f} {text}")
    return all(least <= value <= most for _, value, least, most in checks)


if __name__ == "__main__":
    sys.exit(main())
