"""The demo restaurant's week and the demo ward's month, by Handrail and by CP-SAT.

    uv run --group bench python -m benchmarks.roster.workplaces [--only restaurant] [--share 0.2]

Both are built through the site's actions, in a throwaway database. Each solve then has a process of
its own, and its clock covers model building but not imports. Every roster is costed by the plain
checker. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from datetime import date
from math import inf
from pathlib import Path
from time import monotonic, process_time
from typing import NamedTuple

from rota.engine.check import check, wages_by_day
from rota.engine.least_wages import with_wage_cost
from rota.engine.problem import Problem
from rota.engine.rules.wages import WageBudget
from rota.engine.search.instance import Instance
from rota.engine.search.strategy import warm_up
from rota.engine.search.threads import search

MONDAY = date(2037, 9, 7)
"""Far ahead and away from any clock change, so that every run has the same problems."""
SOLVERS = {"handrail": "Handrail", "cp-sat": "CP-SAT", "cp-sat-2": "CP-SAT, 2 workers"}
MAX_MEGABYTES = 500
BUDGET = 9550
"""A little under the wages that the case before it ends with, so some wishes must give way."""


class Case(NamedTuple):
    name: str
    problem: Problem
    seconds: float
    max_gap: float | None
    """None where there is no target."""


class Run(NamedTuple):
    status: str
    cost: float | None
    bound: float | None
    wages: float
    seconds: float
    cpu: float
    megabytes: int

    @property
    def gap(self) -> float:
        """How far the cost is above the bound, as a share of the bound."""
        return self.cost / self.bound - 1 if self.cost is not None and self.bound else inf


def cases() -> Iterator[Case]:
    from handrail.accounts.models import User
    from rota.demo.restaurant import add_restaurant
    from rota.demo.ward import add_ward
    from rota.services.drafts import draft_of
    from rota.services.wages import with_wages
    from rota.workbench import rota

    manager = User.objects.create(username="manager")
    restaurant, ward = (
        with_wages(draft_of(rota.open(manager, document.pk).state).problem, document.pk, None)
        for document in (add_restaurant(manager, MONDAY), add_ward(manager, MONDAY))
    )
    cheapest = restaurant.model_copy(update={"point_worth": 100, "assignment_cost": 0})
    yield Case("Restaurant", restaurant, 10, 0.01)
    yield Case("Restaurant, least wages", cheapest, 10, 0.01)
    yield Case("Restaurant, budget", restaurant.with_rules(WageBudget(amount=BUDGET)), 10, None)
    yield Case("Ward", ward, 60, 0.02)


def peak_megabytes() -> int:
    """From Linux. `getrusage` would count the parent's peak too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def measure(given: Problem, solver: str, seconds: float) -> Run:
    # `solve` would keep the bound of a solve for the least wages private.
    problem = with_wage_cost(given)
    if solver == "handrail":
        warm_up(problem)
    else:
        from benchmarks.roster.peers import PEERS
    began, cpu = monotonic(), process_time()
    if solver == "handrail":
        found = search(Instance(problem), began, seconds)
    else:
        found = PEERS[solver](problem, seconds)
    times = monotonic() - began, process_time() - cpu
    megabytes = peak_megabytes()
    if found.roster is None:
        return Run(found.status, None, found.bound, 0, *times, megabytes)
    verdict = check(problem, found.roster)
    if not verdict.valid:
        raise SystemExit(f"{solver} broke a hard rule: {verdict.broken[0].text}")
    wages = sum(wages_by_day(given, found.roster))
    return Run(found.status, verdict.objective, found.bound, wages, *times, megabytes)


def in_own_process(problem: Problem, solver: str, seconds: float) -> Run:
    command = [sys.executable, "-m", __spec__.name, "--child", solver, str(seconds)]
    given = problem.model_dump_json().encode()
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True)
    return Run(*json.loads(done.stdout))


def misses(case: Case, ours: Run, peers: list[Run]) -> Iterator[str]:
    if case.max_gap is None:
        return
    if ours.status != "optimal" and ours.gap > case.max_gap:
        yield f"{case.name}: not within {case.max_gap:.0%} of its bound."
    if any(each.cost is not None and each.cost < (ours.cost or inf) for each in peers):
        yield f"{case.name}: CP-SAT found a cheaper roster."
    if ours.megabytes >= MAX_MEGABYTES:
        yield f"{case.name}: not under {MAX_MEGABYTES} MB."


def row(case: Case, solver: str, run: Run) -> str:
    cost, bound = ("none" if each is None else f"{each:.2f}" for each in (run.cost, run.bound))
    gap = f"{abs(run.gap):.2%}" if run.gap < inf else ""
    cells = [case.name, SOLVERS[solver], run.status, cost, bound, gap, f"{run.wages:,.2f}"]
    return f"| {' | '.join(cells)} | {run.seconds:.1f} | {run.cpu:.1f} | {run.megabytes} MB |"


def compare(only: str, share: float) -> int:
    print("| Problem | Solver | Status | Cost | Bound | Gap | Wages | Seconds | CPU | Memory |")
    print("|---" * 10 + "|")
    missed: list[str] = []
    for case in (each for each in cases() if only.casefold() in each.name.casefold()):
        runs = []
        for solver in SOLVERS:
            runs.append(in_own_process(case.problem, solver, case.seconds * share))
            print(row(case, solver, runs[-1]), flush=True)
        missed += misses(case, runs[0], runs[1:])
    print("", *missed or ["No target was missed."], sep="\n")
    return 1 if missed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="Part of a problem's name, such as ward.")
    parser.add_argument("--share", type=float, default=1, help="Multiplies each time limit.")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        problem = Problem.model_validate_json(sys.stdin.buffer.read())
        print(json.dumps(measure(problem, options.child[0], float(options.child[1]))))
        return 0
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox
    from handrail.server import storage

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", __spec__.name, *sys.argv[1:]])
    storage.prepare()
    return compare(options.only, options.share)


if __name__ == "__main__":
    sys.exit(main())
