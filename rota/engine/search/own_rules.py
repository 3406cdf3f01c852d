"""Building each person's own rules, hard or soft, into their pricing problem.

A rule on one day becomes the costs of that day's options, and a long sum becomes a counter. The
rest go into the automaton, tier by tier while it stays small. What fits nowhere is a linking row.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import astuple, replace
from math import ceil, floor, inf
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.automata import automaton
from rota.engine.search.instance import Instance, Owned
from rota.engine.search.options import pair_counts
from rota.engine.search.pricing_kernel import FAR, Automaton, Counters
from rota.engine.search.trackers import (
    Groups,
    Pairs,
    Run,
    TooLarge,
    Total,
    Tracker,
    Worked,
    charged,
)
from rota.engine.terms import (
    HARD,
    Apart,
    Combination,
    LongestRun,
    OneADay,
    ShortestRun,
    Sum,
    Term,
    Touched,
)

MAX_COUNTERS, MAX_GAIN = 64, 2**15 - 1
MAX_STATES = 3000
MAX_ENTRIES = 400_000
"""A week's sums go into the automaton only if the table of costs to go stays within this."""
CLASHES, SHORT_RUNS, RUNS, RESTS, DAY_SUMS, WEEK_SUMS = range(6)
SHORT_RUN, DAY_SUM, WEEK_SUM = 7, 2, 7

Shared = TypeVar("Shared")


class _Tracked(NamedTuple):
    tier: int
    tracker: Tracker
    source: Owned | None = None
    start: int = 0


class _Counter(NamedTuple):
    gains: NDArray[np.int16]
    sides: tuple[float, float, float, float]


