"""How much one person's heavy work slows everyone else's light calls, under default settings.

    uv run python -m benchmarks.load.heavy [--setup postgresql] [--seconds 10] [--weeks 52]

Each heavy case is repeated without a break, while the light calls are made one at a time. Their
medians are compared with those of the idle site.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from statistics import median
from threading import Event

from benchmarks.load.heavy_cases import Cases, Step, slow_mail_server
from benchmarks.load.sites import SETUPS, Site, unstarted
from benchmarks.load.visitors import arrive
from rota.engine.search.compiling import compile_if_stale

MAX_RATIO = 3
PAUSE_SECONDS = 0.03

Times = dict[str, list[float]]


def light_calls(site: Site) -> dict[str, Callable[[], float]]:
    (student,), (teacher,) = arrive(site, "student", 1), arrive(site, "teacher", 1)
    numbers, questions = count(), count()

    def save() -> None:
        teacher.call("set_lesson_meta", place=f"Room {next(numbers)}")

    def ask() -> float:
        # New caps make the question new, so that a worker has to answer it.
        number = next(questions)
        student.call("set_term", term=4, credit_cap=18 + number % 12)
        student.call("set_term", term=5, credit_cap=18 + number // 12 % 12)
        student.call("set_term", term=6, credit_cap=18 + number // 144 % 12)
        return timed(lambda: student.call("what_this_closes", course="NUM-201", term=3))

    def health() -> None:
        assert site.request("GET", "/healthz").status == 200

    return {
        "A lesson plan's page": lambda: timed(teacher.page),
        "A teacher's save": lambda: timed(save),
        "A student's job": ask,
        "/healthz": lambda: timed(health),
    }


def timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def sample(calls: dict[str, Callable[[], float]], seconds: float) -> Times:
    times: Times = {name: [] for name in calls}
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for name, call in calls.items():
            times[name].append(call())
            time.sleep(PAUSE_SECONDS)
    return times


@contextmanager
def repeated(steps: list[Step]) -> Iterator[list[float]]:
    """Each on a thread of its own. The list gets the time of every round."""
    stop, taken = Event(), list[float]()

    def repeat(step: Step) -> None:
        while not stop.is_set():
            taken.append(timed(step))

    with ThreadPoolExecutor(len(steps)) as pool:
        running = [pool.submit(repeat, step) for step in steps]
        try:
            yield taken
        finally:
            stop.set()
    for each in running:
        each.result()


def row(name: str, own: str, times: Times, idle: Times) -> bool:
    ratios = [median(times[call]) / median(idle[call]) for call in times]
    cells = [
        f"{1000 * median(taken):.0f} ms ({ratio:.1f}), {1000 * max(taken):.0f}"
        for taken, ratio in zip(times.values(), ratios, strict=True)
    ]
    print("", name, own, *cells, "", sep=" | ", flush=True)
    return max(ratios) <= MAX_RATIO


def measure(site: Site, inbox: list[object], options: argparse.Namespace) -> bool:
    calls, cases = light_calls(site), Cases.on(site, inbox, options.weeks)
    sample(calls, 1)
    idle = sample(calls, options.seconds)
    print("Each cell has the median, its ratio to the idle site's, and the slowest.\n")
    print("", "During", "Its own median", *calls, "", sep=" | ")
    print(" |" + "---|" * (2 + len(calls)))
    met = [row("Nothing", "", idle, idle)]
    for name, case in cases.all().items():
        with case() as steps, repeated(steps) as taken:
            times = sample(calls, options.seconds)
        met.append(row(name, f"{median(taken):.2f} s", times, idle))
    print(f"\nEvery ratio is at most {MAX_RATIO}: {'yes' if all(met) else 'no'}")
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--seconds", type=float, default=8, help="Of each case.")
    parser.add_argument("--weeks", type=int, default=52, help="The age of the rota.")
    options = parser.parse_args()
    compile_if_stale()  # Or the first heavy case that searches would be timing the compiler.
    with (
        slow_mail_server() as (address, inbox),
        unstarted(options.setup, HANDRAIL_SMTP_URL=address) as site,
        site,
    ):
        return int(not measure(site, inbox, options))


if __name__ == "__main__":
    sys.exit(main())
