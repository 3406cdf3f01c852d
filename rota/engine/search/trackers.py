"""Each of a person's rules as a small machine that reads one option a day, and charges for it.

A state is a whole number. It is 0 before the tracker's first day, but for a run that continues
from the history. A cost of infinity bans the option.
"""

from abc import ABC, abstractmethod
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.formulation import last_run
from rota.engine.terms import LongestRun, ShortestRun

MAX_OPEN_GROUPS = 40


class TooLarge(Exception):
    """It would take too many states."""


def charged(units: NDArray[Any], price: float) -> Floats:
    """The price may be infinite."""
    return np.where(units > 0, inf, 0.0) if price == inf else np.maximum(0, units) * float(price)


class Tracker(ABC):
    days: range

    @abstractmethod
    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        """By state and option, or in a shape that broadcasts to it: the next state, and the cost.

        `states` is a column.
        """


class Worked(Tracker):
    """Whether the day before was worked, which counting weekends needs."""

    def __init__(self, days: int, options: int) -> None:
        self.days, self.worked = range(days), np.minimum(1, np.arange(options))

    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        return self.worked, np.zeros(1)


class Run(Tracker):
    """The state is the length of the run so far, up to the term's limit."""

    def __init__(self, term: LongestRun | ShortestRun, works: Flags, days: int) -> None:
        self.term, self.continues = term, works == term.working
        self.days = range(days if term.until is None else term.until)

    def start(self, past: Flags) -> int:
        working, length, closed = last_run(past)
        if length and working != self.term.working:
            return 0
        exempt = isinstance(self.term, ShortestRun) and not closed
        return self.term.days if exempt else min(length, self.term.days)

    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        term = self.term
        if isinstance(term, LongestRun):
            units = self.continues * (states // term.days)
        else:
            units = (~self.continues & (states > 0)) * (term.days - states)
        after = self.continues * np.minimum(states + 1, term.days)
        return after, charged(units * (day >= term.since), term.price)


class Pairs(Tracker):
    """The state numbers what each option would cost on each of the next few days."""

    def __init__(self, counts: Ints, price: float) -> None:
        """See `pair_counts`. Pairs within one day are not its concern."""
        self.days, self.price = range(len(counts)), price
        self.counts = counts[:, 1:].transpose(0, 2, 1, 3)
        self._pending = [np.zeros(self.counts.shape[2:], dtype=np.int64)]
        self._numbers = {self._pending[0].tobytes(): 0}
        self._known: dict[tuple[int, int], tuple[list[int], Ints]] = {}

    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        distinct, places = np.unique(states.ravel(), return_inverse=True)
        after, units = zip(*(self._row(day, state) for state in distinct.tolist()), strict=True)
        return np.array(after)[places], charged(np.array(units), self.price)[places]

    def _row(self, day: int, state: int) -> tuple[list[int], Ints]:
        if (day, state) not in self._known:
            pending, ahead = self._pending[state], self.counts[day].copy()
            ahead[:, :-1] += pending[1:]
            ahead = np.minimum(ahead, 1) if self.price == inf else ahead
            self._known[day, state] = [self._number(each) for each in ahead], pending[0]
        return self._known[day, state]

    def _number(self, pending: Ints) -> int:
        number = self._numbers.setdefault(pending.tobytes(), len(self._pending))
        if number == len(self._pending):
            self._pending.append(pending)
        return number


class Groups(Tracker):
    """So many groups of slots must stay free, unless a slot of `veto` is worked.

    The state holds how many have so far, and a bit for each group under way that has not.
    """

    def __init__(self, touches: Flags, veto: Flags, first: int, needed: int, price: float) -> None:
        """`touches` is by day from `first`, option and group, and `veto` by day and option."""
        self.days = range(first, first + len(veto))
        self.touches, self.veto, self.needed, self.price = touches, veto, needed, price
        on_day = np.asarray(touches.any(axis=1))
        self.last = len(veto) - 1 - on_day[::-1].argmax(axis=0)
        each = np.arange(-1, len(veto))[:, None]
        self.open: Flags = (on_day.argmax(axis=0) <= each) & (each < self.last)

    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        at = day - self.days.start
        before, after = self.open[at], self.open[at + 1]
        if after.sum() > MAX_OPEN_GROUPS:
            raise TooLarge
        bits, free = np.divmod(states, self.needed + 1)
        earlier = (bits[..., None] >> np.maximum(0, np.cumsum(before) - 1)) & before
        touched = self.touches[at] | (earlier > 0)
        free = free + (~touched[..., self.last == at]).sum(axis=2)
        free = np.where(self.veto[at], self.needed, np.minimum(free, self.needed))
        bits = (touched[..., after] << np.arange(after.sum())).sum(axis=2) * (free < self.needed)
        short = (self.needed - free) * (day == self.days[-1])
        return bits * (self.needed + 1) + free, charged(short, self.price)


class Total(Tracker):
    """A sum over a few days. The state is the sum so far, as far as its limits tell."""

    def __init__(self, gains: Ints, first: int, sides: tuple[float, float, float, float]) -> None:
        """`gains` is by day from `first`, and option."""
        self.days, self.gains = range(first, first + len(gains)), gains
        self.low, self.high, self.under, self.over = sides

    def step(self, day: int, states: Ints) -> tuple[Ints, Floats]:
        total = states + self.gains[day - self.days.start]
        cost = charged(total - self.high, self.over)
        if day == self.days[-1]:
            cost += charged(self.low - total, self.under)
        return np.minimum(total, int(max(0, self.low if self.high == inf else self.high))), cost
