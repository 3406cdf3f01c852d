"""An input's schema as a tool publishes it, in a form that every client's adapter keeps whole.

It allows more than the input does. Each call is checked against the input itself, and a refusal
gives the valid names and ranges, so a detail that is left out here is only put off.
"""

import json
from typing import Any

from handrail.actions.schema import Schema

# Codex guts a schema of over 5,000 bytes. The rest is room for the arguments that MCP adds.
MAX_BYTES = 4400

_NULL = {"type": "null"}


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size(value: object) -> int:
    return len(compact(value).encode())


def shorter_forms(exact: Schema) -> list[Schema]:
    """From the fullest that is small enough to publish, down to the briefest."""
    whole = _portable(exact)
    described, plain = _outline(whole, depth=4, described=True), _outline(whole, depth=4)
    fitting = [form for form in (whole, described, plain) if size(form) <= MAX_BYTES]
    return [*fitting, _outline(whole, depth=1)]


def is_simplified(exact: Schema) -> bool:
    """Whether the published schema may be too loose to tell each value's type."""
    return size(exact) > MAX_BYTES or '"oneOf":' in compact(exact)


def _portable(schema: Schema) -> Schema:
    """Gemini's adapter drops `oneOf` and `const`, and fails on `additionalProperties: false`."""
    portable: Schema = {}
    for key, value in schema.items():
        if key == "oneOf":
            portable |= _merged([_portable(kind) for kind in value])
        elif key == "const":
            portable["enum"] = [value]
        elif key == "anyOf":
            portable[key] = [_portable(each) for each in value]
        elif key == "properties":
            portable[key] = {name: _portable(each) for name, each in value.items()}
        elif key in ("items", "additionalProperties"):
            portable |= {key: _portable(value)} if isinstance(value, dict) else {}
        elif (key, value) != ("default", None):
            portable[key] = value
    if "enum" in portable and all(isinstance(each, str) for each in portable["enum"]):
        portable["type"] = "string"
    return portable | {key: schema[key] for key in schema.keys() & {"description"}}


def _merged(kinds: list[Schema]) -> Schema:
    """Several kinds of object as one, which has the fields of them all."""
    names = dict.fromkeys(name for kind in kinds for name in kind["properties"])
    properties = {
        name: _either([kind["properties"][name] for kind in kinds if name in kind["properties"]])
        for name in names
    }
    required = [name for name in names if all(name in kind.get("required", ()) for kind in kinds)]
    return {"type": "object", "properties": properties, "required": required}


def _either(fields: list[Schema]) -> Schema:
    """One field for what several kinds call by one name. It says only what is true of them all."""
    if len(_distinct(fields)) == 1:
        return fields[0]
    branches = [branch for field in fields for branch in field.get("anyOf", [field])]
    forms = _distinct([_outline(branch, depth=4) for branch in branches])
    if all("enum" in form for form in forms):
        forms = [{**forms[0], "enum": _distinct([each for f in forms for each in f["enum"]])}]
    if {"type": "number"} in forms:
        forms = [form for form in forms if form != {"type": "integer"}]
    shared = {
        key: value for key, value in fields[0].items() if all(f.get(key) == value for f in fields)
    }
    return (forms[0] if len(forms) == 1 else {"anyOf": forms}) | shared


def _outline(schema: Schema, depth: int, *, described: bool = False) -> Schema:
    """Names, types and choices. Below `depth` levels of objects, only of what is required.

    Only the `described` form says where null is allowed.
    """
    kept = ("type", "enum", *(["description", "pattern"] if described else []))
    outline = {key: schema[key] for key in kept if key in schema}
    if branches := [each for each in schema.get("anyOf", ()) if described or each != _NULL]:
        forms = _distinct([_outline(branch, depth) for branch in branches])
        return (forms[0] if len(forms) == 1 else {"anyOf": forms}) | outline
    if "items" in schema:
        outline["items"] = _outline(schema["items"], depth, described=described)
    if "properties" in schema:
        required = schema.get("required", [])
        outline["properties"] = {
            name: _outline(each, depth - 1, described=described)
            for name, each in schema["properties"].items()
            if depth > 0 or name in required
        }
        outline |= {"required": required} if required else {}
    return outline


def _distinct(values: list[Any]) -> list[Any]:
    return list({compact(value): value for value in values}.values())
