"""Running the lanes, while the caller's own thread watches the time and checks their rosters."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import TypeAlias

import numpy as np

from rota.engine.check import DECIMALS, check
from rota.engine.entities import Roster
from rota.engine.results import Improvement, Status, Verdict
from rota.engine.search.incumbent import Board, Find
from rota.engine.search.instance import Statement
from rota.engine.search.strategy import POLL_SECONDS, lanes_for

Cancelled: TypeAlias = Callable[[], bool] | None
Progress: TypeAlias = Callable[[Improvement], None] | None

REPORT_SECONDS, SLOW_CHECK = 0.25, 0.5
REPORT_SHARE = 0.03
"""Of the time, the most that goes on checking rosters only to show them."""


@dataclass
class Ending:
    status: Status = "timeout"
    roster: Roster | None = None
    verdict: Verdict | None = None
    bound: float | None = None
    cancelled: bool = False

    @property
    def objective(self) -> float | None:
        return self.verdict.objective if self.verdict else None


class _Watch:
    def __init__(self, statement: Statement, board: Board, began: float, progress: Progress):
        self.statement, self.board, self.began, self.progress = statement, board, began, progress
        self.ending, self.check_seconds = Ending(), 0.0
        self._seen: Find | None = None
        self._due = self._checked_at = 0.0

    def catch_up(self) -> bool:
        ending, bound, best = self.ending, self.board.bound, self.board.best
        before = ending.bound, self._seen
        if best is not self._seen and best is not None:
            self._seen, began, grid = best, time.monotonic(), self.statement.grid
            chosen = np.zeros(grid.size, dtype=bool)
            chosen[best.worked] = True
            roster = grid.roster(chosen)
            verdict = check(self.statement.problem, roster, grid)
            if not verdict.valid:
                raise RuntimeError(f"The search broke a hard rule: {verdict.broken[0].text}")
            ending.roster, ending.verdict = roster, verdict
            self._checked_at = time.monotonic()
            self.check_seconds = self._checked_at - began
        if abs(bound) < inf:
            cost = inf if ending.objective is None else ending.objective
            ending.bound = cost if ending.verdict and self.board.closes(bound, cost) else bound
            ending.bound = round(ending.bound, DECIMALS)
        return before != (ending.bound, self._seen)

    @property
    def has_just_checked(self) -> bool:
        """Whether a slow check has just ended. Cancel may have waited for it, and not for two."""
        return self.check_seconds > SLOW_CHECK and time.monotonic() < self._checked_at + SLOW_CHECK

    def report(self, *, last: bool = False) -> None:
        first = self._seen is None and self.board.best is not None
        if not (last or first or (self.progress and time.monotonic() >= self._due)):
            return
        if self.catch_up() and self.progress:
            ending, now = self.ending, time.monotonic()
            self._due = now + max(REPORT_SECONDS, self.check_seconds / REPORT_SHARE)
            self.progress(
                Improvement(
                    seconds=round(now - self.began, 3),
                    objective=ending.objective,
                    bound=ending.bound,
                    roster=ending.roster,
                )
            )


def search(
    statement: Statement,
    began: float,
    seconds: float,
    cancelled: Cancelled = None,
    progress: Progress = None,
) -> Ending:
    """`began` is by `time.monotonic`. Both callbacks are only ever called on this thread."""
    if cancelled and cancelled():
        return Ending(cancelled=True)
    works = lanes_for(statement)
    board = Board(len(works), statement.step, began + seconds)
    watch = _Watch(statement, board, began, progress)
    # They are not waited for: HiGHS can take seconds to notice that it has been told to stop.
    threads = [
        threading.Thread(target=lane.run, args=(work,), name="roster search")
        for lane, work in zip(board.lanes, works, strict=True)
    ]
    try:
        for thread in threads:
            thread.start()
        while not (board.settled or board.bound == inf or board.failure):
            left = board.ends - time.monotonic() - watch.check_seconds
            watch.ending.cancelled = bool(cancelled and cancelled())
            if left <= 0 or watch.ending.cancelled or not any(t.is_alive() for t in threads):
                break
            board.news.wait(min(left, POLL_SECONDS))
            board.news.clear()
            watch.report()
        settled = board.settled
    finally:
        board.stop()
    if board.failure:
        raise board.failure
    if settled or not (watch.ending.cancelled and watch.has_just_checked):
        watch.report(last=True)
    if board.bound == inf:
        return Ending("infeasible")
    if settled and watch.ending.bound == watch.ending.objective:
        watch.ending.status, watch.ending.cancelled = "optimal", False
    return watch.ending
