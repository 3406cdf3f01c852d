"""The solver's input: a problem's rules as terms, and facts that every formulation needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import gcd
from typing import TypeAlias

import numpy as np

from rota.engine.grid import Floats, Grid, Ints
from rota.engine.problem import Baseline, Problem
from rota.engine.rules import Kind
from rota.engine.rules.busy import overlapping_cells
from rota.engine.rules.rest import exclusive_pairs
from rota.engine.search.matrix import Owners
from rota.engine.search.past import Past
from rota.engine.terms import HARD, Apart, Charge, OneADay, Spread, Sum, Term

Owned: TypeAlias = tuple[Owners, Term]
FINEST_STEP = 1e-4


class TermCache:
    """A grid, and the terms of the rules seen so far. Variants of a problem share one."""

    def __init__(self, problem: Problem) -> None:
        self.grid = problem.grid()
        self._past = Past(self.grid)
        self.given: list[Owned] = [((), term) for term in self._past.excused(_givens(self.grid))]
        if problem.baseline:
            self.given += [((), term) for term in _worked_already(self.grid, problem.baseline)]
        self._terms: dict[int, tuple[Kind, list[Term]]] = {}

    def terms(self, rule: Kind) -> list[Term]:
        if id(rule) not in self._terms:
            self._terms[id(rule)] = rule, list(self._past.excused(rule.terms(self.grid)))
        return self._terms[id(rule)][1]


def _givens(grid: Grid) -> Iterator[Term]:
    """Nobody is in two places at once, in a slot not open to them, or not employed."""
    overlaps = exclusive_pairs(grid)
    starts = np.array([slot.start for slot in grid.slots])
    ends = np.array([slot.end for slot in grid.slots])
    for number, person in enumerate(grid.people):
        busy_until = max((stint.end for stint in grid.past[person.id]), default=-np.inf)
        busy_from = min((stint.start for stint in grid.later[person.id]), default=np.inf)
        barred = ~grid.open_to(person) | (starts < busy_until) | (ends > busy_from)
        employed = np.isin(np.arange(grid.days), grid.employed(person, range(grid.days)))
        barred |= np.repeat(~employed, grid.width)
        yield Charge(grid.first_cell(person) + np.flatnonzero(barred), HARD)
        yield Apart(number, overlaps, HARD)
        if grid.busy[person.id]:
            yield Charge(overlapping_cells(grid, person), HARD)


def _worked_already(grid: Grid, baseline: Baseline) -> Iterator[Term]:
    worked = grid.flags(baseline.roster)
    fixed = np.array([baseline.fixes(slot.day, slot.shift) for slot in grid.slots], dtype=bool)
    for cells in np.arange(grid.size).reshape(len(grid.people), len(grid.slots))[:, fixed]:
        yield Charge(cells[~worked[cells]], HARD)
        yield from (Sum(cell, HARD, low=1) for cell in cells[worked[cells]].reshape(-1, 1))


@dataclass(eq=False)
class Clashes:
    """The pairs of slots that a person may not both work. People with the same rules share one."""

    grid: Grid
    arrays: list[Ints] = field(default_factory=list)
    owners: Owners = ()
    one_a_day: bool = False

    @cached_property
    def pairs(self) -> Ints:
        size = max(1, len(self.grid.slots))
        codes = np.unique(np.concatenate([each[:, 0] * size + each[:, 1] for each in self.arrays]))
        return np.column_stack(np.divmod(codes, size))

    @cached_property
    def gaps(self) -> Ints:
        """For each pair, the days between its slots."""
        days = self.pairs // max(1, self.grid.width)
        return days[:, 1] - days[:, 0]

    @cached_property
    def single(self) -> bool:
        """Whether they leave at most one shift a day."""
        _, days, width = self.grid.shape
        return self.one_a_day or int((self.gaps == 0).sum()) == days * width * (width - 1) // 2


class Instance:
    def __init__(self, problem: Problem, term_cache: TermCache | None = None) -> None:
        self.problem, self.term_cache = problem, term_cache or TermCache(problem)
        self.grid = self.term_cache.grid
        self.terms = self.term_cache.given + [
            ((number,), term)
            for number, rule in sorted(problem.rules.items())
            for term in self.term_cache.terms(rule)
        ]

    @cached_property
    def clashes(self) -> list[Clashes]:
        """For each person, from their hard `Apart` and `OneADay` terms."""
        found: dict[int, list[tuple[Owners, Ints | None]]] = defaultdict(list)
        for owners, term in self.terms:
            if isinstance(term, Apart | OneADay) and term.price == HARD:
                found[term.person].append((owners, term.pairs if isinstance(term, Apart) else None))
        shared: dict[object, Clashes] = {}
        return [
            shared.setdefault(
                tuple((owners, id(pairs)) for owners, pairs in own),
                Clashes(
                    self.grid,
                    arrays=[pairs for _, pairs in own if pairs is not None],
                    owners=tuple(number for owners, _ in own for number in owners),
                    one_a_day=any(pairs is None for _, pairs in own),
                ),
            )
            for _, own in sorted(found.items())
        ]

    @cached_property
    def prices(self) -> set[float]:
        """Every roster's cost is a sum of whole multiples of these."""
        found = {self.problem.assignment_cost}
        for _, term in self.terms:
            if term.price < HARD:
                found.update(term.price * each for each in _units(term))
            if isinstance(term, Sum) and term.over:
                found.add(term.over)
        return found

    @cached_property
    def scale(self) -> float:
        """About the most that one shift can cost or save."""
        soft = (_dearest(term) for _, term in self.terms if term.price < HARD)
        return float(max(self.problem.assignment_cost, max(soft, default=0)) or 1)

    @property
    def hard_price(self) -> float:
        """For breaking a hard rule on the way to a valid roster. It is above every real price."""
        return 20 * self.scale

    @cached_property
    def step(self) -> float:
        """Every roster's cost is a multiple of this. It is 0 if no such number is known."""
        counts = [price / FINEST_STEP for price in self.prices]
        if any(abs(count - round(count)) > 1e-7 for count in counts):
            return 0
        return gcd(*map(round, counts)) * FINEST_STEP


def _dearest(term: Term) -> float:
    factors: list[Floats | None] = []
    if isinstance(term, Spread):
        factors = [load.factors for load in term.loads]
    elif isinstance(term, Charge) or (isinstance(term, Sum) and not term.once):
        factors = [term.factors]
    price = max(term.price, term.over or 0) if isinstance(term, Sum) else term.price
    return price * max((each.max(initial=1) for each in factors if each is not None), default=1)


def _units(term: Term) -> Iterable[float]:
    if isinstance(term, Charge) and term.factors is not None:
        return set(term.factors.tolist())
    if isinstance(term, Spread):
        factors = {each for load in term.loads for each in load.factors.tolist()}
        return {term.allowed, *factors, *(load.carried for load in term.loads)}
    if isinstance(term, Sum) and term.factors is not None and not term.once:
        limits = [round(each) for each in (term.low, term.high) if abs(each) < HARD]
        return [gcd(*limits, *map(round, set(term.factors.tolist())))]
    return [1]
