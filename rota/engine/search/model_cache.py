"""The models that both search threads use. Whichever needs one first builds it."""

import threading
from typing import TYPE_CHECKING

from rota.engine.search.formulation import Formulation
from rota.engine.search.instance import Instance
from rota.engine.search.matrix import Matrix
from rota.engine.search.options import day_options

if TYPE_CHECKING:
    from rota.engine.search.decomposition import Decomposition

TINY_DAYS = 300
HUGE_CELLS = 1_000_000


class ModelCache:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.tiny = len(instance.grid.people) * instance.grid.days <= TINY_DAYS
        self.by_person = day_options(instance) is not None
        self.huge = self.by_person and instance.grid.size > HUGE_CELLS
        """One dive then takes minutes, so both cores work on it, in one thread."""
        self._matrix: Matrix | None = None
        self._decomposition: Decomposition | None = None
        self._building = threading.Lock()

    def matrix(self) -> Matrix:
        with self._building:
            self._matrix = self._matrix or Formulation(self.instance).matrix()
            return self._matrix

    def decomposition(self) -> "Decomposition":
        """A copy for one thread."""
        from rota.engine.search.decomposition import decompose  # numba is slow to import

        with self._building:
            self._decomposition = self._decomposition or decompose(self.instance)
            return self._decomposition.copy()
