"""Where Undo and Redo lead.

A change is a version that is not itself an undo. Each change was made on top of one other, or of
the empty document (0), so the changes form a tree. Undo moves towards its root, and Redo moves
back along the way that the undos came.
"""

from collections.abc import Iterator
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

    def is_undo(self, version: int) -> bool:
        return version in self._undos

    def change_at(self, version: int) -> int:
        """The latest change that is in force at `version`."""
        return self._undos.get(version, version)

    def undo_target(self, earliest: int) -> int | None:
        """The version from before the latest change in force, unless that is before `earliest`."""
        change = self.change_at(self.version)
        return self.change_at(change - 1) if change > earliest else None

    def redo_target(self) -> int | None:
        """The change that was undone last, unless a new change has been made since."""
        here, version = self.change_at(self.version), self.version
        while self.is_undo(version):
            version -= 1
            later = list(takewhile(lambda change: change > here, self._in_force(version)))
            if later and self.change_at(later[-1] - 1) == here:
                return later[-1]
        return None

    def between(self, start: int, end: int) -> tuple[list[int], list[int]]:
        """The changes that going from one version to another undoes and redoes, newest first."""
        undone, redone = [], []
        start, end = self.change_at(start), self.change_at(end)
        while start != end:
            if start > end:
                undone.append(start)
                start = self.change_at(start - 1)
            else:
                redone.append(end)
                end = self.change_at(end - 1)
        return undone, redone

    def _in_force(self, version: int) -> Iterator[int]:
        while change := self.change_at(version):
            yield change
            version = change - 1
