"""Where Undo and Redo lead.

A change is a version that is not itself an undo, or a run of typing, which goes by the number of
its latest version. Each change was made on top of one other, or of the empty document (0), so the
changes form a tree. Undo moves towards its root, and Redo moves back along the way that the undos
came.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from handrail.history.events import Undone
from handrail.history.models import Document


class UndoTree:
    def __init__(self, document: Document) -> None:
        self.version = document.version
        self._undos: dict[int, int] = {}
        undos = document.events.filter(kind=Undone.kind, version__lte=document.version)
        for version, payload in undos.order_by("version").values_list("version", "payload"):
            self._undos[version] = self.change_at(Undone.model_validate_json(payload).to)
        runs = document.typing_runs.filter(first__lt=document.version).order_by("first")
        self._runs: list[tuple[int, int]] = list(runs.values_list("first", "last"))

    def is_undo(self, version: int) -> bool:
        return version in self._undos

    def change_at(self, version: int) -> int:
        """The latest change that is in force at `version`."""
        return self._undos.get(version, version)

    def entries(self, versions: range) -> Sequence[int]:
        """Of versions that count down, those that the history lists: of a run, only the last."""
        if not self._runs:
            return versions
        found: list[int] = []
        top = versions.start
        for first, last in reversed(self._runs):
            found += range(top, max(min(last, top) - 1, versions.stop), -1)
            top = first - 1
        return [*found, *range(top, versions.stop, -1)]

    def undo_target(self, earliest: int) -> int | None:
        """The version from before the latest change in force, unless that is before `earliest`."""
        change = self.change_at(self.version)
        return self._parent(change) if change > earliest else None

    def redo_target(self) -> int | None:
        """The change that was undone last, unless a new change has been made since."""
        here, version = self.change_at(self.version), self.version
        while self.is_undo(version):
            version -= 1
            later = list(takewhile(lambda change: change > here, self._in_force(version)))
            if later and self._back_towards(later[-1], here) == here:
                return later[-1]
        return None

    def between(self, start: int, end: int) -> tuple[list[int], list[int]]:
        """The changes that going from one version to another undoes and redoes, newest first."""
        undone, redone = [], []
        start, end = self.change_at(start), self.change_at(end)
        while start != end:
            if start > end:
                undone.append(start)
                start = self._back_towards(start, end)
            else:
                redone.append(end)
                end = self._back_towards(end, start)
        return undone, redone

    def _first(self, version: int) -> int:
        """Where the run of typing that holds `version` began. Any other version is its own."""
        if before := bisect_left(self._runs, (version,)):
            first, last = self._runs[before - 1]
            return first if version <= last else version
        return version

    def _parent(self, change: int) -> int:
        return self.change_at(self._first(change) - 1)

    def _back_towards(self, change: int, goal: int) -> int:
        """One step back. `undo_to` takes any version, so the goal may be inside this very run."""
        return goal if self._first(change) <= goal else self._parent(change)

    def _in_force(self, version: int) -> Iterator[int]:
        change = self.change_at(version)
        while change:
            yield change
            change = self._parent(change)
