"""Describing tools in the room that a model has. None is ever left out."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from handrail.actions import Action
from handrail.actions.schema import Schema
from handrail.actions.tool_schema import compact, size

Function = dict[str, Any]
Form = TypeVar("Form")

_FIRST_SENTENCE = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")


def functions(tools: Sequence[Action], room: int, in_full: Collection[str] = ()) -> list[Function]:
    """For the `tools` parameter."""
    return _fitting({tool.name: _functions(tool) for tool in tools}, room, in_full)


def signatures(tools: Sequence[Action], room: int) -> list[str]:
    """For the prompt. They are shorter than JSON Schema, and arguments' descriptions go first."""
    if size(full := [full_signature(tool) for tool in tools]) <= room:
        return full
    return _fitting({tool.name: _signatures(tool) for tool in tools}, room)


def full_signature(tool: Action) -> str:
    return "\n".join([_signatures(tool)[0], *_notes(tool.tool_schemas[0])])


def _fitting(forms: dict[str, list[Form]], room: int, in_full: Collection[str] = ()) -> list[Form]:
    """The longest descriptions lose detail first, until all fit in `room` bytes or none can.

    Those named by `in_full` lose it last. A call that breaks an unstated limit is refused with
    the valid range, so the detail is only put off.
    """
    sized = {name: [(size(form), form) for form in each] for name, each in forms.items()}
    while sum(each[0][0] for each in sized.values()) > room:
        reducible = [name for name, each in sized.items() if len(each) > 1]
        if not reducible:
            break
        sized[max(reducible, key=lambda name: (name not in in_full, sized[name][0][0]))].pop(0)
    return [each[0][1] for each in sized.values()]


def _functions(tool: Action) -> list[Function]:
    """From the fullest to the briefest."""
    *fuller, briefest = tool.tool_schemas
    forms = [*((tool.description, schema) for schema in fuller), (_brief(tool), briefest)]
    return [
        {"name": tool.name, "description": description, "parameters": parameters}
        for description, parameters in forms
    ]


def _signatures(tool: Action) -> list[str]:
    """From the fullest to the briefest."""
    fullest, briefest = tool.tool_schemas[0], tool.tool_schemas[-1]
    return [
        f"{tool.name}({_fields(fullest)}): {tool.description}",
        f"{tool.name}({_fields(briefest)}): {_brief(tool)}",
    ]


def _brief(tool: Action) -> str:
    return _FIRST_SENTENCE.split(tool.description, maxsplit=1)[0]


def _fields(schema: Schema) -> str:
    fields, required = schema.get("properties", {}), schema.get("required", [])
    names = sorted(fields, key=lambda name: name not in required)
    return ", ".join(
        f"{name}{'?' * (name not in required)}: {_type(fields[name])}" for name in names
    )


def _type(schema: Schema) -> str:
    if "anyOf" in schema:
        return "|".join(_type(each) for each in schema["anyOf"] if each.get("type") != "null")
    if "enum" in schema:
        return "|".join(map(compact, schema["enum"]))
    if "items" in schema:
        return f"[{_type(schema['items'])}]"
    return f"{{{_fields(schema)}}}" if "properties" in schema else schema.get("type", "any")


def _notes(schema: Schema, path: str = "") -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        if "description" in field:
            yield f"  {path}{name}: {field['description']}"
        yield from _notes(field, f"{path}{name}.")
    for inner in (*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())):
        yield from _notes(inner, path)
