"""The Dantzig-Wolfe decomposition: a pricing problem for each person, and the linking rows.

Here a *cell* is one person taking one option on one day, other than a day off. Without split
shifts, those are just the grid's cells.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.formulation import Formulation
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import Matrix, totals
from rota.engine.search.options import day_options
from rota.engine.search.own_rules import OwnRules
from rota.engine.search.pricing import Pricer


@dataclass(eq=False)
class Decomposition:
    people: list[Pricer]
    links: Matrix
    """Its cells are those of `people`, on their days. Its hard rows cost `hard_price` to break."""
    hard_price: float
    options: Flags
    """See `day_options`."""
    draft: Ints | None = None
    """The schedules that the search started from, which need not keep the rules."""

    @cached_property
    def allowed(self) -> Flags:
        """By person, day and option."""
        return np.stack([each.allowed for each in self.people])

    def worked(self, people: Ints, schedules: Ints) -> tuple[Ints, Ints]:
        """For each shift of these schedules: which of them it is in, and its cell."""
        _, days, options = self.allowed.shape
        which, day = np.nonzero(schedules)
        return which, (people[which] * days + day) * (options - 1) + schedules[which, day] - 1

    def chosen(self, schedules: Ints) -> Flags:
        """By the grid's cells."""
        return np.ravel(self.options[schedules])

    def schedules(self, worked: Ints) -> Ints:
        """From the grid's cells. A day whose slots make no option is a day off."""
        people, days, _ = self.allowed.shape
        day, slot = np.divmod(worked, self.options.shape[1])
        found = np.zeros(people * days, dtype=np.int64)
        found[day] = slot + 1
        for split in np.unique(day[1:][day[1:] == day[:-1]]):
            slots = np.isin(np.arange(self.options.shape[1]), slot[day == split])
            found[split] = (self.options == slots).all(axis=1).argmax()
        return found.reshape(people, days)

    def own_costs(self, owners: Ints, schedules: Ints) -> Floats:
        """What each schedule's owner's own rules charge for it."""
        each = zip(owners.tolist(), schedules[:, None], strict=True)
        return np.array([self.people[owner].own_costs(schedule)[0] for owner, schedule in each])

    def by_option(self, costs: Floats, allowed: Flags) -> Floats:
        """The costs of cells, as those of options."""
        found = np.zeros(allowed.shape)
        found[..., 1:] = costs.reshape(found[..., 1:].shape)
        found[~allowed] = inf
        return found

    def relaxed(self, duals: Floats, allowed: Flags) -> tuple[Floats, float]:
        """Each option's cost when the rows are priced and not kept, and the constant that is left.

        With everyone's cheapest schedule added, that is a bound, whatever the duals are.
        """
        links = self.links
        least = np.where(links.high < inf, -links.over, 0)
        duals = np.clip(duals, least, np.where(links.low > -inf, links.under, 0))
        costs = links.cost - totals(links.column, duals[links.row] * links.value, len(links.cost))
        limits = np.where(duals > 0, links.low, np.where(duals < 0, links.high, 0))
        others = np.minimum(costs * links.lower, costs * links.upper)[links.cells :]
        rest = links.offset + (duals * limits).sum() + others.sum()
        return self.by_option(costs[: links.cells], allowed), float(rest)

    def changes(self) -> Floats:
        """By cell: what working it adds to the number of days that differ from the draft."""
        if self.draft is None:
            return np.zeros(self.links.cells)
        differs = self.draft[..., None] != np.arange(len(self.options))
        return np.ravel(differs[..., 1:] - differs[..., :1].astype(float))

    def copy(self) -> "Decomposition":
        return replace(self, people=[replace(each) for each in self.people])

    def part(self, people: Ints, days: Ints, schedules: Ints) -> "Decomposition":
        """What is left to choose when all else stays as in `schedules`."""
        _, all_days, options = self.allowed.shape
        firsts, place = np.add.outer(people * all_days, days) * (options - 1), np.ix_(people, days)
        free = np.add.outer(firsts, np.arange(options - 1)).ravel()
        others = schedules.copy()
        others[place] = 0
        _, worked = self.worked(np.arange(len(others)), others)
        parts = [self.people[each].within(days, schedules[each]) for each in people]
        links, rest = self.links.part(free, worked), np.setdiff1d(np.arange(len(others)), people)
        links = replace(links, offset=links.offset + self.own_costs(rest, schedules[rest]).sum())
        draft = None if self.draft is None else self.draft[place]
        return Decomposition(parts, links, self.hard_price, self.options, draft)


def decompose(instance: Instance) -> Decomposition:
    """The instance must have few enough `day_options`."""
    options = day_options(instance)
    assert options is not None
    own = OwnRules(instance, options)
    rows = Formulation(instance, own.left)
    closed = (rows.upper == 0).reshape(instance.grid.shape).astype(np.float32)
    allowed = (own.costs < inf) & (closed @ options.T == 0)
    costs = np.where(allowed, own.costs, 0)
    links = _by_option(rows.matrix(), options[1:], allowed[..., 1:].ravel())
    links.cost[: links.cells] += (costs[..., 1:] - costs[..., :1]).ravel()
    links = replace(links, offset=links.offset + costs[..., 0].sum())
    scale = _link_scale(links) or instance.scale
    pricers = [
        Pricer(each, start, np.zeros(each.after.shape[1]), allowed[at], own.counters(at), scale)
        for at, (each, start) in sorted(own.automata.items())
    ]
    return Decomposition(pricers, links.elastic(instance.hard_price), instance.hard_price, options)


def _link_scale(links: Matrix) -> float:
    """About the largest price that a linking row can put on a shift, or 0 if they are hard."""
    prices = np.maximum(links.under, links.over)[links.row] * np.abs(links.value)
    dearest = float(prices[links.column < links.cells].max(initial=0))
    return dearest if dearest < inf else 0


def _by_option(matrix: Matrix, options: Flags, allowed: Flags) -> Matrix:
    """With a column for each day's options in place of its slots, empty unless it is allowed."""
    count, width = options.shape
    day, slot = np.divmod(matrix.column, width)
    cells, parts = len(allowed), []
    for each in range(width):
        at = np.flatnonzero((slot == each) & (matrix.column < matrix.cells))
        for option in np.flatnonzero(options[:, each]):
            columns = day[at] * count + option
            parts.append((at[allowed[columns]], columns[allowed[columns]]))
    others = np.flatnonzero(matrix.column >= matrix.cells)
    parts.append((others, matrix.column[others] - matrix.cells + cells))
    entries, columns = map(np.concatenate, zip(*parts, strict=True))
    order, rest = np.argsort(entries, kind="stable"), slice(matrix.cells, None)
    return replace(
        matrix,
        cells=cells,
        cost=np.append(
            matrix.cost[: matrix.cells].reshape(-1, width) @ options.T, matrix.cost[rest]
        ),
        lower=np.append(np.zeros(cells), matrix.lower[rest]),
        upper=np.append(allowed, matrix.upper[rest]),
        whole=np.append(np.ones(cells, dtype=bool), matrix.whole[rest]),
        row=matrix.row[entries[order]],
        column=columns[order],
        value=matrix.value[entries[order]],
    )
