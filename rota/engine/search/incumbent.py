"""Where the lanes of a search, each on its own thread, tell each other what they have found.

Threads race, yet a solve that ends optimal must give the same roster every time. So each lane keeps
a clock that counts its work, in units of about a second. A lane sees another's roster only once its
own clock is some way past the moment of the find, and waits if the other has not got that far.
What a lane does therefore never depends on real time, which only says when to stop.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from rota.engine.grid import Flags, Ints

TOLERANCE = 1e-6
LAG, LAG_SHARE = 0.1, 0.1


class Stopped(Exception):
    """The search is over, for whatever reason."""


class Score(NamedTuple):
    """Lower is better."""

    broken: float
    """By how much the hard rules are broken."""
    changes: int
    """In a repair."""
    cost: float


@dataclass(frozen=True, eq=False)
class Find:
    score: Score
    stamp: tuple[float, int]
    """The finder's clock, and its lane."""
    worked: Ints

    @property
    def rank(self) -> tuple[Score, tuple[float, int]]:
        return self.score, self.stamp


class Board:
    def __init__(self, lanes: int, step: float, ends: float) -> None:
        self.step, self.ends = step, ends
        self.lanes = [Lane(self, number) for number in range(lanes)]
        self.best: Find | None = None
        """Always valid."""
        self.bound = -inf
        self.stopped = False
        self.failure: BaseException | None = None
        self.ticked, self.news = threading.Condition(), threading.Event()

    def rounded(self, bound: float) -> float:
        """The least cost that a roster can have, at or above `bound`."""
        if not self.step or abs(bound) == inf:
            return bound
        return ceil((bound - TOLERANCE - 1e-9 * abs(bound)) / self.step - 1e-4) * self.step

    def closes(self, bound: float, cost: float) -> bool:
        return self.rounded(bound) >= cost - TOLERANCE - 1e-9 * abs(cost)

    def prove(self, bound: float) -> None:
        """No valid roster costs less. Infinity says that there is none."""
        with self.ticked:
            if (bound := max(0, self.rounded(bound))) > self.bound:
                self.bound = bound
                self.news.set()

    @property
    def met(self) -> bool:
        return self.best is not None and self.closes(self.bound, self.best.score.cost)

    @property
    def settled(self) -> bool:
        """Whether the best roster is optimal, and no lane can still find its equal earlier."""
        with self.ticked:
            best = self.best
            return bool(best and self.met and all(each.stamp > best.stamp for each in self.lanes))

    def stop(self) -> None:
        with self.ticked:
            self.stopped = True
            self.ticked.notify_all()


class Lane:
    def __init__(self, board: Board, number: int) -> None:
        self.board, self.number = board, number
        self.clock = 0.0
        self.best: Find | None = None
        """The best that this lane knows of, which may break hard rules."""
        self.inbox: deque[Find] = deque()
        self.alone = False
        self.awaited = inf
        """While this lane waits: the time that the others' clocks must reach."""
        self.random = np.random.default_rng(number)

    @property
    def stamp(self) -> tuple[float, int]:
        return self.clock, self.number

    @property
    def cutoff(self) -> float:
        return self.best.score.cost if self.best and not self.best.score.broken else inf

    @property
    def seconds_left(self) -> float:
        return self.board.ends - time.monotonic()

    def run(self, work: Callable[["Lane"], None]) -> None:
        try:
            work(self)
            self.tick(inf)
        except Stopped:
            pass
        except BaseException as error:
            self.board.failure = error
        self.board.news.set()

    def tick(self, work: float) -> bool:
        """Count some work, and say whether to carry on."""
        with self.board.ticked:
            self.clock += work
            # A lane that is woken in vain takes the interpreter from this one.
            if any(self.clock >= each.awaited for each in self.board.lanes):
                self.board.ticked.notify_all()
        if self.board.met:
            self.board.news.set()
        return not self.board.stopped

    def spend(self, work: float) -> None:
        if not self.tick(work) or self.seconds_left <= 0:
            raise Stopped

    def post(self, chosen: Flags, score: Score) -> bool:
        """Offer a roster, and say whether this lane knows of none better."""
        if self.best and self.best.score <= score:
            if level := self.best.score == score:
                # Moving to an equal roster gives the next neighbourhood something new to work on.
                self.best = replace(self.best, worked=np.flatnonzero(chosen))
            return level
        board, self.best = self.board, Find(score, self.stamp, np.flatnonzero(chosen))
        with board.ticked:
            for other in board.lanes:
                if other is not self and not (score.broken or self.alone or other.alone):
                    other.inbox.append(self.best)
            if not score.broken and (board.best is None or self.best.rank < board.best.rank):
                board.best = self.best
                board.news.set()
        self.tick(1e-9)
        return True

    def go_alone(self) -> None:
        """Stop sharing, before work whose clock is too uneven for others to wait on."""
        self.look()
        with self.board.ticked:
            self.alone = True
            self.board.ticked.notify_all()

    def look(self, lag: float | None = None) -> None:
        """Catch up with what the other lanes had found a little while ago."""
        board = self.board
        horizon = self.clock - (LAG + LAG_SHARE * self.clock if lag is None else lag)
        with board.ticked:
            self.awaited = horizon
            board.ticked.wait_for(
                lambda: board.stopped or all(e.alone or e.clock >= horizon for e in board.lanes)
            )
            self.awaited = inf
            while self.inbox and self.inbox[0].stamp[0] < horizon:
                find = self.inbox.popleft()
                if self.best is None or find.rank < self.best.rank:
                    self.best = find
        self.spend(0)
