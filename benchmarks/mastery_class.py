"""A teacher's pages for a class of 30 and a class of 300, with 200 answers from each learner.

    uv run python -m benchmarks.mastery_class

Each page is timed twice: with its figures current, and just after a learner has answered, when it
shows the last figures and starts a job. Times are CPU time, the median of several requests. Memory
is the peak that Python allocates during one request. It exits with 1 if a page takes over three
times as long for the large class, or over 100 MB, or if cancelling a question regrades at once.
"""

import argparse
import os
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from benchmarks.mastery_school import BusyClass

MAX_RATIO, MAX_MEGABYTES = 3, 100
PAGES = ("", "questions/", "questions/{question}/", "modules/", "people/", "people/{learner}/")
DOWNLOADS = ("marks.csv", "marks-canvas.csv", "marks-moodle.csv")


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return median(times)


def megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(label: str, small: float, large: float, memory: float | None = None) -> None:
    figures = f"{1000 * small:8.0f} {1000 * large:8.0f} {large / small:6.1f}"
    print(f"{label:44} {figures} {'' if memory is None else f'{memory:6.1f}'}", flush=True)


def compare(rooms: list["BusyClass"], path: str, runs: int, state: str = "") -> bool:
    small, large = (seconds(partial(each.get, path), runs) for each in rooms)
    memory = megabytes(partial(rooms[1].get, path))
    row(f"/{path} {state}", small, large, memory)
    return large <= MAX_RATIO * small and memory < MAX_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, nargs=2, default=[30, 300])
    parser.add_argument("--answers", type=int, default=200)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from benchmarks.mastery_school import BusyClass, School
    from handrail.evals import sandbox

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.mastery_class", *sys.argv[1:]])

    school = School(Random(1))
    rooms = [BusyClass(school, size, options.answers) for size in options.learners]
    print("{:44} {:>8} {:>8} {:>6} {:>6}".format("Learners; ms", *options.learners, "ratio", "MB"))
    for each in rooms:
        for path in PAGES:
            each.get(path)
    row("The jobs that work out the figures", *(seconds(each.run_jobs) for each in rooms))
    checks = [compare(rooms, path, options.runs) for path in PAGES]
    for each in rooms:
        each.answer_again()
    checks += [compare(rooms, path, options.runs, "after an answer") for path in PAGES[:3]]
    print("Downloads read every record, and have no target:")
    for path in DOWNLOADS:
        compare(rooms, path, 1)
    for each in rooms:
        each.drop_jobs()
    row("Cancelling a question: the request", *(seconds(each.cancel) for each in rooms))
    checks += [each.marks_regraded == 0 for each in rooms]
    row("Cancelling a question: its job", *(seconds(each.run_jobs) for each in rooms))
    print("Marks regraded:", *(each.marks_regraded for each in rooms))
    checks += [each.marks_regraded > 0 for each in rooms]
    return 0 if all(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
