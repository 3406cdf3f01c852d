"""A person's rules on runs and successions, as an automaton that reads one option a day."""

from typing import NamedTuple

import numpy as np

from rota.engine.grid import Flags, Ints
from rota.engine.search.formulation import last_run
from rota.engine.search.instance import Clashes
from rota.engine.search.pricing_kernel import Automaton


class Runs(NamedTuple):
    """In days. A longest run of 0 is no limit."""

    longest: int = 0
    shortest: int = 1
    shortest_rest: int = 1


class _State(NamedTuple):
    sort: int
    length: int
    """Of the run so far, as far as any rule counts. 0 before anything is known."""
    owed: int
    """The days by which the run must still grow."""


def successions(clashes: Clashes) -> tuple[Ints, Flags]:
    """Each option's sort, and what may follow each sort. Shifts that ban the same are one sort."""
    _, days, width = clashes.grid.shape
    first, second = clashes.pairs[clashes.gaps == 1].T
    follows = np.ones((width, days, width + 1), dtype=bool)
    follows[first % width, second // width, second % width + 1] = False
    numbers: dict[bytes, int] = {}
    sorts = [0, *(numbers.setdefault(each.tobytes(), len(numbers) + 1) for each in follows)]
    by_sort = [follows[sorts.index(sort) - 1] for sort in numbers.values()]
    return np.array(sorts), np.stack([np.ones((days, width + 1), dtype=bool), *by_sort], axis=1)


def automaton(runs: Runs, past: Flags, sorts: Ints, follows: Flags) -> Automaton:
    """It starts in state 0. What the past's last shift bans is banned cell by cell, elsewhere."""
    working, length, closed = last_run(past)
    owed = (runs.shortest if working else runs.shortest_rest) - length if closed else 0
    states = [_State(int(working), length, max(0, owed))]
    numbers, after = {states[0]: 0}, []
    for state in states:
        row = []
        for sort in sorts.tolist():
            then = _next(runs, state, sort)
            if then and then not in numbers:
                numbers[then] = len(states)
                states.append(then)
            row.append(numbers[then] if then else -1)
        after.append(row)
    return Automaton(np.array(after), np.array([state.sort for state in states]), follows)


def _next(runs: Runs, state: _State, sort: int) -> _State | None:
    if state.length and bool(sort) != bool(state.sort):
        owed = (runs.shortest if sort else runs.shortest_rest) - 1
        return None if state.owed else _State(sort, 1, owed)
    counted = sort and runs.longest
    if counted and state.length >= runs.longest:
        return None
    return _State(sort, state.length + 1 if counted else 1, max(0, state.owed - 1))
