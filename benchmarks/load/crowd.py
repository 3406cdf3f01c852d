"""People on year-old documents, all with their pages open, while two long rosters solve.

    uv run python -m benchmarks.load.crowd

The idle site does the same acts one at a time, with no page open and no roster. With --speeds,
people then act at other speeds. All but the idle run is repeated for each --workers.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random
from threading import Event

from benchmarks.load.heavy_cases import put_off_the_proof
from benchmarks.load.open_page import kept_open
from benchmarks.load.sites import SETUPS, Site, unstarted, wait_for
from benchmarks.load.timings import Timings, cpu_used
from benchmarks.load.visitors import ACTS_IN_A_ROUND, HABITS, Acts, Visitor, arrive

PAUSE = 10
MAX_RATIO = 3
IDLE_ACTS = 200

Person = tuple[Visitor, Acts]


def one_at_a_time(people: list[Person], how_many: int) -> Timings:
    timings = Timings()
    for me, acts in islice(cycle(people), how_many):
        timings.time(next(acts), time.monotonic())
        me.ask()
    assert not timings.errors, timings.errors
    return timings


@dataclass
class Stage:
    """One stretch of time in which everyone acts."""

    seconds: float
    pause: float
    scripts: Executor
    """Makes the calls that a page makes by itself. They are load, and nobody waits for them."""
    timings: Timings = field(default_factory=Timings)
    began: float = field(default_factory=lambda: time.monotonic() + 1)

    def act(self, person: Person, seed: int) -> int:
        """Returns how many acts fell due. Those not begun a while after the end are dropped."""
        (me, acts), dice, wanted = person, Random(seed), 0
        due, end = self.began + dice.uniform(0, self.pause), self.began + self.seconds
        while due < end:
            wanted += 1
            if time.monotonic() < end + 2:
                time.sleep(max(0, due - time.monotonic()))
                self.timings.time(next(acts), due)
                if me.unasked:
                    self.scripts.submit(self.timings.attempt, me.ask)
            due += dice.uniform(self.pause / 2, 3 * self.pause / 2)
        return wanted

    @property
    def done(self) -> int:
        return sum(moment < self.began + self.seconds + 1 for moment in self.timings.ended)


@dataclass
class Crowd:
    site: Site
    people: list[Person]
    idle: Timings
    page_errors: list[Exception] = field(default_factory=list)

    def run(self, workers: str, speed: float, seconds: float) -> Timings:
        """Prints a row."""
        size, before = len(self.people), cpu_used(self.site)
        with ThreadPoolExecutor(size) as scripts, ThreadPoolExecutor(size) as pool:
            stage = Stage(seconds, PAUSE / speed, scripts)
            wanted = sum(pool.map(stage.act, self.people, range(size)))
        timings, used = stage.timings, cpu_used(self.site) - before
        timings.errors += self.page_errors
        self.page_errors.clear()
        costs = ", ".join(f"{name} {ms / len(timings.ended):.0f}" for name, ms in used.items())
        print(
            f"| {workers} | {wanted / seconds:.1f} | {stage.done / seconds:.1f} "
            f"| {len(timings.errors)} | {timings.percentile(50):.0f} "
            f"| {timings.percentile(95):.0f} | {self.slowdown(timings):.1f} | {costs} |",
            flush=True,
        )
        timings.print_errors()
        return timings

    def slowdown(self, timings: Timings) -> float:
        return timings.percentile(95) / self.idle.percentile(95)

    def print_acts(self, timings: Timings) -> None:
        print("\n| Act, in the first row | Idle median ms | Median | p95 |\n|---|---|---|---|")
        for name in sorted(timings.seconds):
            busy = " | ".join(f"{timings.percentile(which, name):.0f}" for which in (50, 95))
            print(f"| {name} | {self.idle.percentile(50, name):.0f} | {busy} |")


@contextmanager
def solving(site: Site, managers: list[Visitor]) -> Iterator[None]:
    """Keep each manager's roster solving, by starting it again whenever it ends."""
    stop = Event()

    def solve(me: Visitor) -> None:
        put_off_the_proof(me)
        while not stop.is_set():
            reply = me.api("POST", "solve_roster", '{"seconds": 600}', Prefer="wait=0")
            assert reply["status"] == "working", reply["text"]
            call = f"calls/{reply['data']['call']}"
            while reply["status"] == "working":
                reply = me.api("DELETE" if stop.is_set() else "GET", call)
                time.sleep(1)

    under_way = "result = Job.objects.filter(document__in=ids, status='running').count()"
    ids = [each.id for each in managers]
    with ThreadPoolExecutor(len(managers)) as pool:
        solves = [pool.submit(solve, each) for each in managers]
        try:
            wait_for(lambda: site.python(under_way, ids=ids) == len(managers))
            yield
        finally:
            stop.set()
    for each in solves:
        each.result()


def gather(site: Site, users: int) -> list[Person]:
    """The four kinds take turns, and each person starts somewhere else in their round."""
    groups = [arrive(site, kind, users // len(HABITS), aged=True) for kind in HABITS]
    people: list[Person] = []
    for place, four in enumerate(zip(*groups, strict=True)):
        for me, habit in zip(four, HABITS.values(), strict=True):
            acts = habit(me, Random(len(people)))
            people.append((me, islice(acts, place % ACTS_IN_A_ROUND, None)))
    return people


def warm_up(people: list[Person], workers: str) -> None:
    first, web = people[: len(HABITS)], int(workers.split(",")[0])
    one_at_a_time(first, len(first) * ACTS_IN_A_ROUND * 2 * web)


def serve_options(workers: str) -> list[str]:
    web, quick = workers.split(",")
    return ["--web", web, "--quick", quick, "--long", "2"]


def measure(site: Site, options: argparse.Namespace) -> bool:
    people, managers = gather(site, options.users), arrive(site, "ward", 2)
    warm_up(people, options.workers[0])
    idle = one_at_a_time(people, min(IDLE_ACTS, len(people) * ACTS_IN_A_ROUND))
    crowd, tabs, runs = Crowd(site, people, idle), [me.tab for me, _ in people], []
    print(f"Idle: median {idle.percentile(50):.0f} ms, p95 {idle.percentile(95):.0f} ms.\n")
    columns = "Due a second | Done | Errors | Median ms | p95 ms | p95 ÷ idle | CPU ms an act"
    print(f"| Web, quick | {columns} |\n{'|---' * 8}|")
    for workers in options.workers:
        if site.options != serve_options(workers):
            site.options = serve_options(workers)
            site.restart()
            warm_up(people, workers)
        with kept_open(tabs, crowd.page_errors.append), solving(site, managers):
            runs.append(crowd.run(workers, 1, options.seconds))
            for speed in options.speeds:
                crowd.run(workers, speed, options.seconds / 2)
    crowd.print_acts(runs[0])
    met = [not each.errors and crowd.slowdown(each) <= MAX_RATIO for each in runs]
    print(f"\nNo error, and a p95 within {MAX_RATIO} times the idle site's:")
    print(*(f"{w}: {'yes' if ok else 'no'}" for w, ok in zip(options.workers, met, strict=True)))
    return any(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--users", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=30, help="Of the main run.")
    parser.add_argument("--workers", nargs="+", default=["2,1"], metavar="WEB,QUICK")
    parser.add_argument("--speeds", nargs="*", type=float, default=[], metavar="TIMES")
    options = parser.parse_args()
    with unstarted(options.setup) as site:
        site.options = serve_options(options.workers[0])
        with site:
            return int(not measure(site, options))


if __name__ == "__main__":
    sys.exit(main())
