"""Improving a roster by solving a few people over a few days again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from rota.engine.grid import Flags, Ints
from rota.engine.search.highs import solve_mip
from rota.engine.search.incumbent import Lane
from rota.engine.search.mip import checked, mip_work
from rota.engine.search.model_cache import Shared

Attempt: TypeAlias = Callable[[Ints, range, float], bool]
"""Solves some people's days within some work, and says whether a larger part would have fitted."""

SPANS = (7, 14, 28, 56)
HIGHS_DAYS = 80
WORK, PRESOLVE_WORK = 0.5, 2e-6


@dataclass
class _Shape:
    days: int
    people: float


class Neighbourhoods:
    """Each length of window has its own number of people, set by how its solves have gone."""

    def __init__(self, lane: Lane, people: int, days: int, size: int, attempt: Attempt) -> None:
        """`size` is the first guess, in people times days."""
        self.lane, self.people, self.days, self.attempt = lane, people, days, attempt
        spans = sorted({min(days, span) for span in (*SPANS, days)})
        self.shapes = [_Shape(span, min(people, max(2, size / span))) for span in spans]

    def step(self, work: float) -> None:
        random = self.lane.random
        shape = self.shapes[random.integers(len(self.shapes))]
        people = np.sort(random.permutation(self.people)[: round(shape.people)])
        # Drawn from beyond the ends, so that the first and last days get their share of turns.
        first = int(random.integers(-shape.days // 4, self.days - shape.days * 3 // 4 + 1))
        first = max(0, min(first, self.days - shape.days))
        easy = self.attempt(people, range(first, first + shape.days), work)
        shape.people = min(self.people, max(1, shape.people * (1.1 if easy else 0.85)))


def by_highs(lane: Lane, shared: Shared, offer: Callable[[Flags], object]) -> Attempt:
    """It works for any rules, and from a roster that is not valid yet."""
    matrix = shared.matrix().elastic(shared.statement.hard_price)
    cells = np.arange(matrix.cells).reshape(shared.statement.grid.shape)

    def attempt(people: Ints, days: range, work: float) -> bool:
        lane.look()
        chosen = np.zeros(matrix.cells, dtype=bool)
        chosen[lane.best.worked if lane.best else []] = True
        free = cells[people, days.start : days.stop].ravel()
        start, chosen[free] = chosen[free], False
        part, began = matrix.part(free, np.flatnonzero(chosen)), lane.clock
        lane.spend(len(part.value) * PRESOLVE_WORK)

        def carry_on(_: float, nodes: int) -> bool:
            going = lane.tick(mip_work(matrix, nodes) * len(free) / matrix.cells)
            return going and lane.clock < began + work

        outcome = solve_mip(part, lane.seconds_left, carry_on=carry_on, start=start)
        lane.spend(0)
        if outcome.chosen is not None:
            chosen[free] = outcome.chosen
            offer(chosen)
        return outcome.status == "optimal"

    return attempt


def first_by_highs(lane: Lane, shared: Shared) -> None:
    """A first roster, person by person."""
    attempt, (people, days, _) = _checked_attempt(lane, shared), shared.statement.grid.shape
    for person in lane.random.permutation(people).reshape(-1, 1):
        attempt(person, range(days), WORK)


def improve_by_highs(lane: Lane, shared: Shared) -> None:
    people, days, _ = shared.statement.grid.shape
    parts = Neighbourhoods(lane, people, days, HIGHS_DAYS, _checked_attempt(lane, shared))
    while True:
        parts.step(WORK)


def _checked_attempt(lane: Lane, shared: Shared) -> Attempt:
    return by_highs(
        lane, shared, lambda chosen: lane.post(chosen, checked(shared.statement, chosen))
    )
