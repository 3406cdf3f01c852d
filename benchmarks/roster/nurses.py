"""Handrail, CP-SAT and one plain HiGHS model on nurse-rostering instances.

    uv run --group bench python -m benchmarks.roster.nurses                   # 1-4, 10 s each
    uv run --group bench python -m benchmarks.roster.nurses --instances 1-24 --seconds full
    uv run --group bench python -m benchmarks.roster.nurses --instances w4,ward --seconds 60

A number is an instance of Curtois and Qu. Part of a name, such as w4 or n035, picks those of
INRC-II, and "ward" is an invented month.

Each run has a process of its own, and its clock covers reading and model building but not imports.
Every roster is costed by the plain checker. Runs are added to the results file as they end, and
those already there are not made again.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.roster import instances

SOLVERS = {
    "handrail": "Handrail",
    "cp-sat": "CP-SAT",
    "cp-sat-2": "CP-SAT, 2 workers",
    "highs": "HiGHS",
}
PATIENCE = 20
"""With --cpu, a run may take so many times its limit by the clock."""
DATA = Path("../shared/data/rota/nrp")


class Run(NamedTuple):
    instance: str
    solver: str
    seconds: float
    alter: int
    soften: str
    cpu: bool


Results = dict[Run, dict[str, Any]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--instances", default="1-4", help="Such as 1-7,12,n035w4,ward.")
    add("--seconds", default="10", help="A number, or full: 60, and 300 for 20-24 and w8.")
    add("--solvers", nargs="+", choices=SOLVERS, default=["handrail", "cp-sat", "highs"])
    add("--alter", type=int, default=0, metavar="SEED", help="Change a third of the demands by 1.")
    kinds = ("runs", *instances.SOFT_KINDS)
    add("--soften", nargs="+", choices=kinds, default=[""], help="Weigh each in turn at 1000.")
    add("--cpu", action="store_true", help="Handrail's limit is CPU time, for a busy machine.")
    add("--results", type=Path, default=Path("data/roster-benchmark.jsonl"))
    add("--data", type=Path, default=DATA.parent, help="It holds nrp/ and inrc2/.")
    add("--table", action="store_true", help="Run nothing, and print what the results file has.")
    add("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return print(json.dumps(measure(Run(*json.loads(options.child)), options.data)))
    if not (options.data / "nrp").exists():
        parser.error(f"{options.data} has no folder nrp: name the instances' folder in --data.")
    runs = [
        Run(instance, solver, limit(instance, options.seconds), options.alter, soften, options.cpu)
        for instance in instances.expanded(options.instances, options.data)
        for soften in options.soften
        for solver in options.solvers
    ]
    options.results.parent.mkdir(parents=True, exist_ok=True)
    options.results.touch()
    lines = map(json.loads, options.results.read_text().splitlines())
    results = {Run(*line["run"]): line for line in lines}
    for run in runs:
        if run not in results and not options.table:
            results[run] = {"run": run, **apart(run, options.data)}
            with options.results.open("a") as file:
                print(json.dumps(results[run]), file=file)
            print(json.dumps(results[run]), file=sys.stderr)
    return print(table({run: results[run] for run in runs if run in results}, options.data))


def numbers(text: str) -> list[int]:
    return [int(each) for each in instances.expanded(text, DATA.parent)]


def limit(instance: str, seconds: str) -> float:
    long = int(instance) >= 20 if instance.isdigit() else "w8" in instance
    return (300.0 if long else 60.0) if seconds == "full" else float(seconds)


def apart(run: Run, data: Path) -> dict[str, Any]:
    command = [sys.executable, "-m", __spec__.name, "--data", data, "--child", json.dumps(run)]
    timeout = 1.3 * run.seconds * (PATIENCE if run.cpu else 1) + 60
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, timeout=timeout)
    except subprocess.TimeoutExpired:
        return {"status": "overran", "objective": None}
    return {"status": "failed", "objective": None} if done.returncode else json.loads(done.stdout)


def measure(run: Run, data: Path) -> dict[str, Any]:
    from rota.engine.check import check
    from rota.engine.search.strategy import warm_up
    from rota.engine.solve import solve

    if run.solver == "handrail":
        warm_up()
    else:
        from benchmarks.roster import peers
    began, cpu, finds = time.monotonic(), time.process_time(), []
    problem = instances.load(run.instance, data, run.alter, run.soften)
    left = run.seconds - (time.monotonic() - began)
    if run.solver == "handrail":
        answer = solve(
            problem,
            seconds=PATIENCE * left if run.cpu else left,
            cancelled=lambda: run.cpu and time.process_time() - cpu > run.seconds,
            progress=lambda new: new.roster and finds.append(time.monotonic()),
        )
    else:
        answer = peers.PEERS[run.solver](problem, left)
        finds = [answer.first] if answer.first else []
    took, cpu = time.monotonic() - began, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    verdict = None if answer.roster is None else check(problem, answer.roster)
    if verdict and not verdict.valid:
        raise SystemExit(f"{run} broke a hard rule: {verdict.broken[0].text}")
    return {
        "status": answer.status,
        "objective": verdict and verdict.objective,
        "bound": answer.bound,
        "took": round(took, 2),
        "cpu": round(cpu, 2),
        "first": round(finds[0] - began, 2) if finds else None,
        "megabytes": megabytes,
    }


def table(results: Results, data: Path) -> str:
    known = instances.best_known(data)
    solvers = [each for each in SOLVERS if any(run.solver == each for run in results)]
    head = ["Instance", "Best known", *(SOLVERS[each] for each in solvers)]
    rows, gaps, behind = [[*head, "Gap", "Bound", "Above it", "First roster", "Memory"]], [], []
    rows.append(["---"] * len(rows[0]))
    for run in {run._replace(solver="handrail"): None for run in results}:
        found = [results.get(run._replace(solver=each)) for each in solvers]
        ours, best = results.get(run), None if run.alter else known.get(run.instance)
        name = (
            run.instance + ", altered" * bool(run.alter) + (run.soften and f", soft {run.soften}")
        )
        row = [name, str(best or ""), *map(cell, found)]
        costs = [each["objective"] for each in found if each and each["objective"] is not None]
        if ours and costs and ours["objective"] != min(costs):
            behind.append(name)
        if ours and (cost := ours["objective"]) is not None:
            gaps += [cost / best - 1] if best else []
            row += [f"{gaps[-1]:.1%}" if best else "", f"{ours['bound'] or 0:.0f}"]
            row += [f"{cost / ours['bound'] - 1:.1%}" if ours["bound"] else ""]
            row += [f"{ours['first']:.2f} s", f"{ours['megabytes']} MB"]
        rows.append(row + [""] * (len(rows[0]) - len(row)))
    lines = [f"| {' | '.join(row)} |" for row in rows]
    lines.append("\nA time in brackets is that of a proof. The last five columns are Handrail's.")
    if gaps:
        lines.append(f"Mean gap on {len(gaps)} instances: {mean(gaps):.2%}.")
    if len(solvers) > 1:
        lines.append(f"A peer found a cheaper roster on: {'; '.join(behind) or 'none'}.")
    return "\n".join(lines)


def cell(result: dict[str, Any] | None) -> str:
    if result is None:
        return ""
    if result["objective"] is None:
        return "none" if result["status"] == "timeout" else f"none ({result['status']})"
    proof = f" ({result['took']:.2f} s)" if result["status"] == "optimal" else ""
    return f"{result['objective']:.0f}{proof}"


if __name__ == "__main__":
    main()
