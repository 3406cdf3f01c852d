"""The linear relaxation of the hard rules, as one model in which rules can be switched off.

Most conflicts remain even with fractions of shifts. The proof is then a Farkas certificate: a
weighted sum of rows, which names its rules and cells.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from math import inf

import numpy as np
from highspy import HighsModelStatus

from rota.engine.grid import Flags, Floats, Ints
from rota.engine.search.formulation import Formulation
from rota.engine.search.highs import IMPOSSIBLE, configure, load
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import totals
from rota.engine.terms import Charge

Proof = dict[int, list[Ints]]
"""For each rule that it uses: the cells of each row or ban."""
TINY = 1e-9


class LpRelaxation:
    def __init__(self, instance: Instance, should_continue: Callable[[], bool]) -> None:
        rows = Formulation(instance)
        self.grid, self.matrix, self.owners = instance.grid, rows.matrix(), rows.owners
        self.bans = [(who, term.cells) for who, term in instance.terms if isinstance(term, Charge)]
        self.highs = load(self.matrix, whole=False)
        configure(self.highs, presolve="off")
        self.highs.cbSimplexInterrupt.subscribe(
            lambda event: event.interrupt(not should_continue())
        )
        self.roster: Flags | None = None
        """After a question with no proof: the solution, rounded. It may break any rule."""

    def refute(
        self, rules: Collection[int], seconds: float, *, daily: bool = False
    ) -> Proof | None:
        """With `daily`, only from rows within one day, which is quick and gives a plain proof."""
        matrix, highs, kept = self.matrix, self.highs, set(rules)
        on = np.array([kept.issuperset(each) for each in self.owners], dtype=bool)
        on &= self._within_a_day if daily else True
        bans = [(owners, cells) for owners, cells in self.bans if kept.issuperset(owners)]
        upper = np.append(np.ones(matrix.cells), matrix.upper[matrix.cells :])
        for _, cells in bans:
            upper[cells] = 0
        low, high = np.where(on, matrix.low, -inf), np.where(on, matrix.high, inf)
        self.roster = None
        most = totals(matrix.row, np.maximum(0, matrix.value) * upper[matrix.column], len(on))
        if (short := most < low - 1e-6).any():
            return self._proof(np.eye(1, len(on), int(short.argmax()))[0], bans)
        rows = np.arange(len(on), dtype=np.int32)
        highs.changeRowsBounds(len(on), rows, low, high)  # type: ignore[attr-defined]
        highs.changeColsBounds(len(upper), np.arange(len(upper), dtype=np.int32), 0 * upper, upper)
        configure(highs, time_limit=highs.getRunTime() + seconds)
        highs.run()
        if highs.getModelStatus() == HighsModelStatus.kOptimal:
            self.roster = np.array(highs.getSolution().col_value[: matrix.cells]) > 0.5
        if highs.getModelStatus() not in IMPOSSIBLE:
            return None
        ray = np.array(highs.getDualRay()[2])  # type: ignore[attr-defined]
        for weights in (ray * (np.abs(ray) > TINY), -ray * (np.abs(ray) > TINY)):
            used = np.flatnonzero(weights)
            needed = (weights[used] * np.where(weights > 0, low, high)[used]).sum()
            if needed > (np.maximum(0, self._gains(weights)) * upper).sum() + 1e-6:
                return self._proof(weights, bans)
        return None

    def _gains(self, weights: Floats) -> Floats:
        matrix = self.matrix
        return totals(matrix.column, weights[matrix.row] * matrix.value, len(matrix.cost))

    def _proof(self, weights: Floats, bans: list[tuple[tuple[int, ...], Ints]]) -> Proof:
        matrix, helpful = self.matrix, self._gains(weights) > TINY
        proof: Proof = defaultdict(list)
        for row in np.flatnonzero(weights).tolist():
            columns = matrix.column[slice(*np.searchsorted(matrix.row, [row, row + 1]))]
            cells = columns[columns < matrix.cells]
            for number in self.owners[row]:
                proof[number] += [cells] if len(cells) else []
        for owners, cells in bans:
            if helpful[cells].any():
                for number in owners:
                    proof[number].append(cells[helpful[cells]])
                helpful[cells] = False
        return dict(proof)

    @cached_property
    def _within_a_day(self) -> Flags:
        matrix, (_, days, width) = self.matrix, self.grid.shape
        cells = matrix.column < matrix.cells
        rows, day = matrix.row[cells], matrix.column[cells] // max(1, width) % days
        first, last = np.full(len(matrix.low), days), np.full(len(matrix.low), -1)
        np.minimum.at(first, rows, day)
        np.maximum.at(last, rows, day)
        return np.asarray(first == last)
