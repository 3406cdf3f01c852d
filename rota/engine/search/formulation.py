"""Terms as the rows of a mixed-integer programme. Runs use the start/stop formulation."""

from collections.abc import Iterable
from itertools import groupby
from math import inf

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view as windows

from rota.engine.grid import Flags, Ints
from rota.engine.search.cliques import Cliques
from rota.engine.search.instance import Instance, Owned
from rota.engine.search.matrix import NO, YES, Owners, Rows
from rota.engine.terms import (
    HARD,
    Apart,
    Charge,
    Combination,
    LongestRun,
    ShortestRun,
    Spread,
    Sum,
    Touched,
    judges_every_day,
)

MAX_FACTOR, MAX_EXCESS = 2**15, 2**17
"""HiGHS takes a column within 1e-6 of a whole number for whole. Times these, that is under 1."""
DIGIT = 256


class Formulation(Rows):
    def __init__(self, instance: Instance, terms: Iterable[Owned] | None = None) -> None:
        """Of the whole problem or, given `terms`, of those alone."""
        super().__init__(instance.grid.size)
        self.instance, self.grid = instance, instance.grid
        self.cost += instance.problem.assignment_cost
        self._work: dict[tuple[int, tuple[str, ...]], Ints] = {}
        self._run_starts: dict[tuple[int, tuple[str, ...]], tuple[Ints, Ints]] = {}
        shared = {clashes: Cliques(clashes) for clashes in instance.clashes}
        self._cliques = [shared[clashes] for clashes in instance.clashes]
        for owners, term in instance.terms if terms is None else terms:
            match term:
                case Charge():
                    self._charge(term)
                case Sum():
                    self._sum(owners, term)
                case Spread():
                    self._spread(owners, term)
                case Apart() if terms is not None or term.price < HARD:
                    self.add(
                        owners, self._first(term.person) + term.pairs, None, -inf, 1, term.price
                    )
                case LongestRun():
                    self._longest(owners, term)
                case ShortestRun():
                    hard = term.price == HARD and judges_every_day(term)
                    (self._shortest if hard else self._short_patterns)(owners, term)
                case Combination():
                    self._combination(owners, term)
                case Touched():
                    self._touched(owners, term)
        if terms is None:
            self._clashes()

    def _first(self, person: int) -> int:
        return person * len(self.grid.slots)

    def _own_cells(self, person: int) -> Ints:
        return self._first(person) + np.arange(len(self.grid.slots)).reshape(self.grid.shape[1:])

    def _charge(self, term: Charge) -> None:
        if term.price < HARD:
            self.cost[term.cells] += term.price * (1 if term.factors is None else term.factors)
        else:
            self.upper[term.cells] = 0

    def _sum(self, owners: Owners, term: Sum) -> None:
        if term.once:
            self._ceiling(owners, term)
        else:
            self.add(owners, term.cells, term.factors, term.low, term.high, term.price, term.over)

    def _ceiling(self, owners: Owners, term: Sum) -> None:
        """A limit on a sum of large numbers, such as wages in won, kept to the last unit.

        Dividing the row would hide a small excess in the solver's tolerance. So, as in long
        addition, each low digit has a row of its own, which carries a whole number to the next.
        """
        columns, soft = term.cells, term.price < HARD
        factors = np.ones(len(columns)) if term.factors is None else term.factors
        uppers = np.ones(len(columns))
        for each in term.excesses:
            most = each.factors.sum() - each.allowed
            columns = np.append(columns, self.columns(1, upper=most))
            row = np.append(each.cells, columns[-1])
            self.add((), row, np.append(each.factors, -1), high=each.allowed)
            factors, uppers = np.append(factors, each.rate), np.append(uppers, most)
        if factors @ uppers <= term.high:
            return
        unit = max(1, int(np.gcd.reduce(factors.astype(np.int64))))
        factors, high = factors // unit, term.high // unit
        while (largest := factors.max()) > MAX_FACTOR or (
            soft and largest >= DIGIT and factors @ uppers - high > MAX_EXCESS
        ):
            (factors, digits), (high, digit) = np.divmod(factors, DIGIT), divmod(high, DIGIT)
            most = float(digits @ uppers) // DIGIT + 1
            columns = np.append(columns, self.columns(1, upper=most))
            self.add((), columns, np.append(digits, -DIGIT), high=digit)
            factors, uppers = np.append(factors, 1), np.append(uppers, most)
        if soft:
            columns = np.append(columns, self.columns(1, term.price))
            factors = np.append(factors, high - factors @ uppers)
        self.add(owners, columns, factors, high=high)

    def _spread(self, owners: Owners, term: Spread) -> None:
        numbers = np.concatenate([np.append(each.factors, each.carried) for each in term.loads])
        most = max(load.carried + load.factors.sum() for load in term.loads)
        ends = self.columns(2, upper=most, whole=bool((numbers % 1 == 0).all()))
        for load in term.loads:
            factors = np.append(load.factors, -1)
            self.add((), np.append(load.cells, ends[0]), factors, high=-load.carried)
            self.add((), np.append(load.cells, ends[1]), factors, low=-load.carried)
        self.add(owners, ends, [1, -1], high=term.allowed, price=term.price)

    def _clashes(self) -> None:
        for person, clashes in enumerate(self.instance.clashes):
            if clashes.single and (person, ()) not in self._work and self.grid.width > 1:
                self.add(clashes.owners, self._own_cells(person), high=1)
            for slots in self._cliques[person].of_pairs:
                self.add(clashes.owners, self._first(person) + slots, high=1)

    def work(self, person: int, shifts: tuple[str, ...] = ()) -> Ints:
        """Whether each day has one of these shifts, from the first known day to the last."""
        if (person, shifts) not in self._work:
            slots = self.grid.slots_of(range(self.grid.days), shifts)
            width, clashes = len(slots) // self.grid.days, self.instance.clashes[person]
            cells = self._first(person) + slots.reshape(self.grid.days, width)
            days = self.columns(self.grid.days)
            both, factors = np.column_stack([cells, days]), [1.0] * width + [-1.0]
            if clashes.single:
                self.add(clashes.owners, both, factors, 0, 0)
            else:
                self.add((), both, factors, low=0)
                for day, group in zip(days, slots.reshape(cells.shape), strict=True):
                    self._raise_if_worked(day, person, group)
            past = np.where(self.grid.past_days(person, shifts), YES, NO)
            self._work[person, shifts] = np.concatenate([past, days])
        return self._work[person, shifts]

    def run_starts(self, person: int, shifts: tuple[str, ...]) -> tuple[Ints, Ints]:
        """Whether a run of rest, and one of work, is known to start on each day of the period."""
        if (person, shifts) not in self._run_starts:
            unknown = [] if self.grid.known_days else [NO]
            steps = windows(np.append(NO, self.work(person, shifts)), 2)[self.grid.known_days :]
            steps = steps[len(unknown) :]
            stops, starts = self.columns(len(steps)), self.columns(len(steps))
            self.add((), np.column_stack([steps, stops, starts]), [-1, 1, 1, -1], 0, 0)
            head = np.array(unknown, dtype=np.int64)
            self._run_starts[person, shifts] = np.append(head, stops), np.append(head, starts)
        return self._run_starts[person, shifts]

    def _longest(self, owners: Owners, term: LongestRun) -> None:
        if term.days >= self.grid.known_days + self.grid.days or term.since >= self.grid.days:
            return
        work = self.work(term.person, term.shifts)
        stretches = windows(work, term.days + 1)[self._judged(term)]
        if not term.working:
            self.add(owners, stretches, low=1, price=term.price)
            return
        self.add(owners, stretches, high=term.days, price=term.price)
        if term.price == HARD and judges_every_day(term) and 2 * term.days < self.grid.days:
            starts = windows(self.run_starts(term.person, term.shifts)[1], term.days)[1:]
            both = np.column_stack([starts, work[-len(starts) :]])
            self.add(owners, both, [1.0] * term.days + [-1.0], low=0)

    def _judged(self, term: LongestRun | ShortestRun) -> slice:
        """Of windows that end on each day up to the period's last, those that the term judges."""
        stop = None if term.until is None else term.until - self.grid.days
        return slice(term.since - self.grid.days, stop)

    def _shortest(self, owners: Owners, term: ShortestRun) -> None:
        before = np.full(term.days - 1, NO)
        working, length, closed = last_run(self.grid.past_days(term.person, term.shifts))
        if closed and working == term.working and length < term.days:
            before[-length] = YES
        starts = self.run_starts(term.person, term.shifts)[term.working]
        begun = windows(np.append(before, starts), term.days)
        both = np.column_stack([begun, self.work(term.person, term.shifts)[-self.grid.days :]])
        sign = -1.0 if term.working else 1.0
        self.add(owners, both, [1.0] * term.days + [sign], high=0 if term.working else 1)

    def _short_patterns(self, owners: Owners, term: ShortestRun) -> None:
        work, sign = self.work(term.person, term.shifts), 1.0 if term.working else -1.0
        for length in range(1, min(term.days, len(work) - 1)):
            self.add(
                owners,
                windows(work, length + 2)[self._judged(term)],
                [-sign, *[sign] * length, -sign],
                high=length - 1 if term.working else 1,
                price=term.price * (term.days - length),
            )

    def _combination(self, owners: Owners, term: Combination) -> None:
        flags = self._flags(term.person, term.worked)
        columns = np.append(flags, self._first(term.person) + term.free)
        signs = [1.0] * len(flags) + [-1.0] * len(term.free)
        self.add(owners, columns, signs, high=len(flags) - 1, price=term.price)

    def _touched(self, owners: Owners, term: Touched) -> None:
        if term.most < len(term.groups):
            self.add(
                owners, self._flags(term.person, term.groups), high=term.most, price=term.price
            )

    def _flags(self, person: int, groups: tuple[Ints, ...]) -> Ints:
        """For each group of slots, a column that must be 1 if the person works any of them."""
        flags = self.columns(len(groups))
        for flag, group in zip(flags, groups, strict=True):
            self._raise_if_worked(flag, person, group)
        return flags

    def _raise_if_worked(self, flag: int, person: int, slots: Ints) -> None:
        for clique in self._cliques[person].covering(slots):
            cells = [self._first(person) + slot for slot in clique]
            owners = self.instance.clashes[person].owners if len(cells) > 1 else ()
            self.add(owners, np.array([*cells, flag]), [1.0] * len(cells) + [-1.0], high=0)


def last_run(past: Flags) -> tuple[bool, int, bool]:
    """The run that the history ends in: of work or not, its length, and if its start is known."""
    if not len(past):
        return False, 0, False
    length = len(list(next(groupby(past[::-1].tolist()))[1]))
    return bool(past[-1]), length, length < len(past)
