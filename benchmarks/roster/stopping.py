"""How promptly a solve stops: at its time limit, and on Cancel.

    uv run python -m benchmarks.roster.stopping

Each moment is tried both ways. The limit counts reading the file, and may be overrun by a tenth.
Cancel has two seconds. It exits with 1 if either is missed.
"""

import argparse
import sys
import threading
import time
from pathlib import Path

from benchmarks.roster.nurses import DATA, numbers
from rota.engine.search.strategy import warm_up
from rota.engine.solve import solve
from rota.formats.benchmark import read_benchmark

MAX_OVERRUN, CANCEL_SECONDS = 0.1, 2


def lateness(text: str, moment: float, *, cancel: bool) -> float:
    began = time.monotonic()
    problem, due = read_benchmark(text), began + moment
    if cancel:
        solve(problem, seconds=3600, cancelled=lambda: time.monotonic() >= due)
    else:
        solve(problem, seconds=due - time.monotonic())
    late = time.monotonic() - due
    for thread in threading.enumerate():
        if thread.name == "roster search":
            thread.join()
    return late


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=numbers, default="19,24")
    parser.add_argument("--moments", nargs="+", type=float, default=[2, 5, 10, 30])
    parser.add_argument("--data", type=Path, default=DATA)
    options, met = parser.parse_args(), True
    warm_up()
    print("| Instance | Moment | Past the limit | After Cancel |\n|---|---|---|---|")
    for instance in options.instances:
        text = (options.data / f"Instance{instance}.txt").read_text()
        for moment in options.moments:
            over, after = (lateness(text, moment, cancel=way) for way in (False, True))
            print(f"| {instance} | {moment:g} s | {over:.2f} s | {after:.2f} s |", flush=True)
            met &= over <= MAX_OVERRUN * moment and after <= CANCEL_SECONDS
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
