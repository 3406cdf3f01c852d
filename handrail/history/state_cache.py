"""The fold of a document's events, stored so that a call need not fold them again.

Most of an old document's state is in a few fields that seldom change, such as a year's rosters. A
workbench names those. Once one is large it gets a row of its own, which is written only when the
field changes, and which a process parses only once. The document's row then holds the other
fields as one line of JSON, and a line for each such field with its name and its digest.
"""

from collections.abc import Collection
from copy import copy
from functools import cached_property
from hashlib import sha256
from threading import Lock
from typing import Any, Generic, NamedTuple

from cachetools import LRUCache, cached
from pydantic import TypeAdapter

from handrail.history.events import S
from handrail.history.models import CachedField, Document

LARGE = 1000
MAX_PARSED = 16_000_000
"""Both are in characters of JSON."""


class Parsed(NamedTuple):
    value: Any
    size: int


class StateCache(Generic[S]):
    def __init__(self, state_type: type[S], bulky: Collection[str]) -> None:
        self.state_type, self.bulky = state_type, bulky

    def load(self, document: Document) -> S | None:
        """None if a field has been written again since the document's row was read."""
        text, digests = _split(document.cached_state)
        state = self.state_type.model_validate_json(text)
        for name, digest in digests.items():
            if (value := self._stored(document, name, digest)) is None:
                return None
            setattr(state, name, copy(value))  # Its items are shared, so they must be frozen.
        return state

    def save(self, document: Document, state: S) -> str:
        """Writes the fields that changed, and returns the document's new `cached_state`."""
        before, digests = _split(document.cached_state)[1], {}
        for name in self.bulky:
            value = getattr(state, name)
            if name in before and _is_same(value, self._stored(document, name, before[name])):
                digests[name] = before[name]
            elif len(text := self._adapters[name].dump_json(value).decode()) >= LARGE:
                digests[name] = _write(document, name, text)
        lines = (f"{name} {digest}" for name, digest in digests.items())
        return "\n".join([state.model_dump_json(exclude=set(digests)), *lines])

    def _stored(self, document: Document, name: str, digest: str) -> Any:
        try:
            return _parse(self._adapters[name], document.pk, digest).value
        except (CachedField.DoesNotExist, KeyError):
            return None

    @cached_property
    def _adapters(self) -> dict[str, TypeAdapter[Any]]:
        fields = self.state_type.model_fields
        return {name: TypeAdapter(fields[name].rebuild_annotation()) for name in self.bulky}


@cached(LRUCache(MAX_PARSED, getsizeof=lambda parsed: parsed.size), lock=Lock())
def _parse(adapter: TypeAdapter[Any], document_id: int, digest: str) -> Parsed:
    text = CachedField.objects.get(document=document_id, digest=digest).text
    return Parsed(adapter.validate_json(text), len(text))


def _write(document: Document, name: str, text: str) -> str:
    digest = sha256(f"{name} {text}".encode()).hexdigest()
    CachedField.objects.bulk_create(
        [CachedField(document=document, name=name, digest=digest, text=text)],
        update_conflicts=True,
        unique_fields=["document", "name"],
        update_fields=["digest", "text"],
    )
    return digest


def _split(cached_state: str) -> tuple[str, dict[str, str]]:
    text, *lines = cached_state.split("\n")
    return text, dict(line.split() for line in lines)


def _is_same(value: Any, stored: Any) -> bool:
    """Two dictionaries can be equal in different orders."""
    return bool(value == stored) and (not isinstance(value, dict) or list(value) == list(stored))
