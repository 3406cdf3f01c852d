"""Holding a model with its tools in the prompt to one call, through `response_format`.

Left free, a small model makes up facts in place of a call, or writes a call that cannot be read.
"""

from collections.abc import Sequence
from typing import Any

from handrail.actions import Action
from handrail.actions.schema import Schema
from handrail.assistant.instructions import ANSWER, ANSWER_TEXT


def one_call(tools: Sequence[Action]) -> dict[str, Any]:
    """With no tools, only the answer is left."""
    calls = [_call(tool.name, _loose(tool.tool_schemas[0])) for tool in tools]
    answer = _call(ANSWER, _object({ANSWER_TEXT: {"type": "string"}}))
    schema = {"anyOf": [*calls, answer]}
    return {"type": "json_schema", "json_schema": {"name": "call", "schema": schema}}


def _call(name: str, arguments: Schema) -> Schema:
    return _object({"name": {"enum": [name]}, "arguments": arguments})


def _object(properties: dict[str, Schema]) -> Schema:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _loose(schema: Schema) -> Schema:
    """Names, types and choices. Ranges are left to the call, whose refusal says what is wrong.

    Servers enforce the order of the properties that are named. A model that wrote a later optional
    one first would silently lose the earlier, so where there are several, none is named.
    """
    if "anyOf" in schema:
        return {"anyOf": [_loose(each) for each in schema["anyOf"]]}
    if "properties" in schema:
        fields, required = schema["properties"], schema.get("required", [])
        is_open = len(fields) - len(required) > 1
        named = {name: _loose(fields[name]) for name in (required if is_open else fields)}
        return _object(named) | {"required": required, "additionalProperties": is_open}
    loose = {key: schema[key] for key in ("type", "enum") if key in schema}
    return loose | ({"items": _loose(schema["items"])} if "items" in schema else {})
