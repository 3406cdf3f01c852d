"""Running the search threads, while the caller's thread keeps time and checks their rosters."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import TypeAlias

import numpy as np

from rota.engine.check import DECIMALS, check
from rota.engine.entities import Roster
from rota.engine.grid import Flags
from rota.engine.results import Improvement, Status, Verdict
from rota.engine.search.incumbent import Incumbent, Solution
from rota.engine.search.instance import Instance
from rota.engine.search.strategy import POLL_SECONDS, searches_for

Cancelled: TypeAlias = Callable[[], bool] | None
Progress: TypeAlias = Callable[[Improvement], None] | None

REPORT_SECONDS, SLOW_CHECK = 0.25, 0.5
REPORT_SHARE = 0.03
"""Of the time, the most that goes on checking rosters only to show them."""


@dataclass
class SearchResult:
    status: Status = "timeout"
    roster: Roster | None = None
    verdict: Verdict | None = None
    bound: float | None = None
    cancelled: bool = False

    @property
    def objective(self) -> float | None:
        return self.verdict.objective if self.verdict else None


class _Monitor:
    def __init__(self, instance: Instance, incumbent: Incumbent, began: float, progress: Progress):
        self.instance, self.incumbent, self.began, self.progress = (
            instance,
            incumbent,
            began,
            progress,
        )
        self.found, self.check_seconds = SearchResult(), 0.0
        self._seen: Solution | None = None
        self._due = self._checked_at = 0.0

    def catch_up(self) -> bool:
        found, bound, best = self.found, self.incumbent.bound, self.incumbent.best
        before = found.bound, self._seen
        if best is not self._seen and best is not None:
            self._seen, began, grid = best, time.monotonic(), self.instance.grid
            chosen = np.zeros(grid.size, dtype=bool)
            chosen[best.worked] = True
            roster = grid.roster(chosen)
            verdict = check(self.instance.problem, roster, grid)
            if not verdict.valid:
                raise RuntimeError(f"The search broke a hard rule: {verdict.broken[0].text}")
            found.roster, found.verdict = roster, verdict
            self._checked_at = time.monotonic()
            self.check_seconds = self._checked_at - began
        if abs(bound) < inf:
            cost = inf if found.objective is None else found.objective
            found.bound = cost if found.verdict and self.incumbent.closes(bound, cost) else bound
            found.bound = round(found.bound, DECIMALS)
        return before != (found.bound, self._seen)

    @property
    def has_just_checked(self) -> bool:
        """Whether a slow check has just ended. Cancel may have waited for it, and not for two."""
        return self.check_seconds > SLOW_CHECK and time.monotonic() < self._checked_at + SLOW_CHECK

    def report(self, *, last: bool = False) -> None:
        first = self._seen is None and self.incumbent.best is not None
        if not (last or first or (self.progress and time.monotonic() >= self._due)):
            return
        if self.catch_up() and self.progress:
            found, now = self.found, time.monotonic()
            self._due = now + max(REPORT_SECONDS, self.check_seconds / REPORT_SHARE)
            self.progress(
                Improvement(
                    seconds=round(now - self.began, 3),
                    objective=found.objective,
                    bound=found.bound,
                    roster=found.roster,
                )
            )


def search(
    instance: Instance,
    began: float,
    seconds: float,
    cancelled: Cancelled = None,
    progress: Progress = None,
    draft: Flags | None = None,
) -> SearchResult:
    """`began` is by `time.monotonic`. Both callbacks are only ever called on this thread."""
    if cancelled and cancelled():
        return SearchResult(cancelled=True)
    searches = searches_for(instance, warm=draft is not None)
    incumbent = Incumbent(len(searches), instance.step, began + seconds, draft)
    monitor = _Monitor(instance, incumbent, began, progress)
    # They are not waited for: HiGHS can take seconds to notice that it has been told to stop.
    running = [
        threading.Thread(target=thread.run, args=(work,), name="roster search")
        for thread, work in zip(incumbent.threads, searches, strict=True)
    ]
    try:
        for each in running:
            each.start()
        while not (incumbent.settled or incumbent.bound == inf or incumbent.failure):
            left = incumbent.ends - time.monotonic() - monitor.check_seconds
            monitor.found.cancelled = bool(cancelled and cancelled())
            if left <= 0 or monitor.found.cancelled or not any(each.is_alive() for each in running):
                break
            incumbent.changed.wait(min(left, POLL_SECONDS))
            incumbent.changed.clear()
            monitor.report()
        settled = incumbent.settled
    finally:
        incumbent.stop()
    if incumbent.failure:
        raise incumbent.failure
    if settled or not (monitor.found.cancelled and monitor.has_just_checked):
        monitor.report(last=True)
    if incumbent.bound == inf:
        return SearchResult("infeasible")
    if settled and monitor.found.bound == monitor.found.objective:
        monitor.found.status, monitor.found.cancelled = "optimal", False
    return monitor.found
