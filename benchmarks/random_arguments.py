"""Arguments for any tool: sensible ones, made from its schema and earlier replies, and bad ones."""

import json
from collections import defaultdict
from datetime import timedelta
from random import Random
from typing import Any

from handrail.actions.schema import Schema
from rota.demo.cafe import next_monday

JUNK: list[Any] = [
    *(None, True, -1, 0, 99, 10**30, 1.5, 1e308, [], {}, [[]], [None], {"kind": "none"}),
    *(
        "",
        " ",
        "0",
        "x" * 3000,
        "<b>&\"'",
        "=1+1",
        "%s {0} %(x)s",
        "\u202e\u00a0",
        "가\x0b나",
        "\0",
    ),
    *("\ud800", "2026-02-30", "9999-12-31", "0001-01-01", "25:00", "../..", "NaN", "²"),
]
NOT_JSON = ["", "{", "[]", "null", '"text"', '{"a": NaN}', "[" * 2000]
DEMO_DAYS = [str(next_monday() + timedelta(days=day)) for day in (0, 4, 7)]
FOR_PATTERNS = [*DEMO_DAYS, "06:00", "14:00", "22:30"]
MAX_REMEMBERED = 300


class Arguments:
    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.seen: defaultdict[str, list[Any]] = defaultdict(list)
        self.worked: defaultdict[str, list[Any]] = defaultdict(list)
        self.examples: dict[str, dict[str, Any]] = {}
        """The arguments with which each tool last succeeded."""

    def read(self, value: Any, name: str = "") -> None:
        """Remember the values in a reply's data, by the name that they came under."""
        self._remember(self.seen, value, name)

    def note_success(self, arguments: dict[str, Any]) -> None:
        self._remember(self.worked, arguments, "")

    def sensible(self, schema: Schema, name: str = "") -> Any:
        dice = self.dice
        if options := schema.get("oneOf") or schema.get("anyOf"):
            return self.sensible(dice.choice([o for o in options if o != {"type": "null"}]), name)
        if "const" in schema or "enum" in schema:
            return dice.choice(schema.get("enum") or [schema["const"]])
        match schema.get("type"):
            case "object":
                required, fields = schema.get("required", ()), schema.get("properties", {})
                chosen = [
                    k
                    for k, s in fields.items()
                    if k in required or "const" in s or dice.random() < 0.25
                ]
                return {key: self.sensible(fields[key], key) for key in chosen}
            case "array":
                count = schema.get("minItems", 1) + dice.randrange(2)
                return [self.sensible(schema.get("items", {}), name) for _ in range(count)]
            case "boolean":
                return dice.random() < 0.5
            case "integer" | "number":
                low = int(schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1))
                small = min(low + dice.randrange(6), schema.get("maximum", 10**6))
                if schema["type"] == "number" and name != "seconds" and dice.random() < 0.3:
                    return small + 0.5
                # A solve's time limit stays small, or the run would be mostly waiting.
                return max(low, 1) if name == "seconds" else self._known(name, int, small)
        if "pattern" in schema and dice.random() < 0.5:
            return dice.choice(FOR_PATTERNS)
        return self._known(name, str, f"text {dice.randrange(50)}")

    def spoiled(self, arguments: dict[str, Any]) -> str:
        """The arguments as JSON text, with one thing wrong."""
        dice = self.dice
        if dice.random() < 0.1:
            return dice.choice(NOT_JSON)
        spoiled = node = json.loads(json.dumps(arguments))
        key: Any = dice.choice([*node, *node, *node, "extra"])
        while (
            key != "extra"
            and isinstance(node[key], dict | list)
            and node[key]
            and dice.random() < 0.7
        ):
            node = node[key]
            key = dice.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node[key] = dice.choice(JUNK)
        return json.dumps(spoiled)

    def _known(self, name: str, kind: type, otherwise: Any) -> Any:
        singular = name.removesuffix("s")
        pools = [self.worked[name], self.worked[name], self.seen[name], self.seen[singular]]
        if kind is str:
            pools += [
                self.seen["code"],
                self.seen["id"],
                self.seen[self.dice.choice(list(self.seen))],
            ]
        fitting = [found for pool in pools if (found := [v for v in pool if type(v) is kind])]
        if not fitting or self.dice.random() < 0.15:
            return otherwise
        latest = self.dice.choice([4, MAX_REMEMBERED])
        return self.dice.choice(self.dice.choice(fitting)[-latest:])

    def _remember(self, pools: defaultdict[str, list[Any]], value: Any, name: str) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                self._remember(pools, item, key)
        elif isinstance(value, list):
            for item in value[:40]:
                self._remember(pools, item, name)
        elif len(str(value)) <= 80 and value not in pools[name]:
            pools[name] = [*pools[name][-MAX_REMEMBERED:], value]
