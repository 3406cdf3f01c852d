"""Rosters that cost almost nothing to load, save or hash a second time.

A rota's state holds half a year of them, is loaded for every request, and seldom changes them.
"""

import json
from functools import cached_property, lru_cache
from typing import Annotated, Any, TypeAlias

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, TypeAdapter, WithJsonSchema
from pydantic_core import to_json

from rota.engine.entities import Assignment, Roster

_ROSTER: TypeAdapter[Roster] = TypeAdapter(Roster)


class _Packed(tuple[Assignment, ...]):
    """A roster that remembers its text. Equal texts share one, and share its assignments."""

    text: str

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


def _pack(roster: Roster) -> str:
    if isinstance(roster, _Packed):
        return roster.text
    return "\n".join(to_json([value for _name, value in each]).decode() for each in roster)


@lru_cache(maxsize=1024)
def _unpack(text: str) -> _Packed:
    roster = _Packed(map(_assignment, text.split("\n") if text else ()))
    roster.text = text
    return roster


@lru_cache(maxsize=20_000)
def _assignment(line: str) -> Assignment:
    values = zip(Assignment.model_fields, json.loads(line), strict=True)
    return Assignment.model_validate(dict(values))


PLAIN = {"rosters": "plain"}
"""The context of a dump that is for reading, and so spells each assignment out."""


def _dump(roster: Roster, info: SerializationInfo) -> Any:
    if info.context == PLAIN:
        return _ROSTER.dump_python(tuple(roster), mode="json" if info.mode_is_json() else "python")
    return _pack(roster)


def _load(given: Any) -> Roster:
    return _unpack(given if isinstance(given, str) else _pack(_ROSTER.validate_python(given)))


PackedRoster: TypeAlias = Annotated[
    Roster,
    PlainValidator(_load),
    PlainSerializer(_dump),
    # Cached states are dropped when their schema changes, so it says what a line holds.
    WithJsonSchema({"type": "string", "description": " ".join(Assignment.model_fields)}),
]
