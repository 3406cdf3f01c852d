"""The cheapest schedule for one person: a dynamic programme, compiled by numba.

Each day a person takes one *option*, and 0 is a day off. An automaton charges for the rules on
runs, rest and short sums. *Counters* hold the long sums, such as hours or weekends. The *tabled*
ones are dimensions of the table of costs to go. The *loose* ones, which would make it too large,
get Lagrange multipliers there, and a beam search guided by the table keeps them exactly.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rota.engine.grid import Flags, Floats, Ints

FAR = 1 << 40


class Automaton(NamedTuple):
    layer: Ints
    """By day: which of the tables below it uses. States are numbered afresh each day."""
    after: NDArray[np.int32]
    """By layer, state and option: the next state, or -1."""
    cost: Floats
    worked: Ints
    """By layer and state: 1 if the day before was worked."""
    kind: Ints
    """By option: the same number for those that it cannot tell apart."""


class Counters(NamedTuple):
    gains: NDArray[np.int16]
    """By day, option, whether the day before was worked, and counter."""
    low: Floats
    high: Floats
    under: Floats
    """With `over`, the price of each unit beyond a limit, which is infinite for a hard one."""
    over: Floats


class Block(NamedTuple):
    """The tabled counters after the first. Their values make up one place in a block."""

    size: int
    start: int
    moves: Ints
    """By day, option, and whether the day before was worked: how far the place moves."""
    kept: Ints
    """By place: the one with each counter cut down to its limit, for the `cost`."""
    cost: Floats
    beyond: Ints
    """The places at which a counter is over its limit."""


class Table(NamedTuple):
    """The layout of the costs to go: a block for each day, state and value of the main counter."""

    main: Ints
    """By day, option, and whether the day before was worked: what the main counter gains."""
    block: Block
    alike: Ints
    """By option: the first option that the automaton and the table cannot tell from it."""
    least: Ints
    """With `most`, by day and state: the values of the main counter that can be on a schedule."""
    most: Ints
    base: Ints
    """By day and state: where its entries would begin if the main counter began at 0."""
    ends: Floats
    """What it costs to end in each state."""
    final: Floats
    """What it costs to end with each value of the main counter."""


class Loose(NamedTuple):
    """The first five are as in `Counters`."""

    gains: NDArray[np.int16]
    low: Floats
    high: Floats
    under: Floats
    over: Floats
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
        layer = automaton.layer[day]
        for state in range(least.shape[1]):
            for option in range(options):
                then = automaton.after[layer, state, option]
                if then < 0 or not allowed[day, option]:
                    continue
                gain = main[day, option, automaton.worked[layer, state]]
                if forward and least[day, state] <= most[day, state]:
                    least[day + 1, then] = min(least[day + 1, then], least[day, state] + gain)
                    most[day + 1, then] = max(most[day + 1, then], most[day, state] + gain)
                elif not forward and least[day + 1, then] <= most[day + 1, then]:
                    least[day, state] = min(least[day, state], least[day + 1, then] - gain)
                    most[day, state] = max(most[day, state], most[day + 1, then] - gain)


@njit(cache=True, nogil=True)
def fill(automaton: Automaton, table: Table, costs: Floats, values: Floats) -> int:
    """Work out the costs to go, from the last day back. Returns the work that it took."""
    layers, after, charges, was_worked, _ = automaton
    main, block, alike, least, most, base, ends, final = table
    (days, options, _), width, inner, work = costs.shape, block.size, block.moves, 0
    for state in range(len(ends)):
        for value in range(least[days, state], most[days, state] + 1):
            for place in range(width):
                total = ends[state] + final[value] + block.cost[place]
                values[base[days, state] + value * width + place] = total
    cheapest, counts = np.empty((2, options), dtype=np.int64), np.zeros(2, dtype=np.int64)
    for day in range(days - 1, -1, -1):
        for worked in range(2):
            counts[worked] = _cheapest_alike(costs[day, :, worked], alike, cheapest[worked])
        layer, overflows = layers[day], day > 0 and width > 1 and inner[day - 1].any()
        for state in range(len(ends)):
            low, high, here = least[day, state], most[day, state] + 1, base[day, state]
            if low >= high:
                continue
            # Unsigned, or numba checks each index for a minus sign and cannot vectorise.
            for at in range(np.uint64(here + low * width), np.uint64(here + high * width)):
                values[at] = np.inf
            worked = was_worked[layer, state]
            for each in range(counts[worked]):
                option = cheapest[worked, each]
                then, gain = after[layer, state, option], main[day, option, worked]
                if then < 0:
                    continue
                first = max(low, least[day + 1, then] - gain)
                last = min(high, most[day + 1, then] + 1 - gain)
                count = (last - first) * width - max(0, inner[day, option, worked])
                if count > 0:
                    to = np.uint64(here + first * width)
                    source = base[day + 1, then] + (first + gain) * width
                    source += inner[day, option, worked]
                    cost = costs[day, option, worked] + charges[layer, state, option]
                    for at in range(np.uint64(count)):
                        onward = cost + values[np.uint64(source) + at]
                        values[to + at] = onward if onward < values[to + at] else values[to + at]
                    work += count + 24
            for each in range(len(block.beyond) if overflows else 0):
                place = block.beyond[each]
                kept, cost = block.kept[place], block.cost[place]
                for entry in range(here + low * width, here + high * width, width):
                    values[np.uint64(entry + place)] = values[np.uint64(entry + kept)] + cost
    return work


@njit(cache=True, nogil=True)
def _cheapest_alike(costs: Floats, alike: Ints, found: Ints) -> int:
    """List the cheapest allowed option of each set of like ones, and say how many there are."""
    found[:], count = -1, 0
    for option in range(len(costs)):
        rival = found[alike[option]]
        if costs[option] < (np.inf if rival < 0 else costs[rival]):
            found[alike[option]] = option
    for place in range(len(costs)):
        if found[place] >= 0:
            found[count], count = found[place], count + 1
    return count


@njit(cache=True, nogil=True)
def own_costs(
    automaton: Automaton, counters: Counters, start: int, ends: Floats, schedules: Ints
) -> Floats:
    """What the person's own rules charge for each schedule: infinity if it breaks a hard one."""
    found, counts = np.zeros(len(schedules)), np.zeros(len(counters.low), dtype=np.int64)
    for at, schedule in enumerate(schedules):
        state, counts[:] = start, 0
        for day, option in enumerate(schedule):
            if state >= 0:
                layer = automaton.layer[day]
                for each in range(len(counts)):
                    counts[each] += counters.gains[
                        day, option, automaton.worked[layer, state], each
                    ]
                found[at] += automaton.cost[layer, state, option]
                state = automaton.after[layer, state, option]
        found[at] += ends[state] if state >= 0 else np.inf
        for each, count in enumerate(counts):
            if count < counters.low[each]:
                found[at] += counters.under[each] * (counters.low[each] - count)
            if count > counters.high[each]:
                found[at] += counters.over[each] * (count - counters.high[each])
    return found


@njit(cache=True, nogil=True)
def walk(automaton: Automaton, schedule: Ints, first: int, stop: int) -> tuple[Ints, Floats]:
    """For each state on the day `first`: where the schedule leads by `stop`, and at what cost."""
    states, costs = np.arange(automaton.after.shape[1]), np.zeros(automaton.after.shape[1])
    for day in range(first, stop):
        for each in range(len(states)):
            if states[each] >= 0:
                costs[each] += automaton.cost[automaton.layer[day], states[each], schedule[day]]
                states[each] = automaton.after[automaton.layer[day], states[each], schedule[day]]
    return states, costs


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
        low, high, under, over = (
            loose.low[each],
            loose.high[each],
            loose.under[each],
            loose.over[each],
        )
        up = (count > high and price < over) or (price < 0 and count > low)
        down = (count < low and price > -under) or (price > 0 and count < high)
        if up or down:
            best = False
            size = max(finest, abs(stride) * (1.4 if (stride > 0) == up else 0.5))
            loose.strides[each] = size if up else -size
            moved = min(over, max(-under, price + loose.strides[each]))
            loose.multipliers[each] = 0.0 if moved * price < 0 else moved
    return best
