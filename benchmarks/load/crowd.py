"""Signed-in people acting across the four workbenches, while two long rosters solve.

    uv run python -m benchmarks.load.crowd

The idle site does the same acts one at a time, with no roster. After the main run, people act
faster and faster until the site falls behind. All but the idle run is repeated for each --workers.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from itertools import cycle, islice
from random import Random
from statistics import quantiles
from threading import Event

from benchmarks.load.sites import SETUPS, Site, unstarted, wait_for
from benchmarks.load.visitors import ACTS_IN_A_ROUND, HABITS, Acts, Failed, Visitor, arrive

PAUSE = 10
MAX_RATIO = 3
KEEPING_UP = 0.9


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    ended: list[float] = field(default_factory=list)

    def time(self, act: Callable[[], object], due: float) -> None:
        """From when it was due, so that falling behind counts."""
        try:
            act()
        except (Failed, OSError, HTTPException, ValueError) as error:
            self.errors.append(str(error))
        self.ended.append(now := time.monotonic())
        self.seconds.append(now - due)

    def percentile(self, which: int) -> float:
        return 1000 * quantiles(self.seconds, n=100, method="inclusive")[which - 1]


def one_at_a_time(people: list[Acts], acts: int) -> Tally:
    tally = Tally()
    for each in islice(cycle(people), acts):
        tally.time(next(each), time.monotonic())
    return tally


def act_for(seconds: float, began: float, acts: Acts, pause: float, seed: int, tally: Tally) -> int:
    """Returns how many acts fell due. Those still not begun a while after the end are dropped."""
    dice, wanted = Random(seed), 0
    due = began + dice.uniform(0, pause)
    while due < began + seconds:
        wanted += 1
        if time.monotonic() < began + seconds + 2:
            time.sleep(max(0, due - time.monotonic()))
            tally.time(next(acts), due)
        due += dice.uniform(pause / 2, 3 * pause / 2)
    return wanted


def watch_for(seconds: float, began: float, me: Visitor, seed: int, tally: Tally) -> None:
    due, me.last_poll = began + Random(-seed).uniform(0, PAUSE), {}
    while due < began + seconds:
        time.sleep(max(0, due - time.monotonic()))
        tally.time(me.look, due)
        due = time.monotonic() + me.last_poll.get("pause", 1)


@dataclass
class Crowd:
    people: list[Acts]
    open_pages: list[Visitor]
    idle: Tally

    def stage(self, workers: str, speed: float, seconds: float) -> tuple[Tally, bool]:
        """Print a row. Returns the tally, and whether the site kept up."""
        tally, polls, began = Tally(), Tally(), time.monotonic() + 1
        run = partial(act_for, seconds, began)
        with ThreadPoolExecutor(len(self.people) + len(self.open_pages)) as pool:
            for seed, me in enumerate(self.open_pages):
                pool.submit(watch_for, seconds, began, me, seed, polls)
            acting = [
                pool.submit(run, acts, PAUSE / speed, seed, tally)
                for seed, acts in enumerate(self.people)
            ]
        tally.errors += polls.errors
        wanted = sum(each.result() for each in acting)
        done = sum(moment < began + seconds + 1 for moment in tally.ended)
        print(
            f"| {workers} | {wanted / seconds:.1f} | {done / seconds:.1f} | {len(tally.errors)} "
            f"| {tally.percentile(50):.0f} | {tally.percentile(95):.0f} "
            f"| {self.slowdown(tally):.1f} |",
            flush=True,
        )
        for error, times in Counter(tally.errors).most_common(3):
            print(f"{times} times: {error}", file=sys.stderr)
        return tally, done >= KEEPING_UP * wanted

    def slowdown(self, tally: Tally) -> float:
        return tally.percentile(95) / self.idle.percentile(95)


@contextmanager
def solving(site: Site, managers: list[Visitor]) -> Iterator[None]:
    """Keep each manager's roster solving, by starting it again whenever it ends."""
    stop = Event()

    def solve(me: Visitor) -> None:
        while not stop.is_set():
            reply = me.api("POST", "solve_roster", '{"seconds": 600}', Prefer="wait=0")
            assert reply["status"] == "working", reply["text"]
            call = f"calls/{reply['data']['call']}"
            while reply["status"] == "working":
                reply = me.api("DELETE" if stop.is_set() else "GET", call)
                time.sleep(0.5)

    under_way = "result = Job.objects.filter(queue='long', status='running').count()"
    with ThreadPoolExecutor(len(managers)) as pool:
        solves = [pool.submit(solve, each) for each in managers]
        try:
            wait_for(lambda: site.python(under_way) == len(managers))
            yield
        finally:
            stop.set()
    for each in solves:
        each.result()


