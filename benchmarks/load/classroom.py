"""A class that answers one question together, beside one learner who answers alone.

    uv run python -m benchmarks.load.classroom

Everyone has a year-old record and an open page, which refreshes after the answer. What is timed is
the answer, from the press to its reply. The site is the default one: `serve` with no option.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

from benchmarks.load.open_page import kept_open
from benchmarks.load.sites import SETUPS, Site, unstarted
from benchmarks.load.timings import Timings, cpu_used
from benchmarks.load.visitors import Act, Visitor, arrive

MAX_RATIO = 5
WARM_UP = 3
QUIET_MS = 10
"""The web processes are at rest when they use less CPU than this in a tenth of a second."""


def next_answer(me: Visitor, dice: Random) -> Act:
    options = me.write("get_current_question")["data"]["options"]
    return "answer", partial(me.write, "submit_answer", answer=[dice.choice(options)["id"]])


def settle(site: Site) -> None:
    """Wait until the open pages have caught up."""
    while True:
        before = cpu_used(site)
        time.sleep(0.1)
        if (cpu_used(site) - before)["web"] < QUIET_MS:
            return


def answer(learners: list[Visitor], spread: float, dice: Random, timings: Timings) -> int:
    """Each answers at a random moment within `spread` seconds. Returns the site's CPU ms."""
    site, acts = learners[0].site, [next_answer(me, dice) for me in learners]
    settle(site)
    before, start = cpu_used(site), time.monotonic() + 0.002 * len(learners)

    def press(act: Act, due: float) -> None:
        time.sleep(max(0, due - time.monotonic()))
        timings.time(act, due)

    with ThreadPoolExecutor(len(acts)) as pool:
        list(pool.map(press, acts, [start + dice.uniform(0, spread) for _ in acts]))
    settle(site)
    return (cpu_used(site) - before)["web"]


def row(label: str, timings: Timings, alone: Timings, cpu: int) -> bool:
    ratio = timings.percentile(95) / alone.percentile(95)
    print(
        f"| {label} | {len(timings.errors)} | {timings.percentile(50):.0f} "
        f"| {timings.percentile(95):.0f} | {ratio:.1f} | {cpu / len(timings.ended):.0f} |",
        flush=True,
    )
    timings.print_errors()
    return not timings.errors and ratio <= MAX_RATIO


def measure(site: Site, options: argparse.Namespace) -> bool:
    learners = arrive(site, "learner", options.learners, aged=True)
    dice, alone, page_errors = Random(1), Timings(), list[Exception]()
    columns = "Errors | Median ms | p95 ms | p95 ÷ one learner's | CPU ms an answer and its refresh"
    print(f"| Answers | {columns} |\n{'|---' * 6}|")
    with kept_open([me.tab for me in learners], page_errors.append):
        answer(learners[:WARM_UP], 0, dice, Timings())
        cpu = sum(answer([me], 0, dice, alone) for me in dice.choices(learners, k=options.alone))
        met = [row("One learner alone", alone, alone, cpu)]
        for spread in options.spreads:
            timings = Timings()
            cpu = sum(answer(learners, spread, dice, timings) for _ in range(options.rounds))
            when = f"within {spread:g} s" if spread else "in the same instant"
            met.append(row(f"{len(learners)} {when}", timings, alone, cpu))
    for error in page_errors:
        print(f"An open page: {error!r}", file=sys.stderr)
    print(f"\n{sum(met[1:])} of {len(met[1:])} rows are within {MAX_RATIO} times, with no error.")
    return all(met) and not page_errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--learners", type=int, default=60)
    parser.add_argument("--spreads", nargs="+", type=float, default=[0, 3, 5], metavar="SECONDS")
    parser.add_argument("--rounds", type=int, default=2, help="Questions for each spread.")
    parser.add_argument("--alone", type=int, default=40, help="Answers that are given alone.")
    options = parser.parse_args()
    with unstarted(options.setup) as site, site:
        return int(not measure(site, options))


if __name__ == "__main__":
    sys.exit(main())
