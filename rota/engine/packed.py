"""Rosters and rules that cost almost nothing to load, save or hash a second time.

A rota's state holds hundreds of them, is loaded for every request, and seldom changes them.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any, Self, TypeAlias

from pydantic import (
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    TypeAdapter,
    WithJsonSchema,
    WrapValidator,
)
from pydantic_core import to_json

from handrail.packing import compress, decompress
from rota.engine.entities import Assignment, Roster
from rota.engine.rules import AgentRule, Kind

_ROSTER: TypeAdapter[Roster] = TypeAdapter(Roster)
_RULES: TypeAdapter[dict[int, AgentRule]] = TypeAdapter(dict[int, AgentRule])
RULES_A_CHUNK = 64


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
    return compress(b"\n".join(to_json([value for _name, value in each]) for each in roster))


@lru_cache(maxsize=1024)
def _unpack(text: str) -> _Packed:
    roster = _Packed(map(_assignment, decompress(text).splitlines()))
    roster.text = text
    return roster


@lru_cache(maxsize=20_000)
def _assignment(line: bytes) -> Assignment:
    values = zip(Assignment.model_fields, json.loads(line), strict=True)
    return Assignment.model_validate(dict(values))


PLAIN = {"rosters": "plain"}
"""The context of a dump that is for reading, and so spells each assignment and rule out."""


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
    WithJsonSchema({"type": "string", "description": " ".join(["zlib", *Assignment.model_fields])}),
]


@dataclass(frozen=True)
class SameRules:
    """Rules as the key of a cache, compared by identity. They are frozen, and it keeps them."""

    numbers: tuple[int, ...]
    ids: tuple[int, ...]
    items: tuple[Kind, ...] = field(compare=False)

    @classmethod
    def of(cls, rules: dict[int, Kind]) -> Self:
        items = tuple(rules.values())
        return cls(tuple(rules), tuple(map(id, items)), items)

    @property
    def rules(self) -> dict[int, Kind]:
        return dict(zip(self.numbers, self.items, strict=True))


@lru_cache(maxsize=512)
def _pack_rules(chunk: SameRules) -> str:
    return compress(_RULES.dump_json(chunk.rules))


@lru_cache(maxsize=512)
def _unpack_rules(text: str) -> dict[int, Kind]:
    return _RULES.validate_json(decompress(text))


def _dump_rules(rules: dict[int, Kind], info: SerializationInfo) -> Any:
    if info.context == PLAIN:
        return _RULES.dump_python(rules, mode="json" if info.mode_is_json() else "python")
    items, size = list(rules.items()), RULES_A_CHUNK
    chunks = (dict(items[start : start + size]) for start in range(0, len(items), size))
    return [_pack_rules(SameRules.of(chunk)) for chunk in chunks]


def _load_rules(given: Any, validate: Callable[[Any], dict[int, Kind]]) -> dict[int, Kind]:
    if not isinstance(given, list):
        return validate(given)
    rules: dict[int, Kind] = {}
    for text in given:
        rules |= _unpack_rules(text)
    return rules


PackedRules: TypeAlias = Annotated[
    dict[int, AgentRule], WrapValidator(_load_rules), PlainSerializer(_dump_rules)
]
