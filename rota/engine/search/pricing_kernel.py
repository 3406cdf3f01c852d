"""The cheapest schedule for one person: a dynamic programme, compiled by numba.

Each day a person takes one *option*: 0 for a day off, or a shift's number plus 1. An automaton
holds the rules on runs and successions. *Counters* hold the sums, such as hours or weekends. The
*tabled* counters are dimensions of the table of costs to go. The *loose* ones, which would make it
too large, get Lagrange multipliers there, and a beam search guided by the table keeps them exactly.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints

FAR = 1 << 40


class Automaton(NamedTuple):
    after: Ints
    """By state and option: the next state, or -1."""
    sort: Ints
    """By state: 0 after a day off, or else which sort of shift was worked last."""
    follows: Flags
    """By day, sort and option: whether the option may come next."""


class Table(NamedTuple):
    """The layout of the costs to go. The first counter is the `main` one, and the others make up a
    `block` for each of its values."""

    main: Ints
    """By day, option, and whether the day before was worked: what the main counter gains."""
    inner: Ints
    """Likewise: how far the place in the block moves."""
    block: Floats
    """0, or infinity where a counter is over its limit."""
    alike: Ints
    """By option: the first option that the automaton and the table cannot tell from it."""
    least: Ints
    """With `most`, by day and state: the values of the main counter that can be on a schedule."""
    most: Ints
    base: Ints
    """By day and state: where its entries would begin if the main counter began at 0."""


class Loose(NamedTuple):
    gains: NDArray[np.int16]
    """By day, option, whether the day before was worked, and counter."""
    low: Ints
    high: Ints
    ahead: Ints
    """By day and counter: the most that it can gain from that day on."""
    multipliers: Floats
    strides: Floats
    """How far each multiplier last moved, and which way."""


@njit(cache=True, nogil=True)
def reach(
    automaton: Automaton, allowed: Flags, main: Ints, least: Ints, most: Ints, forward: bool
) -> None:
    """Carry the range of the main counter through the days, from the end that is filled in."""
    days, options = allowed.shape
    for count in range(days):
        day = count if forward else days - 1 - count
        for state in range(len(automaton.sort)):
            sort = automaton.sort[state]
            for option in range(options):
                then = automaton.after[state, option]
                if then < 0 or not allowed[day, option] or not automaton.follows[day, sort, option]:
                    continue
                gain = main[day, option, min(sort, 1)]
                if forward and least[day, state] <= most[day, state]:
                    least[day + 1, then] = min(least[day + 1, then], least[day, state] + gain)
                    most[day + 1, then] = max(most[day + 1, then], most[day, state] + gain)
                elif not forward and least[day + 1, then] <= most[day + 1, then]:
                    least[day, state] = min(least[day, state], least[day + 1, then] - gain)
                    most[day, state] = max(most[day, state], most[day + 1, then] - gain)


@njit(cache=True, nogil=True)
def fill(automaton: Automaton, table: Table, costs: Floats, values: Floats) -> int:
    """Work out the costs to go, from the last day back. Returns the work that it took."""
    after, sorts, follows = automaton
    main, inner, block, alike, least, most, base = table
    (days, options, _), width, work = costs.shape, len(block), 0
    cheapest = np.empty((follows.shape[1], options), dtype=np.int64)
    for day in range(days, -1, -1):
        for sort in range(follows.shape[1] if day < days else 0):
            for option in range(options):
                cheapest[sort, option] = -1
                cost, rival = costs[day, option, min(sort, 1)], cheapest[sort, alike[option]]
                better = cost < (np.inf if rival < 0 else costs[day, rival, min(sort, 1)])
                if better and follows[day, sort, option]:
                    cheapest[sort, alike[option]] = option
        for state in range(len(sorts)):
            low, high, here = least[day, state], most[day, state] + 1, base[day, state]
            if low >= high:
                continue
            for at in range(np.uint64(here + low * width), np.uint64(here + high * width)):
                values[at] = np.inf if day < days else 0.0
            worked = min(sorts[state], 1)
            for place in range(options if day < days else 0):
                option = cheapest[sorts[state], place]
                if option < 0 or after[state, option] < 0:
                    continue
                then, gain = after[state, option], main[day, option, worked]
                first = max(low, least[day + 1, then] - gain)
                last = min(high, most[day + 1, then] + 1 - gain)
                count = (last - first) * width - inner[day, option, worked]
                if count > 0:
                    to = np.uint64(here + first * width)
                    source = base[day + 1, then] + (first + gain) * width
                    source, cost = source + inner[day, option, worked], costs[day, option, worked]
                    # Unsigned, or numba checks each index for a minus sign and cannot vectorise.
                    for at in range(np.uint64(count)):
                        onward = cost + values[np.uint64(source) + at]
                        values[to + at] = onward if onward < values[to + at] else values[to + at]
                    work += count + 24
            for value in range(low, high if width > 1 else low):
                for at in range(np.uint64(width)):
                    values[np.uint64(here + value * width) + at] += block[at]
    return work


@njit(cache=True, nogil=True)
def beam(
    automaton: Automaton,
    table: Table,
    loose: Loose,
    costs: Floats,
    values: Floats,
    start: int,
    limit: float,
    width: int,
) -> tuple[Ints, float, int]:
    """The schedules that end a beam search, the least estimate that it cut off, and its work.

    A width of 0 follows the table alone, and ignores the loose counters' limits.
    """
    after, sorts, follows = automaton
    main, inner, block, _, least, most, base = table
    (days, options, _), counters, room = costs.shape, len(loose.low), max(1, width)
    # A label is its state, its main counter, its place in the block, and its loose counters.
    labels, spent = np.zeros((2, room, 3 + counters), dtype=np.int64), np.zeros((2, room))
    moves = np.zeros((days, room), dtype=np.int64)
    estimates, heap = np.empty(room * options), np.empty(room * options, dtype=np.int64)
    seen = np.zeros(4 * room + 1, dtype=np.int64)
    labels[0, 0, 0], alive, cut, work = start, 1, limit, 0
    for day in range(days):
        old, new, waiting = day % 2, 1 - day % 2, 0
        for parent in range(alive):
            state = labels[old, parent, 0]
            worked = min(sorts[state], 1)
            for option in range(options):
                then, cost = after[state, option], costs[day, option, worked]
                if then < 0 or cost == np.inf or not follows[day, sorts[state], option]:
                    continue
                value = labels[old, parent, 1] + main[day, option, worked]
                if least[day + 1, then] <= value <= most[day + 1, then]:
                    at = base[day + 1, then] + value * len(block) + labels[old, parent, 2]
                    estimate = spent[old, parent] + cost + values[at + inner[day, option, worked]]
                    if estimate < limit:
                        heap[waiting] = parent * options + option
                        estimates[heap[waiting]] = estimate
                        waiting += 1
        for top in range(waiting // 2 - 1, -1, -1):
            _sink(heap, estimates, top, waiting)
        work += alive * options
        alive = 0
        seen.fill(0)
        while waiting and alive < room:
            move, waiting = heap[0], waiting - 1
            heap[0] = heap[waiting]
            _sink(heap, estimates, 0, waiting)
            parent, option = move // options, move % options
            state = labels[old, parent, 0]
            worked, fits = min(sorts[state], 1), True
            labels[new, alive, 0] = after[state, option]
            labels[new, alive, 1] = labels[old, parent, 1] + main[day, option, worked]
            labels[new, alive, 2] = labels[old, parent, 2] + inner[day, option, worked]
            for each in range(counters):
                count = labels[old, parent, 3 + each] + loose.gains[day, option, worked, each]
                ahead = loose.ahead[day + 1, each]
                # A counter that can no longer break a limit tells no labels apart, unless its
                # multiplier is in what they have spent.
                safe = count >= loose.low[each] and count + ahead <= loose.high[each]
                if safe and loose.multipliers[each] == 0:
                    count = loose.low[each]
                fits &= loose.low[each] - ahead <= count <= loose.high[each]
                labels[new, alive, 3 + each] = count
            key = 1
            for each in range(3 + counters):
                key = (key ^ (key >> 29)) * 6364136223846793005 + labels[new, alive, each] + 1
            slot, work = key % len(seen), work + 8 + counters
            while seen[slot] != 0 and seen[slot] != key:
                slot = (slot + 1) % len(seen)
            if (fits or not width) and seen[slot] == 0:
                seen[slot], moves[day, alive] = key, move
                spent[new, alive] = spent[old, parent] + costs[day, option, worked]
                alive += 1
        if waiting:
            cut = min(cut, estimates[heap[0]])
    schedules = np.zeros((alive, days), dtype=np.int64)
    for last in range(alive):
        label = last
        for day in range(days - 1, -1, -1):
            label, schedules[last, day] = moves[day, label] // options, moves[day, label] % options
    return schedules, cut, work


@njit(cache=True, nogil=True)
def _sink(heap: Ints, keys: Floats, at: int, size: int) -> None:
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and keys[heap[child + 1]] < keys[heap[child]]:
            child += 1
        if keys[heap[at]] <= keys[heap[child]]:
            return
        heap[at], heap[child] = heap[child], heap[at]
        at = child


@njit(cache=True, nogil=True)
def priced(loose: Loose, costs: Floats) -> tuple[Floats, float]:
    """The costs with the multipliers in them, and what to add to a schedule's total."""
    days, options = costs.shape
    full, constant = np.empty((days, options, 2)), 0.0
    for each in range(len(loose.low)):
        price = loose.multipliers[each]
        constant -= price * (loose.high[each] if price > 0 else loose.low[each])
    for day in range(days):
        for option in range(options):
            for worked in range(2):
                cost = costs[day, option]
                for each in range(len(loose.low) if cost < np.inf else 0):
                    cost += loose.multipliers[each] * loose.gains[day, option, worked, each]
                full[day, option, worked] = cost
    return full, constant


@njit(cache=True, nogil=True)
def adjust(loose: Loose, schedule: Ints, worked: int, finest: float) -> bool:
    """Move the multipliers against the table's own best schedule. True if that is the best."""
    best = True
    for each in range(len(loose.low)):
        count, before = 0, worked
        for day in range(len(schedule)):
            count += loose.gains[day, schedule[day], before, each]
            before = min(schedule[day], 1)
        price, stride = loose.multipliers[each], loose.strides[each]
        up = count > loose.high[each] or (price < 0 and count > loose.low[each])
        down = count < loose.low[each] or (price > 0 and count < loose.high[each])
        if up or down:
            best = False
            size = max(finest, abs(stride) * (1.4 if (stride > 0) == up else 0.5))
            loose.strides[each] = size if up else -size
            moved = price + loose.strides[each]
            loose.multipliers[each] = 0.0 if moved * price < 0 else moved
    return best
