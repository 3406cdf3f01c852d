"""How long people waited, what failed, and where the machine's time went meanwhile."""

import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from statistics import quantiles

from benchmarks.load.open_page import Broken
from benchmarks.load.sites import Site, children, cpu_seconds
from benchmarks.load.visitors import Act, Failed

PROCESSES = {"web": "web", "quick workers": "worker quick", "long workers": "worker long"}


@dataclass
class Timings:
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """By the name of the act."""
    errors: list[object] = field(default_factory=list)
    ended: list[float] = field(default_factory=list)

    def time(self, act: Act, due: float) -> None:
        """From when it was due, so that falling behind counts."""
        name, work = act
        self.attempt(work)
        self.ended.append(now := time.monotonic())
        self.seconds[name].append(now - due)

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except (Failed, Broken, OSError, HTTPException, ValueError) as error:
            self.errors.append(error)

    def percentile(self, which: int, name: str = "") -> float:
        """In milliseconds, of one act or of all. Not a number if there was none."""
        found = [s for act, each in self.seconds.items() if name in ("", act) for s in each]
        if len(found) < 2:
            return 1000 * found[0] if found else float("nan")
        return 1000 * quantiles(found, n=100, method="inclusive")[which - 1]

    def print_errors(self) -> None:
        for error, times in Counter(map(repr, self.errors)).most_common(3):
            print(f"{times} times: {error}", file=sys.stderr)


def cpu_used(site: Site) -> Counter[str]:
    """Milliseconds so far, by kind of process. The visitors are this one."""
    pids = {name: children(site, kind) for name, kind in PROCESSES.items()}
    pids["visitors"] = [os.getpid()]
    return Counter({name: round(1000 * sum(map(cpu_seconds, each))) for name, each in pids.items()})
