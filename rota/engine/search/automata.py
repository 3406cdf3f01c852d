"""The product of a person's trackers, as the smallest automaton that charges what they do."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from rota.engine.grid import Floats, Ints
from rota.engine.search.pricing_kernel import Automaton
from rota.engine.search.trackers import TooLarge, Tracker


class _Layer(NamedTuple):
    """One day's moves, by state and option."""

    after: Ints
    cost: Floats
    worked: Ints


def automaton(
    trackers: Sequence[Tracker], starts: Ints, shape: tuple[int, int], max_states: float
) -> tuple[Automaton, Ints]:
    """Also gives the state for each line of `starts`, or -1 where no schedule keeps the rules.

    `starts` has a column for each tracker, of which the first is a `Worked`. `shape` is the days
    and the options. Raises `TooLarge`.
    """
    days, options = shape
    firsts, start = _distinct(list(starts.T), len(starts))
    states, layers = dict(enumerate(starts[firsts].T)), []
    active: list[list[int]] = [[] for _ in range(days)]
    for number, tracker in enumerate(trackers):
        for day in tracker.days:
            active[day].append(number)
    for day in range(days):
        layer, states = _advance({n: trackers[n] for n in active[day]}, states, day, options)
        layers.append(layer)
        if layer.after.max(initial=0) >= max_states:
            raise TooLarge
    classes = np.zeros(layers[-1].after.max(initial=0) + 1, dtype=np.int64)
    for day in reversed(range(days)):
        layers[day], classes = _merged(layers[day], classes)
    return _packed(layers, options), classes[start]


def _advance(
    trackers: dict[int, Tracker], states: dict[int, Ints], day: int, options: int
) -> tuple[_Layer, dict[int, Ints]]:
    """The day's moves, and each tracker's part of the states that they lead to."""
    shape = len(states[0]), options
    cost, moved = np.zeros(shape), {}
    for number, tracker in trackers.items():
        own = states[number] if number in states else np.zeros(1, dtype=np.int64)
        then, more = tracker.step(day, own[:, None])
        cost += more
        if day + 1 in tracker.days or not number:
            moved[number] = np.broadcast_to(then, shape)
    open_ = cost < inf
    columns = [each[open_] for each in moved.values()]
    firsts, numbers = _distinct(columns, int(open_.sum()))
    after = np.full(shape, -1)
    after[open_] = numbers
    reached = {number: each[firsts] for number, each in zip(moved, columns, strict=True)}
    if not len(firsts):
        reached = {0: np.zeros(1, dtype=np.int64)}
    return _Layer(after, cost, states[0]), reached


def _distinct(columns: Sequence[Ints], count: int) -> tuple[Ints, Ints]:
    """The first line with each set of values, and for every line the number of its set."""
    keys, size = np.zeros(count, dtype=np.int64), 1
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if size * radix >= 2**62:
            keys, column = (np.unique(each, return_inverse=True)[1] for each in (keys, column))
            size = radix = count
        keys, size = keys * radix + column, size * radix
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _merged(layer: _Layer, later: Ints) -> tuple[_Layer, Ints]:
    """States with the same future become one, given which of the next day's did."""
    after = np.append(later, -1)[layer.after]
    cost = np.where(after < 0, inf, layer.cost)
    futures, alive = np.column_stack([after, cost, layer.worked]), (after >= 0).any(axis=1)
    numbers: dict[bytes, int] = {}
    classes = np.full(len(after), -1)
    classes[alive] = [numbers.setdefault(each.tobytes(), len(numbers)) for each in futures[alive]]
    kept = np.flatnonzero(alive)[np.unique(classes[alive], return_index=True)[1]]
    return _Layer(after[kept], cost[kept], layer.worked[kept]), classes


def _packed(layers: Sequence[_Layer], options: int) -> Automaton:
    """Days with the same moves share them."""
    numbers: dict[bytes, int] = {}
    by_day = np.array(
        [numbers.setdefault(b"".join(part.tobytes() for part in e), len(numbers)) for e in layers]
    )
    shape = len(numbers), max(1, *(len(each.after) for each in layers)), options
    after, cost = np.full(shape, -1, dtype=np.int32), np.full(shape, inf)
    worked = np.zeros(shape[:2], dtype=np.int64)
    for number, day in enumerate(np.unique(by_day, return_index=True)[1]):
        for whole, part in zip((after, cost, worked), layers[day], strict=True):
            whole[number, : len(part)] = part
    kinds: dict[bytes, int] = {}
    traits = (after[..., each].tobytes() + cost[..., each].tobytes() for each in range(options))
    kind = np.array([kinds.setdefault(each, len(kinds)) for each in traits])
    return Automaton(by_day, after, cost, worked, kind)
