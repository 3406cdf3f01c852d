"""A document's history, as sentences."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.history.models import Document, StoredEvent
from handrail.history.stream import Stream
from handrail.history.undo import UndoTree

MAX_SENTENCES = 3
VERSIONS_A_QUERY = 500
MAX_CACHED_PAYLOAD = 2000


class Step(BaseModel):
    """One entry of a history: what a single call did, or how a run of typing ended."""

    version: int
    at: datetime
    author_id: int
    origin: str
    sentences: list[str]


@dataclass
class History:
    """Describes one document's versions, reading each only once."""

    stream: Stream[Any]
    document: Document
    _read: dict[int, Step] = field(default_factory=dict)

    @cached_property
    def tree(self) -> UndoTree:
        return UndoTree(self.document)

    def steps(self, versions: Collection[int]) -> list[Step]:
        """These versions, newest first. An undo says what it undid."""
        self._load(versions)
        return [self._explained(self._read[each]) for each in sorted(versions, reverse=True)]

    def summary(self, change: int) -> str:
        """What one change did."""
        self._load([change])
        return shortened(self._read[change].sentences)

    def move(self, start: int, end: int) -> list[str]:
        """What going from one version to another undoes and redoes."""
        undone, redone = self.tree.between(start, end)
        one = _("Undone: %(change)s"), _("Redone: %(change)s")
        many = (
            _("%(count)d changes undone. The latest was: %(change)s"),
            _("%(count)d changes redone. The latest was: %(change)s"),
        )
        return [
            (several if len(changes) > 1 else single)
            % {"count": len(changes), "change": self.summary(changes[0])}
            for changes, single, several in zip((undone, redone), one, many, strict=True)
            if changes
        ]

    def preview(self, version: int) -> list[str]:
        """Each change that returning to `version` would undo or redo, for an approval's card."""
        undone, redone = self.tree.between(self.document.version, version)
        self._load([*undone, *redone])
        return [
            *(_("To undo: %(change)s") % {"change": self.summary(each)} for each in undone),
            *(_("To redo: %(change)s") % {"change": self.summary(each)} for each in redone),
        ]

    def _explained(self, step: Step) -> Step:
        if not self.tree.is_undo(step.version):
            return step
        sentences = self.move(step.version - 1, step.version) or step.sentences
        return step.model_copy(update={"sentences": sentences})

    def _load(self, versions: Collection[int]) -> None:
        missing = [each for each in versions if each not in self._read]
        for start in range(0, len(missing), VERSIONS_A_QUERY):
            self._read_steps(missing[start : start + VERSIONS_A_QUERY])

    def _read_steps(self, versions: Sequence[int]) -> None:
        rows = self.document.events.filter(version__in=versions).values_list(
            "version", "at", "author", "origin", "kind", "schema_version", "payload"
        )
        language = get_language() or ""
        for version, at, author, origin, kind, schema, payload in rows:
            if version not in self._read:
                step = Step(version=version, at=at, author_id=author, origin=origin, sentences=[])
                self._read[version] = step
            describe = _describe if len(payload) > MAX_CACHED_PAYLOAD else _describe_again
            self._read[version].sentences.append(
                describe(self.stream, kind, schema, payload, language)
            )


def _describe(stream: Stream[Any], kind: str, schema: int, payload: str, language: str) -> str:
    return stream.read(StoredEvent(kind=kind, schema_version=schema, payload=payload)).describe()


_describe_again = lru_cache(maxsize=8192)(_describe)


def shortened(sentences: Sequence[str]) -> str:
    shown = list(sentences[:MAX_SENTENCES])
    if more := len(sentences) - len(shown):
        shown.append(_("And %(count)d more.") % {"count": more})
    return " ".join(shown)
