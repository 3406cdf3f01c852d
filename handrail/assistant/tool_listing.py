"""Describing tools in the room that a model has. None is ever left out."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from handrail.actions import Action
from handrail.actions.schema import Schema

Function = dict[str, Any]

_FIRST_SENTENCE = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size(value: object) -> int:
    return len(compact(value).encode())


def functions(tools: Sequence[Action], room: int, in_full: Collection[str] = ()) -> list[Function]:
    """The longest descriptions lose detail first, until all fit in `room` bytes or none can.

    Those named by `in_full` lose it last. A call that breaks an unstated limit is refused with
    the valid range, so the detail is only put off.
    """
    forms = {tool.name: [(size(form), form) for form in _forms(tool)] for tool in tools}
    while sum(each[0][0] for each in forms.values()) > room:
        reducible = [name for name, each in forms.items() if len(each) > 1]
        if not reducible:
            break
        forms[max(reducible, key=lambda name: (name not in in_full, forms[name][0][0]))].pop(0)
    return [each[0][1] for each in forms.values()]


def _forms(tool: Action) -> list[Function]:
    """From the fullest to the briefest."""
    whole, schema = tool.description, tool.input_schema
    brief = _FIRST_SENTENCE.split(whole, maxsplit=1)[0]
    return [
        {"name": tool.name, "description": description, "parameters": parameters}
        for description, parameters in (
            (whole, schema),
            (whole, _outline(schema, depth=4, described=True)),
            (whole, _outline(schema, depth=4)),
            (brief, _outline(schema, depth=1)),
        )
    ]


def _outline(schema: Schema, depth: int, *, described: bool = False) -> Schema:
    """Names, types and choices. Below `depth` levels of objects, only of what is required."""
    kept = ("type", "enum", "const", *(["description"] if described else []))
    outline = {key: schema[key] for key in kept if key in schema}
    alternatives = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
    branches = [each for each in alternatives if each.get("type") != "null"]
    if len(branches) > 1 and all("properties" in each for each in branches):
        branches = [_merged(branches)]
    if branches:
        forms = list({compact(form := _outline(b, depth)): form for b in branches}.values())
        return (forms[0] if len(forms) == 1 else {"anyOf": forms}) | outline
    if "items" in schema:
        outline["items"] = _outline(schema["items"], depth)
    if "properties" in schema:
        required = schema.get("required", [])
        outline["properties"] = {
            name: _outline(each, depth - 1, described=described)
            for name, each in schema["properties"].items()
            if depth > 0 or name in required
        }
        outline |= {"required": required} if required else {}
    return outline


def _merged(kinds: list[Schema]) -> Schema:
    """Several kinds of object as one, which has the fields of them all."""
    properties = {}
    for name in dict.fromkeys(name for kind in kinds for name in kind["properties"]):
        fields = [kind["properties"][name] for kind in kinds if name in kind["properties"]]
        if all("const" in each for each in fields):
            properties[name] = {"enum": list(dict.fromkeys(each["const"] for each in fields))}
        else:
            properties[name] = {"anyOf": fields}
    required = [name for name in properties if all(name in k.get("required", ()) for k in kinds)]
    return {"type": "object", "properties": properties, "required": required}
