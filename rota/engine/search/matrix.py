"""A linear model as arrays. A row may be broken at a price, which is `HARD` where it may not."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Self, TypeAlias

import numpy as np

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.terms import HARD

Owners: TypeAlias = tuple[int, ...]
"""The rules that a row comes from. Empty if it only defines a column, or always holds."""

NO, YES = -1, -2
"""In place of a column: the constants 0 and 1."""


@dataclass(frozen=True, eq=False)
class Matrix:
    cells: int
    """So many of the first columns are cells. The others follow from them."""
    cost: Floats
    lower: Floats
    upper: Floats
    whole: Flags
    row: Ints
    """With `column` and `value`, the entries, in the order of their rows."""
    column: Ints
    value: Floats
    low: Floats
    high: Floats
    under: Floats
    over: Floats
    liftable: Flags
    """Whether the row comes from a rule."""
    offset: float = 0

    @cached_property
    def by_column(self) -> tuple[Ints, Ints, Floats]:
        """Where each column starts, and the entries' rows and values in that order."""
        order = np.argsort(self.column, kind="stable")
        starts = np.searchsorted(self.column[order], np.arange(len(self.cost) + 1))
        return starts, self.row[order], self.value[order]

    def entries(self, columns: Ints) -> tuple[Ints, Ints, Floats]:
        """For each entry of these columns: its place in `columns`, its row and its value."""
        starts, rows, values = self.by_column
        counts = starts[columns + 1] - starts[columns]
        place = np.repeat(np.arange(len(columns)), counts)
        at = np.arange(len(place)) + (starts[columns] - np.cumsum(counts) + counts)[place]
        return place, rows[at], values[at]

    def activity(self, worked: Ints) -> Floats:
        _, rows, values = self.entries(worked)
        return totals(rows, values, len(self.low))

    def elastic(self, price: float) -> Self:
        """A relaxation in which hard rules can be broken too."""
        under = np.where(self.liftable & (self.under == HARD), price, self.under)
        over = np.where(self.liftable & (self.over == HARD), price, self.over)
        return replace(self, under=under, over=over)

    def part(self, free: Ints, worked: Ints) -> "Matrix":
        """The model of the `free` cells, when of the others just `worked` are worked."""
        columns = np.concatenate([free, np.arange(self.cells, len(self.cost))])
        place, rows, values = self.entries(columns)
        order = np.argsort(rows, kind="stable")
        fixed = self.activity(worked)
        kept = (fixed < self.low) | (fixed > self.high)
        kept[rows] = True
        settled = np.ones(len(kept), dtype=bool)
        settled[rows] = False
        settled &= kept & (np.where(fixed < self.low, self.under, self.over) < HARD)
        kept &= ~settled
        paid = penalty(fixed[settled], *(side[settled] for side in self.sides))
        return Matrix(
            len(free),
            *(each[columns] for each in (self.cost, self.lower, self.upper)),
            whole=self.whole[columns],
            row=(np.cumsum(kept) - 1)[rows[order]],
            column=place[order],
            value=values[order],
            low=(self.low - fixed)[kept],
            high=(self.high - fixed)[kept],
            under=self.under[kept],
            over=self.over[kept],
            liftable=self.liftable[kept],
            offset=self.offset + float(self.cost[worked].sum() + paid.sum()),
        )  # type: ignore[misc]

    def without_cells(self) -> Self:
        kept = self.column >= self.cells
        return replace(
            self,
            cells=0,
            row=self.row[kept],
            column=self.column[kept] - self.cells,
            value=self.value[kept],
            **{
                name: getattr(self, name)[self.cells :]
                for name in ("cost", "lower", "upper", "whole")
            },
        )

    @property
    def sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.low, self.high, self.under, self.over


def totals(places: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(places, values, size).astype(float, copy=False)


def penalty(activity: Floats, low: Floats, high: Floats, under: Floats, over: Floats) -> Floats:
    """What each row costs."""
    below, above = np.maximum(0, low - activity), np.maximum(0, activity - high)
    paid: Floats = np.where(below > 0, under, 0) * below + np.where(above > 0, over, 0) * above
    return paid


class Rows:
    """A matrix being written."""

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.cost, self.lower, self.upper = np.zeros(cells), np.zeros(cells), np.ones(cells)
        self.offset = 0.0
        self.owners: list[Owners] = []
        self._extra: list[tuple[float, float, float, float]] = []
        self._sides: list[tuple[float, float, float, float]] = []
        self._lengths: list[int] = []
        self._columns: list[Ints] = [np.zeros(0, dtype=np.int64)]
        self._values: list[Floats] = [np.zeros(0)]

    def columns(
        self, count: int, cost: float = 0, lower: float = 0, upper: float = 1, whole: bool = True
    ) -> Ints:
        first = self.cells + len(self._extra)
        self._extra += [(cost, lower, upper, whole)] * count
        return np.arange(first, first + count)

    def add(
        self,
        owners: Owners,
        columns: Ints,
        values: Floats | list[float] | None = None,
        low: float = -inf,
        high: float = inf,
        price: float = HARD,
        over: float | None = None,
    ) -> None:
        """One row, or one for each line of `columns`. They share their values and limits."""
        count, length = (1, len(columns)) if columns.ndim == 1 else columns.shape
        factors = np.empty(columns.shape)
        factors[...] = 1 if values is None else values
        self.owners += [owners] * count
        self._sides += [(low, high, price, price if over is None else over)] * count
        self._lengths += [length] * count
        self._columns.append(columns.ravel())
        self._values.append(factors.ravel())

    def matrix(self) -> Matrix:
        cost, lower, upper, whole = np.array(self._extra, dtype=float).reshape(-1, 4).T
        low, high, under, over = np.array(self._sides, dtype=float).reshape(-1, 4).T
        row = np.repeat(np.arange(len(low)), self._lengths)
        column, value = np.concatenate(self._columns), np.concatenate(self._values)
        known = totals(row[column == YES], value[column == YES], len(low))
        kept = (column >= 0) & (value != 0)
        return Matrix(
            cells=self.cells,
            cost=np.concatenate([self.cost, cost]),
            lower=np.concatenate([self.lower, lower]),
            upper=np.concatenate([self.upper, upper]),
            whole=np.concatenate([np.ones(self.cells, dtype=bool), whole > 0]),
            row=row[kept],
            column=column[kept],
            value=value[kept],
            low=low - known,
            high=high - known,
            under=under.copy(),
            over=over.copy(),
            liftable=np.array([bool(each) for each in self.owners], dtype=bool),
            offset=self.offset,
        )
