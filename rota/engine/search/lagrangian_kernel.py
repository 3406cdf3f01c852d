"""The compiled steps of `column_generation`, which minimise for one person at a time."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rota.engine.grid import Floats, Ints


class Links(NamedTuple):
    """The linking rows by cell, and where each row stands."""

    cost: Floats
    starts: Ints
    rows: Ints
    values: Floats
    state: Floats
    """By row: the fields named below."""
    others: Floats
    """For each column after the cells: its value, and its upper limit."""


LOW, HIGH, UNDER, OVER, ACTIVITY, MULTIPLIER, PRICE = range(7)


class Pool(NamedTuple):
    """By person and place: some schedules, their weights, and their entries in the rows."""

    schedules: Ints
    weights: Floats
    costs: Floats
    """Infinite where a place is empty."""
    own: Floats
    """The part of each cost that the person's own rules charge."""
    lengths: Ints
    rows: NDArray[np.uint32]
    values: Floats


@njit(cache=True, nogil=True, inline="always")
def _reprice(state: Floats, row: int, penalty: float) -> None:
    price = state[row, MULTIPLIER] - penalty * state[row, ACTIVITY]
    short = min(state[row, UNDER], max(0.0, price + penalty * state[row, LOW]))
    state[row, PRICE] = short + max(-state[row, OVER], min(0.0, price + penalty * state[row, HIGH]))


@njit(cache=True, nogil=True)
def option_costs(links: Links, pool: Pool, person: int, pull: float, costs: Floats) -> None:
    """Add each option's cost at the present prices, less `pull` times the person's share in it,
    to `costs`, and cost the person's schedules with the same pull."""
    days, options = costs.shape
    own = np.zeros((days, options))
    for place in range(pool.weights.shape[1]):
        for day in range(days if pool.weights[person, place] > 0 else 0):
            own[day, pool.schedules[person, place, day]] -= pull * pool.weights[person, place]
    for day in range(days):
        costs[day, 0] += own[day, 0]
        for option in range(1, options):
            cell = (person * days + day) * (options - 1) + option - 1
            own[day, option] += links.cost[cell]
            costs[day, option] += own[day, option]
            for at in range(links.starts[cell], links.starts[cell + 1]):
                costs[day, option] -= links.values[at] * links.state[links.rows[at], PRICE]
    for place in range(pool.weights.shape[1]):
        if pool.costs[person, place] < np.inf:
            pool.costs[person, place] = pool.own[person, place]
            for day in range(days):
                pool.costs[person, place] += own[day, pool.schedules[person, place, day]]


@njit(cache=True, nogil=True)
def admit(links: Links, pool: Pool, person: int, schedule: Ints, own: float, costs: Floats) -> None:
    """Put a schedule in the place of the person's least useful one. `costs` are by option."""
    (days, options), state = costs.shape, links.state
    place, heaviest, worst = 0, 0, (-np.inf, -np.inf)
    for each in range(pool.weights.shape[1]):
        total, same = pool.own[person, each], pool.costs[person, each] < np.inf
        for day in range(days):
            total += costs[day, pool.schedules[person, each, day]]
            same &= pool.schedules[person, each, day] == schedule[day]
        if same:
            return
        rank = (-pool.weights[person, each], total if pool.costs[person, each] < np.inf else np.inf)
        if rank > worst:
            place, worst = each, rank
        if pool.weights[person, each] > pool.weights[person, heaviest]:
            heaviest = each
    weight = pool.weights[person, place] if pool.weights[person, heaviest] > 0 else 1.0
    for at in range(pool.lengths[person, place]):
        state[pool.rows[person, place, at], ACTIVITY] -= weight * pool.values[person, place, at]
    length, total = 0, own
    for day in range(days):
        pool.schedules[person, place, day] = schedule[day]
        total += costs[day, schedule[day]]
        cell = (person * days + day) * (options - 1) + schedule[day] - 1
        if schedule[day]:
            for at in range(links.starts[cell], links.starts[cell + 1]):
                row, value = links.rows[at], links.values[at]
                pool.rows[person, place, length], pool.values[person, place, length] = row, value
                state[row, ACTIVITY] += weight * value
                length, total = length + 1, total + value * state[row, PRICE]
    pool.lengths[person, place], pool.costs[person, place] = length, total
    pool.weights[person, place], pool.own[person, place] = weight, own


@njit(cache=True, nogil=True)
def _move_others(links: Links, penalty: float) -> None:
    cost, starts, rows, values, state, others = links
    for each in range(len(others)):
        column = len(cost) - len(others) + each
        slope, curve = cost[column], 1e-9
        for at in range(starts[column], starts[column + 1]):
            slope -= values[at] * state[rows[at], PRICE]
            curve += values[at] * values[at]
        value = min(others[each, 1], max(0.0, others[each, 0] - slope / (penalty * curve)))
        for at in range(starts[column], starts[column + 1]):
            state[rows[at], ACTIVITY] += values[at] * (value - others[each, 0])
            _reprice(state, rows[at], penalty)
        others[each, 0] = value


@njit(cache=True, nogil=True)
def sweep(links: Links, pool: Pool, penalty: float, stride: float, times: int) -> int:
    """Move each person's weight to their cheapest schedule, then the multipliers. Returns work."""
    state, (_, weights, costs, _, lengths, rows, values), work = links.state, pool, 0
    change, reduced = np.zeros(len(state)), np.zeros(weights.shape[1])
    for _ in range(times):
        for person in range(len(weights)):
            best = 0
            for place in range(len(reduced)):
                total = costs[person, place]
                for at in range(lengths[person, place]):
                    total -= values[person, place, at] * state[rows[person, place, at], PRICE]
                reduced[place], work = total, work + lengths[person, place]
                best = place if total < reduced[best] else best
            for place in range(len(reduced)):
                if weights[person, place] <= 0 or reduced[place] <= reduced[best] + 1e-9:
                    continue
                gain, curve = costs[person, place] - costs[person, best], 1e-9
                for each, sign in ((best, 1.0), (place, -1.0)):
                    for at in range(lengths[person, each]):
                        row, value = rows[person, each, at], sign * values[person, each, at]
                        gain += value * state[row, PRICE]
                        curve += value * (value + 2 * change[row])
                        change[row] += value
                moved = max(0.0, min(weights[person, place], gain / (penalty * curve)))
                weights[person, place] -= moved
                weights[person, best] += moved
                for each in (best, place):
                    for at in range(lengths[person, each]):
                        row = rows[person, each, at]
                        state[row, ACTIVITY] += moved * change[row]
                        change[row] = 0
                        _reprice(state, row, penalty)
                work += 8 * lengths[person, place]
        _move_others(links, penalty)
        for row in range(len(state)):
            state[row, MULTIPLIER] += stride * (state[row, PRICE] - state[row, MULTIPLIER])
            _reprice(state, row, penalty)
    return work