class OwnRules:
    def __init__(self, instance: Instance, options: Flags) -> None:
        self.grid, self.options = instance.grid, options
        people, self.days, self.width = self.grid.shape
        self.costs = np.zeros((people, self.days, len(options)))
        """By person, day and option."""
        self.left: list[Owned] = []
        self.automata: dict[int, tuple[Automaton, int]] = {}
        """By person, with the state in which they start."""
        self._counters: dict[int, list[_Counter]] = defaultdict(list)
        self._shared: dict[Hashable, object] = {}
        worked = _Tracked(CLASHES, Worked(self.days, len(options)))
        self._tracked = [[worked] for _ in range(people)]
        for person, clashes in enumerate(instance.clashes):
            self._take_pairs(Apart(person, clashes.pairs, HARD), None)
            if clashes.single:
                self.costs[person, :, 1 + self.width :] = inf
        self.left += [owned for owned in instance.terms if not self._take(owned)]
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for person, tracked in enumerate(self._tracked):
            alike[tuple(each.tracker for each in tracked)].append(person)
        for group in alike.values():
            self._build(group)

    def counters(self, person: int) -> Counters:
        own = self._counters.pop(person, [])
        gains = np.zeros((self.days, len(self.options), 2, len(own)), dtype=np.int16)
        for at, each in enumerate(own):
            gains[..., at] = each.gains
        return Counters(gains, *np.array([each.sides for each in own]).reshape(-1, 4).T.copy())

    def _build(self, people: list[int]) -> None:
        """One automaton for people who have the same trackers."""
        tracked = self._tracked[people[0]]
        starts = np.array([[each.start for each in self._tracked[person]] for person in people])
        span = max(
            (min(c.sides[1], c.gains.max(axis=(1, 2)).sum()) for c in self._counters[people[0]]),
            default=0,
        )
        for tier in sorted({each.tier for each in tracked}, reverse=True):
            kept = [at for at, each in enumerate(tracked) if each.tier <= tier]
            with suppress(TooLarge):
                limit = inf if tier == CLASHES else MAX_STATES
                trackers, shape = [tracked[at].tracker for at in kept], self.costs.shape[1:]
                made, first = automaton(trackers, starts[:, kept], shape, limit)
                states = (made.after >= 0).any(axis=2).sum(axis=1)[made.layer].sum()
                if tier < WEEK_SUMS or states * span / 2 <= MAX_ENTRIES:
                    break
        for person, start in zip(people, first.tolist(), strict=True):
            self.automata[person] = made, start
            dropped = (e.source for e in self._tracked[person] if e.source and e.tier > tier)
            self.left += [owned for owned in dropped if not self._count(owned[1])]

    def _once(self, key: Hashable, make: Callable[[], Shared]) -> Shared:
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]  # type: ignore[return-value]

    def _take(self, owned: Owned) -> bool:
        match term := owned[1]:
            case Sum():
                return self._take_sum(term, owned)
            case Apart() if term.price < HARD:
                self._take_pairs(term, owned)
            case LongestRun() | ShortestRun():
                self._take_run(term, owned)
            case Combination():
                return self._take_groups(term, term.worked, term.free, 1, owned)
            case Touched() if (needed := len(term.groups) - term.most) > 0:
                nothing = np.zeros(0, dtype=np.int64)
                return self._count(term) or self._take_groups(
                    term, term.groups, nothing, needed, owned
                )
            case _:
                return isinstance(term, Apart | Touched | OneADay)
        return True

    def _take_pairs(self, term: Apart, source: Owned | None) -> None:
        def make() -> tuple[Ints, Floats, Pairs | None]:
            counts = pair_counts(term.pairs, self.options, self.days)
            same_day = charged(counts[:, 0].diagonal(axis1=1, axis2=2), term.price)
            return term.pairs, same_day, Pairs(counts, term.price) if counts.shape[1] > 1 else None

        _, same_day, tracker = self._once((id(term.pairs), term.price), make)
        self.costs[term.person] += same_day
        if source and same_day.any():
            days = term.pairs // self.width
            source = source[0], replace(term, pairs=term.pairs[days[:, 0] < days[:, 1]])
        if tracker:
            self._tracked[term.person].append(
                _Tracked(RUNS if source else CLASHES, tracker, source)
            )

    def _take_run(self, term: LongestRun | ShortestRun, source: Owned) -> None:
        if isinstance(term, LongestRun) and term.days >= self.grid.known_days + self.days:
            return
        key = isinstance(term, LongestRun), astuple(replace(term, person=0))
        works = np.asarray(self.options[:, self.grid.slots_of([0], term.shifts)].any(axis=1))
        tracker = self._once(key, lambda: Run(term, works, self.days))
        start = tracker.start(self.grid.past_days(term.person, term.shifts))
        tier = SHORT_RUNS if term.days <= SHORT_RUN else RUNS
        self._tracked[term.person].append(_Tracked(tier, tracker, source, start))

    def _take_groups(
        self,
        term: Combination | Touched,
        groups: tuple[Ints, ...],
        veto: Ints,
        needed: int,
        source: Owned,
    ) -> bool:
        if not (groups or len(veto)) or not all(map(len, groups)):
            return False

        def make() -> Groups:
            slots = np.concatenate([*groups, veto])
            days = range(slots.min() // self.width, slots.max() // self.width + 1)
            hits = np.stack([self._gains(each, None, days) > 0 for each in (*groups, veto)], axis=2)
            return Groups(hits[..., :-1], hits[..., -1], days.start, needed, term.price)

        key = tuple(each.tobytes() for each in (*groups, veto)), needed, term.price
        tracker = self._once(key, make)
        self._track(
            term.person, _Tracked(RESTS if isinstance(term, Touched) else RUNS, tracker, source)
        )
        return True

    def _track(self, person: int, tracked: _Tracked) -> None:
        if len(days := tracked.tracker.days) > 1:
            self._tracked[person].append(tracked)
        else:
            _, cost = tracked.tracker.step(days.start, np.zeros((1, 1), dtype=np.int64))
            self.costs[person, days.start] += cost[0]

    def _gains(self, slots: Ints, factors: Floats | None, days: range) -> Ints:
        """By day and option: the sum of the factors of the slots that it works."""
        by_slot = np.zeros(len(days) * self.width)
        by_slot[slots - days.start * self.width] = 1 if factors is None else factors
        return np.rint(by_slot.reshape(-1, self.width) @ self.options.T).astype(np.int64)

    def _take_sum(self, term: Sum, source: Owned) -> bool:
        if not len(term.cells) or term.once:
            return False
        person, first = divmod(int(term.cells[0]) // self.width, self.days)
        other, last = divmod(int(term.cells[-1]) // self.width, self.days)
        if person != other or (term.factors is not None and term.factors.min() <= 0):
            return False
        days, sides = range(first, last + 1), _sides(term)
        gains = self._gains(term.cells % len(self.grid.slots), term.factors, days)
        if len(days) == 1 or term.high == 0 >= term.low:
            paid = charged(term.low - gains, sides[2]) + charged(gains - term.high, sides[3])
            self.costs[person, first : last + 1] += paid
        elif term.low <= 0 and gains.max(axis=1).sum() <= term.high:
            pass
        elif len(days) <= WEEK_SUM and max(0, term.low) <= term.high:
            tracker = self._once(
                (gains.tobytes(), first, sides), lambda: Total(gains, first, sides)
            )
            self._track(
                person, _Tracked(DAY_SUMS if len(days) <= DAY_SUM else WEEK_SUMS, tracker, source)
            )
        else:
            return self._count(term)
        return True

    def _count(self, term: Term) -> bool:
        """Give a term a counter, if it is of the sort and there is room."""
        if isinstance(term, Sum):
            person, counter = int(term.cells[0]) // len(self.grid.slots), self._sum_counter(term)
        elif isinstance(term, Touched):
            person, counter = term.person, self._days_counter(term)
        else:
            return False
        if counter is None or len(self._counters[person]) >= MAX_COUNTERS:
            return False
        self._counters[person].append(counter)
        return True

    def _sum_counter(self, term: Sum) -> _Counter | None:
        gains = self._gains(term.cells % len(self.grid.slots), term.factors, range(self.days))
        unit = 1 if term.factors is None else int(np.gcd.reduce(term.factors.astype(np.int64)))
        if gains.max() // unit > MAX_GAIN:
            return None
        low, high, under, over = _sides(term)
        low, high = max(0, low) / unit, min(FAR, high) / unit
        if term.price == HARD:
            low, high = ceil(low), floor(high)
        sides = low, high, under * unit, over * unit
        return _Counter((gains // unit).astype(np.int16)[..., None], sides)

    def _days_counter(self, term: Touched) -> _Counter | None:
        """Groups can be counted if each is a whole day, or two running."""
        gains = np.zeros((self.days, len(self.options), 2), dtype=np.int16)
        for group in term.groups:
            count, odd = divmod(len(group), self.width)
            if odd or count not in (1, 2) or group[0] % self.width or np.ptp(group) >= len(group):
                return None
            gains[group[0] // self.width, 1:] += 1
            if count == 2:
                gains[group[-1] // self.width, 1:, 0] += 1
        return _Counter(gains, (0, term.most, term.price, term.price))


def _sides(term: Sum) -> tuple[float, float, float, float]:
    return term.low, term.high, term.price, term.over or term.price
