"""CPU time and memory of pages and tools on year-old documents, beside new ones of the same size.

    uv run python -m benchmarks.age [--only rota] [--rounds 3] [--all]

Each round changes both documents, opens their pages, and calls each tool in a transaction that is
rolled back. A call that needs a job or an approval is measured until it is suspended. Time is the
least of the rounds, and memory is the peak that Python allocates in one more. It exits with 1 if a
ratio is over 1.5.
"""

import argparse
import gc
import json
import os
import sys
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import process_time
from typing import TYPE_CHECKING, Any

import django

if TYPE_CHECKING:
    from benchmarks.aged.cases import Scene

TARGET, WORST_SHOWN = 1.5, 5
Work = Callable[[], object]
Meter = Callable[[Work], float]
Figures = dict[str, tuple[float, float]]
"""By page or tool, for the new document and for the old."""


class NotDone(Exception):
    """The page or the call was refused, so its cost says nothing."""


def milliseconds(work: Work) -> float:
    began = process_time()
    work()
    return 1000 * (process_time() - began)


def kilobytes(work: Work) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1000
    finally:
        tracemalloc.stop()


class Visitor:
    """Signed in to a scene's documents, in each role."""

    def __init__(self, scene: "Scene") -> None:
        from django.test import Client

        self.scene = scene
        self.clients = {role: Client(headers={"Host": "localhost"}) for role in scene.seats}
        for role, (user, _document) in scene.seats.items():
            self.clients[role].force_login(user)

    def change(self, number: int, meter: Meter) -> float:
        return meter(partial(self._post, *self.scene.change(number)))

    def open(self, label: str, meter: Meter) -> float:
        from django.db import transaction

        with transaction.atomic():  # A job that the page asks for then runs after it.
            return meter(partial(self._get, *self.scene.pages[label]))

    def call(self, role: str, tool: str, meter: Meter) -> float:
        from django.db import transaction

        with transaction.atomic():
            for step in self.scene.first.get(tool, ()):
                self._call(*step)()
            cost = meter(self._call(role, tool))
            transaction.set_rollback(True)
        return cost

    def _call(self, role: str, tool: str) -> Work:
        arguments = self.scene.arguments.get(tool, {})
        return partial(self._post, role, tool, arguments() if callable(arguments) else arguments)

    def _get(self, role: str, address: str) -> None:
        response = self.clients[role].get(address)
        if response.status_code != 200:
            raise NotDone(f"HTTP {response.status_code}")

    def _post(self, role: str, tool: str, arguments: dict[str, Any]) -> None:
        document = self.scene.seats[role][1]
        address = f"/api/{document.workbench}/{document.pk}/{tool}"
        reply = self.clients[role].post(address, json.dumps(arguments), "application/json").json()
        if reply["status"] not in ("ok", "working", "awaiting_approval"):
            raise NotDone(reply["text"])


def cases(name: str, scene: "Scene", number: int) -> Iterator[tuple[str, Callable[..., float]]]:
    """Those of one round. Each takes a visitor and a meter."""
    from handrail.actions import workbench_named

    yield "the round's change", partial(Visitor.change, number=number)
    for label in scene.pages:
        yield label, partial(Visitor.open, label=label)
    for tool, action in workbench_named(name).actions.items():
        role = next((each for each in scene.seats if each in action.roles), None)
        if role:
            yield tool, partial(Visitor.call, role=role, tool=tool)


def measure(name: str, rounds: int) -> tuple[Figures, Figures, dict[str, str]]:
    """The times, the memory, and why each of the rest was left out."""
    from benchmarks.aged.cases import SCENES
    from handrail.actions import workbench_named

    visitors = [Visitor(SCENES[name](old=old)) for old in (False, True)]
    gc.collect()
    gc.freeze()  # A full collection would be charged to whichever call it fell in.
    found: dict[Meter, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    refused: dict[str, str] = {}
    for number, meter in enumerate([*[milliseconds] * rounds, kilobytes]):
        for label, case in cases(name, visitors[0].scene, number):
            try:
                if label not in refused:  # The two take turns, so a busy moment slows both alike.
                    found[meter][label].append([case(each, meter=meter) for each in visitors])
            except NotDone as reason:
                refused[label] = str(reason)
    done = [label for label in found[kilobytes] if label not in refused]
    times, memory = (
        {label: tuple(map(min, zip(*found[meter][label], strict=True))) for label in done}
        for meter in (milliseconds, kilobytes)
    )
    others = set(workbench_named(name).actions) - {*done, *refused}
    return times, memory, refused | dict.fromkeys(sorted(others), "Nobody here has its role.")


def report(name: str, times: Figures, memory: Figures, *, everything: bool) -> bool:
    """Whether the target is met."""
    slower, larger = ({k: old / new for k, (new, old) in each.items()} for each in (times, memory))
    worst = sorted(times, key=lambda label: -max(slower[label], larger[label]))
    missed = [label for label in worst if max(slower[label], larger[label]) > TARGET]
    print(
        f"\n{name}: {len(worst)} measured, {len(missed)} over {TARGET}. Median ratio: "
        f"time {median(slower.values()):.2f}, memory {median(larger.values()):.2f}.\n\n"
        "| Worst first | New, ms | Old | Ratio | New, kB | Old | Ratio |\n" + "|---" * 7 + "|"
    )
    for label in worst if everything else worst[: max(WORST_SHOWN, len(missed))]:
        figures = (*times[label], slower[label], *memory[label], larger[label])
        print(
            "| {} | {:.1f} | {:.1f} | {:.2f} | {:.0f} | {:.0f} | {:.2f} |".format(label, *figures)
        )
    return not missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ["planner", "rota", "mastery", "lessonplan"]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--all", action="store_true", help="every row, and why any is left out")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.age", *sys.argv[1:]])
    prepare()
    met = []
    for name in options.only:
        times, memory, left_out = measure(name, options.rounds)
        met.append(report(name, times, memory, everything=options.all))
        print("\nLeft out, for want of arguments or of a state:", ", ".join(left_out), flush=True)
        for label, reason in left_out.items() if options.all else ():
            print(f"- {label}: {' '.join(reason.split())[:200]}")
    return 0 if all(met) else 1


def prepare() -> None:
    """An empty site. A job runs as its call commits, so never for a call that is rolled back."""
    from celery import current_app
    from django.conf import settings
    from django.db import connection

    from handrail.server import storage

    current_app.conf.CELERY_TASK_ALWAYS_EAGER = True
    settings.CALL_WAIT_SECONDS = 0
    storage.prepare()
    connection.connection.execute("PRAGMA synchronous=OFF")


if __name__ == "__main__":
    sys.exit(main())