def gather(site: Site, users: int) -> tuple[list[Visitor], list[Acts]]:
    """The four kinds take turns, and each person starts somewhere else in their round."""
    groups = [arrive(site, kind, users // len(HABITS)) for kind in HABITS]
    visitors, people = [], []
    for place, four in enumerate(zip(*groups, strict=True)):
        for me, habit in zip(four, HABITS.values(), strict=True):
            visitors.append(me)
            people.append(islice(habit(me, Random(len(people))), place % ACTS_IN_A_ROUND, None))
    return visitors, people


def warm_up(people: list[Acts], web_processes: int) -> None:
    first = people[: len(HABITS)]
    one_at_a_time(first, len(first) * ACTS_IN_A_ROUND * 2 * web_processes)


def serve_options(workers: str) -> list[str]:
    web, quick = workers.split(",")
    return ["--web", web, "--quick", quick, "--long", "2"]


def measure(site: Site, options: argparse.Namespace) -> bool:
    visitors, people = gather(site, options.users)
    managers = arrive(site, "ward", 2)
    warm_up(people, 1)
    idle = one_at_a_time(people, max(20, len(people) // 2))
    assert not idle.errors, idle.errors
    crowd, met = Crowd(people, visitors[: options.open_pages], idle), []
    print(f"Idle: median {idle.percentile(50):.0f} ms, p95 {idle.percentile(95):.0f} ms.\n")
    print("| Web, quick | Due a second | Done | Errors | Median ms | p95 ms | p95 ÷ idle |")
    print("|---" * 7 + "|")
    for workers in options.workers:
        if site.options != serve_options(workers):
            site.options = serve_options(workers)
            site.restart()
            warm_up(people, int(workers.split(",")[0]))
        with solving(site, managers):
            tally, kept_up = crowd.stage(workers, 1, options.seconds)
            met.append(not tally.errors and crowd.slowdown(tally) <= MAX_RATIO)
            for speed in options.faster:
                kept_up = kept_up and crowd.stage(workers, speed, options.seconds / 4)[1]
        if kept_up:
            print(f"With {workers} the site never fell behind: raise --faster.", file=sys.stderr)
    print(f"\nNo error, and a p95 within {MAX_RATIO} times the idle site's:")
    print(*(f"{w}: {'yes' if ok else 'no'}" for w, ok in zip(options.workers, met, strict=True)))
    return any(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="postgresql")
    parser.add_argument("--users", type=int, default=400)
    parser.add_argument("--seconds", type=float, default=40, help="Of the main run.")
    parser.add_argument("--workers", nargs="+", default=["1,1", "1,2", "2,2"], metavar="WEB,QUICK")
    parser.add_argument("--faster", nargs="*", type=float, default=[1.5, 2, 3, 5], metavar="TIMES")
    parser.add_argument("--open-pages", type=int, default=0, help="How many keep their page open.")
    options = parser.parse_args()
    with unstarted(options.setup) as site:
        site.options = serve_options(options.workers[0])
        with site:
            return int(not measure(site, options))


if __name__ == "__main__":
    sys.exit(main())
