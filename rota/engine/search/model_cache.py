"""The forms of a problem that both lanes use, each built once by whichever needs it first."""

import threading
from typing import TYPE_CHECKING

from rota.engine.search.formulation import Formulation
from rota.engine.search.instance import Statement
from rota.engine.search.matrix import Matrix

if TYPE_CHECKING:
    from rota.engine.search.decomposition import Split

TINY_DAYS = 300
VAST_CELLS = 1_000_000


class Shared:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.tiny = len(statement.grid.people) * statement.grid.days <= TINY_DAYS
        self.by_person = all(each.single for each in statement.clashes)
        self.vast = self.by_person and statement.grid.size > VAST_CELLS
        """One dive then takes minutes, so both cores work on it, in one lane."""
        self._matrix: Matrix | None = None
        self._split: Split | None = None
        self._building = threading.Lock()

    def matrix(self) -> Matrix:
        with self._building:
            self._matrix = self._matrix or Formulation(self.statement).matrix()
            return self._matrix

    def split(self) -> "Split":
        """A copy for one lane."""
        from rota.engine.search.decomposition import split  # numba is slow to import

        with self._building:
            self._split = self._split or split(self.statement)
            return self._split.copy()
