"""What a tool call costs beside a bare endpoint, and on a long history beside a short one.

    uv run python -m benchmarks.load.calls

Each figure is a median over HTTP, with the two sides taking turns. It needs Linux.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle
from statistics import median
from typing import Any

from benchmarks.load.sites import SETUPS, Site, children, cpu_seconds, unstarted
from benchmarks.load.visitors import Visitor, arrive

MAX_RATIO = 2
WARM_UP = 3
Act = Callable[[], object]

# For each kind of person: a read, and a write with two values to turn between.
TOOLS: dict[str, tuple[str, str, list[dict[str, Any]]]] = {
    "student": ("plan_status", "set_term", [{"term": 5, "credit_cap": c} for c in (18, 24)]),
    "manager": ("describe_roster", "set_swap_policy", [{"need_manager": b} for b in (True, False)]),
    "learner": ("get_learner_state", "set_focus", [{"dimension": "recall"}, {}]),
    "teacher": ("read_lesson_plan", "set_lesson_meta", [{"place": p} for p in ("Lab", "Hall")]),
}


def compare(site: Site, name: str, base: Act, other: Act, repeats: int) -> bool:
    """Print a row, and say whether `other` took at most twice as long as `base`."""
    (web,) = children(site, "web")
    samples: dict[Act, list[tuple[float, float]]] = {base: [], other: []}
    for _ in range(WARM_UP + repeats):
        for act, found in samples.items():
            cpu, wall = cpu_seconds(web), time.perf_counter()
            act()
            found.append((time.perf_counter() - wall, cpu_seconds(web) - cpu))
    (wall, cpu), (other_wall, other_cpu) = (
        [1000 * median(column) for column in zip(*found[WARM_UP:], strict=True)]
        for found in samples.values()
    )
    print(
        f"| {name} | {wall:.1f} | {other_wall:.1f} | {other_wall / wall:.2f} "
        f"| {cpu:.1f} | {other_cpu:.1f} | {other_cpu / cpu:.2f} |",
        flush=True,
    )
    return other_wall <= MAX_RATIO * wall


def heading(base: str, other: str) -> None:
    print(f"\n| ms | {base} | {other} | Ratio | CPU, {base} | CPU, {other} | Ratio |")
    print("|---" * 7 + "|")


def plain_call(site: Site, repeats: int) -> bool:
    """The tool checks its input, records one event and answers. Both sides send a token."""
    people = [site.person("student") for _ in range(5)]
    notebooks = cycle([each.create("notebook") for _ in range(4) for each in people])
    callers, numbers = cycle(people), count()

    def post(person: Any, path: str) -> None:
        body = json.dumps({"text": f"line {next(numbers)}"})
        response = person.request("POST", path, body)
        assert response.status == 200, response.body

    def tool() -> None:
        notes = next(notebooks)
        post(notes.person, f"/api/notebook/{notes.id}/add_line")

    heading("bare", "tool")
    return compare(site, "One write", lambda: post(next(callers), "/bare/row"), tool, repeats)


def acts_on(me: Visitor, kind: str, events: int) -> dict[str, Act]:
    read, tool, values = TOOLS[kind]
    turns = cycle(values)

    def write() -> int:
        return int(me.call(tool, **next(turns))["version"])

    write(), write()
    code = "from benchmarks.load.documents import lengthen; lengthen(id, events)"
    me.site.python(code, id=me.id, events=events // 2 * 2 - 2)
    acts = {"page": me.page, "check": partial(me.page, "live"), "read": partial(me.call, read)}
    acts["write"] = write
    if kind != "learner":  # A learner's record has no undo.
        acts["write and undo"] = lambda: me.call("undo_to", version=write() - 1) and next(turns)
    return acts


def long_history(site: Site, events: int, repeats: int) -> Iterator[bool]:
    heading("10 events", f"{events:,}")
    for kind in TOOLS:
        young, old = arrive(site, kind, 2)
        short, long = acts_on(young, kind, 10), acts_on(old, kind, events)
        for name in short:
            yield compare(site, f"{old.app}: {name}", short[name], long[name], repeats)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--events", type=int, default=10_000, help="0 leaves this part out.")
    parser.add_argument("--repeats", type=int, default=9, help="The plain call gets 20 times more.")
    options = parser.parse_args()
    settings = "benchmarks.load.settings"
    with unstarted(options.setup, DJANGO_SETTINGS_MODULE=settings) as site, site:
        met = [plain_call(site, 20 * options.repeats)]
        if options.events:
            met += long_history(site, options.events, options.repeats)
    print(f"\n{sum(met)} of {len(met)} ratios of time are at most {MAX_RATIO}.")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
