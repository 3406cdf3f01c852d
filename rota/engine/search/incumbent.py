"""The incumbent (the best roster so far) and the bound, which the search threads share.

Threads race, yet a solve that ends optimal must give the same roster every time. So each thread has
a deterministic clock that counts its work, in units of about a second. It sees another's roster
only once its own clock is some way past the time of that find, and waits if the other is behind.
What a thread does therefore never depends on real time, which only says when to stop.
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
    moved: int = 0
    """The cells in which it differs from the draft that the search started from."""


@dataclass(frozen=True, eq=False)
class Solution:
    score: Score
    stamp: tuple[float, int]
    """The finder's clock, and its thread."""
    worked: Ints

    @property
    def rank(self) -> tuple[Score, tuple[float, int]]:
        return self.score, self.stamp


class Incumbent:
    def __init__(self, threads: int, step: float, ends: float, draft: Flags | None = None) -> None:
        self.step, self.ends, self.draft = step, ends, draft
        self.threads = [SearchThread(self, number) for number in range(threads)]
        self.best: Solution | None = None
        """It always keeps the hard rules."""
        self.bound = -inf
        self.breaking_ties = False
        """Whether a thread will look for an equal roster nearer the draft, once it has a proof."""
        self.stopped = False
        self.failure: BaseException | None = None
        self.ticked, self.changed = threading.Condition(), threading.Event()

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
                self.changed.set()

    @property
    def gap_closed(self) -> bool:
        return self.best is not None and self.closes(self.bound, self.best.score.cost)

    @property
    def settled(self) -> bool:
        """Whether the best roster is optimal, and no thread can still find its equal earlier."""
        with self.ticked:
            best = None if self.breaking_ties else self.best
            return bool(
                best and self.gap_closed and all(each.stamp > best.stamp for each in self.threads)
            )

    def stop(self) -> None:
        with self.ticked:
            self.stopped = True
            self.ticked.notify_all()


class SearchThread:
    def __init__(self, incumbent: Incumbent, number: int) -> None:
        self.incumbent, self.number = incumbent, number
        self.clock = 0.0
        self.best: Solution | None = None
        """The best that this thread knows of, which may break hard rules."""
        self.inbox: deque[Solution] = deque()
        self.alone = False
        self.awaited = inf
        """While this thread waits: the time that the others' clocks must reach."""
        self.random = np.random.default_rng(number)

    @property
    def stamp(self) -> tuple[float, int]:
        return self.clock, self.number

    @property
    def cutoff(self) -> float:
        return self.best.score.cost if self.best and not self.best.score.broken else inf

    @property
    def seconds_left(self) -> float:
        return self.incumbent.ends - time.monotonic()

    def run(self, work: Callable[["SearchThread"], None]) -> None:
        try:
            work(self)
            self.tick(inf)
        except Stopped:
            pass
        except BaseException as error:
            self.incumbent.failure = error
        self.incumbent.changed.set()

    def tick(self, work: float) -> bool:
        """Count some work, and say whether to carry on."""
        with self.incumbent.ticked:
            self.clock += work
            # A thread that is woken in vain takes the interpreter from this one.
            if any(self.clock >= each.awaited for each in self.incumbent.threads):
                self.incumbent.ticked.notify_all()
        if self.incumbent.gap_closed:
            self.incumbent.changed.set()
        return not self.incumbent.stopped

    def spend(self, work: float) -> None:
        if not self.tick(work) or self.seconds_left <= 0:
            raise Stopped

    def offer(self, chosen: Flags, score: Score) -> bool:
        """Offer a roster, and say whether this thread knows of none better."""
        if self.incumbent.draft is not None:
            score = score._replace(moved=int(np.count_nonzero(chosen != self.incumbent.draft)))
        if self.best and self.best.score <= score:
            if level := self.best.score == score:
                # Moving to an equal roster gives the next neighbourhood something new to work on.
                self.best = replace(self.best, worked=np.flatnonzero(chosen))
            return level
        incumbent, self.best = self.incumbent, Solution(score, self.stamp, np.flatnonzero(chosen))
        with incumbent.ticked:
            for other in incumbent.threads:
                if other is not self and not (score.broken or self.alone or other.alone):
                    other.inbox.append(self.best)
            if not score.broken and (
                incumbent.best is None or self.best.rank < incumbent.best.rank
            ):
                incumbent.best = self.best
                incumbent.changed.set()
        self.tick(1e-9)
        return True

    def stop_sharing(self) -> None:
        """Stop sharing, before work whose clock is too uneven for others to wait on."""
        self.synchronise()
        with self.incumbent.ticked:
            self.alone = True
            self.incumbent.ticked.notify_all()

    def synchronise(self, lag: float | None = None) -> None:
        """Catch up with what the other threads had found a little while ago."""
        incumbent = self.incumbent
        visible_until = self.clock - (LAG + LAG_SHARE * self.clock if lag is None else lag)
        with incumbent.ticked:
            self.awaited = visible_until
            incumbent.ticked.wait_for(
                lambda: (
                    incumbent.stopped
                    or all(e.alone or e.clock >= visible_until for e in incumbent.threads)
                )
            )
            self.awaited = inf
            while self.inbox and self.inbox[0].stamp[0] < visible_until:
                solution = self.inbox.popleft()
                if self.best is None or solution.rank < self.best.rank:
                    self.best = solution
        self.spend(0)
