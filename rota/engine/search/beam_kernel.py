"""Reading schedules off the table of costs to go, by a beam search that numba compiles."""

import numpy as np
from numba import njit

from rota.engine.grid import Floats, Ints
from rota.engine.search.pricing_kernel import Automaton, Loose, Table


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
    layers, after, charges, was_worked, _ = automaton
    main, block, _, least, most, base, _, _ = table
    (days, options, _), counters, room = costs.shape, len(loose.low) * (width > 0), max(1, width)
    # A label is its state, its main counter, its place in the block, and its loose counters.
    labels, spent = np.zeros((2, room, 3 + counters), dtype=np.int64), np.zeros((2, room))
    moves, owed = np.zeros((days, room), dtype=np.int64), np.zeros((2, room))
    estimates, heap = np.empty(room * options), np.empty(room * options, dtype=np.int64)
    counted, seen = np.empty(room * options), np.zeros(4 * room + 1, dtype=np.int64)
    labels[0, 0, 0], labels[0, 0, 2] = start, block.start
    alive, cut, work = 1, limit, 0
    for day in range(days):
        old, new, waiting, layer = day % 2, 1 - day % 2, 0, layers[day]
        for parent in range(alive):
            state = labels[old, parent, 0]
            worked = was_worked[layer, state]
            for option in range(options):
                then, cost = after[layer, state, option], costs[day, option, worked]
                if then < 0 or cost == np.inf:
                    continue
                value = labels[old, parent, 1] + main[day, option, worked]
                if least[day + 1, then] <= value <= most[day + 1, then]:
                    at = base[day + 1, then] + value * block.size + labels[old, parent, 2]
                    cost += charges[layer, state, option] + spent[old, parent] + owed[old, parent]
                    estimate = cost + values[at + block.moves[day, option, worked]]
                    if estimate < limit:
                        heap[waiting] = move = parent * options + option
                        estimates[move], counted[move] = estimate, owed[old, parent]
                        waiting += 1
        for top in range(waiting // 2 - 1, -1, -1):
            _sink(heap, estimates, top, waiting)
        work += alive * options
        alive = 0
        seen.fill(0)
        while waiting and alive < room:
            move = heap[0]
            parent, option = move // options, move % options
            state = labels[old, parent, 0]
            worked, excess = was_worked[layer, state], 0.0
            for each in range(counters):
                count = labels[old, parent, 3 + each] + loose.gains[day, option, worked, each]
                short = loose.low[each] - count - loose.ahead[day + 1, each]
                price, over = loose.multipliers[each], count - loose.high[each]
                # What it must pay for this counter in the end, beyond what the multiplier charges.
                excess += (loose.over[each] - max(0.0, price)) * over if over > 0 else 0.0
                excess += (loose.under[each] + min(0.0, price)) * short if short > 0 else 0.0
                # A counter that can no longer break a limit tells no labels apart, unless its
                # multiplier is in what they have spent.
                if (
                    price == 0
                    and count >= loose.low[each]
                    and over + loose.ahead[day + 1, each] <= 0
                ):
                    count = int(np.ceil(loose.low[each]))
                labels[new, alive, 3 + each] = count
            work += 8 + counters
            rises = excess > counted[move] + 1e-9
            estimates[move], counted[move] = estimates[move] + excess - counted[move], excess
            if not rises or estimates[move] >= limit:
                waiting -= 1
                heap[0] = heap[waiting]
            _sink(heap, estimates, 0, waiting)
            if rises:
                continue
            place = labels[old, parent, 2] + block.moves[day, option, worked]
            labels[new, alive, 0] = after[layer, state, option]
            labels[new, alive, 1] = labels[old, parent, 1] + main[day, option, worked]
            labels[new, alive, 2] = block.kept[place]
            key = 1
            for each in range(3 + counters):
                key = (key ^ (key >> 29)) * 6364136223846793005 + labels[new, alive, each] + 1
            slot = key % len(seen)
            while seen[slot] != 0 and seen[slot] != key:
                slot = (slot + 1) % len(seen)
            if seen[slot] == 0:
                seen[slot], moves[day, alive], owed[new, alive] = key, move, excess
                cost = costs[day, option, worked] + charges[layer, state, option]
                spent[new, alive] = spent[old, parent] + cost + block.cost[place]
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
