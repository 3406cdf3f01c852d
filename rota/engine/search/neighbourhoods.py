"""Large neighbourhood search: solving a few people over a few days again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from rota.engine.grid import Flags, Ints
from rota.engine.search.highs import solve_mip
from rota.engine.search.incumbent import SearchThread
from rota.engine.search.mip import checked, mip_work
from rota.engine.search.model_cache import ModelCache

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

    def __init__(
        self, thread: SearchThread, people: int, days: int, size: int, attempt: Attempt
    ) -> None:
        """`size` is the first guess, in people times days."""
        self.thread, self.people, self.days, self.attempt = thread, people, days, attempt
        spans = sorted({min(days, span) for span in (*SPANS, days)})
        self.shapes = [_Shape(span, min(people, max(2, size / span))) for span in spans]

    def step(self, work: float) -> None:
        random = self.thread.random
        shape = self.shapes[random.integers(len(self.shapes))]
        people = np.sort(random.permutation(self.people)[: round(shape.people)])
        # Drawn from beyond the ends, so that the first and last days get their share of turns.
        first = int(random.integers(-shape.days // 4, self.days - shape.days * 3 // 4 + 1))
        first = max(0, min(first, self.days - shape.days))
        easy = self.attempt(people, range(first, first + shape.days), work)
        shape.people = min(self.people, max(1, shape.people * (1.1 if easy else 0.85)))


def by_highs(thread: SearchThread, models: ModelCache, offer: Callable[[Flags], object]) -> Attempt:
    """It works for any rules, and from a roster that is not valid yet."""
    matrix = models.matrix().elastic(models.instance.hard_price)
    cells = np.arange(matrix.cells).reshape(models.instance.grid.shape)

    def attempt(people: Ints, days: range, work: float) -> bool:
        thread.synchronise()
        chosen = np.zeros(matrix.cells, dtype=bool)
        chosen[thread.best.worked if thread.best else []] = True
        free = cells[people, days.start : days.stop].ravel()
        start, chosen[free] = chosen[free], False
        part, began = matrix.part(free, np.flatnonzero(chosen)), thread.clock
        thread.spend(len(part.value) * PRESOLVE_WORK)

        def should_continue(_: float, nodes: int) -> bool:
            going = thread.tick(mip_work(matrix, nodes) * len(free) / matrix.cells)
            return going and thread.clock < began + work

        outcome = solve_mip(part, thread.seconds_left, should_continue=should_continue, start=start)
        thread.spend(0)
        if outcome.chosen is not None:
            chosen[free] = outcome.chosen
            offer(chosen)
        return outcome.status == "optimal"

    return attempt


def first_by_highs(thread: SearchThread, models: ModelCache) -> None:
    """A first roster, person by person, from the draft if there is one."""
    if (draft := thread.incumbent.draft) is not None:
        thread.offer(draft, checked(models.instance, draft))
    attempt, (people, days, _) = _checked_attempt(thread, models), models.instance.grid.shape
    for person in thread.random.permutation(people).reshape(-1, 1):
        attempt(person, range(days), WORK)


def improve_by_highs(thread: SearchThread, models: ModelCache) -> None:
    people, days, _ = models.instance.grid.shape
    parts = Neighbourhoods(thread, people, days, HIGHS_DAYS, _checked_attempt(thread, models))
    while True:
        parts.step(WORK)


def _checked_attempt(thread: SearchThread, models: ModelCache) -> Attempt:
    return by_highs(
        thread, models, lambda chosen: thread.offer(chosen, checked(models.instance, chosen))
    )
