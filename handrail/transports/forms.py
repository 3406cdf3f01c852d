"""Form fields from an action's schema.

A field's name is its path in the arguments, such as `rules.0.kind`. static/handrail/values.js
turns a form with such names back into arguments.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from handrail.actions.schema import FORMAT_PATTERNS, Schema, label

MAX_ONE_LINE_LENGTH = 300
_INPUT_TYPES = {pattern: kind for kind, pattern in FORMAT_PATTERNS.items()}
_LIMITS = {"minimum": "min", "maximum": "max", "maxLength": "maxlength"}


@dataclass
class Field:
    name: str
    label: str
    help: str = ""
    required: bool = False
    value: Any = None
    widget: str = "json"
    """An input's type, or: select, checkboxes, textarea, lines, json, group, list, union."""
    attributes: dict[str, Any] = field(default_factory=dict)
    choices: list[tuple[str, str]] = field(default_factory=list)
    children: list["Field"] = field(default_factory=list)
    """A group's fields, a list's blank row, or a union's kinds."""

    @property
    def text(self) -> str:
        if self.widget == "lines":
            return "\n".join(map(_as_text, self.value or []))
        return _as_text(self.value)

    @property
    def chosen(self) -> list[str]:
        return [_as_text(each) for each in self.value or []]


def fields(
    schema: Schema,
    fixed: Mapping[str, Any] | None = None,
    initial: Mapping[str, Any] | None = None,
    prefix: str = "",
) -> list[Field]:
    """The fields of an object, but for those whose values are `fixed`."""
    required = schema.get("required", [])
    return [
        _field(each, prefix + name, label(name, each), name in required, (initial or {}).get(name))
        for name, each in schema.get("properties", {}).items()
        if name not in (fixed or {})
    ]


def _field(schema: Schema, name: str, title: str, required: bool, value: Any = None) -> Field:
    options = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
    nullable = len(options) < len(schema.get("anyOf", []))
    if len(options) == 1:
        schema = {**options[0], **{key: schema[key] for key in schema if key != "anyOf"}}
    value = schema.get("default") if value is None else value
    made = Field(name, title, schema.get("description", ""), required and not nullable, value)
    kind = schema.get("type")
    if "const" in schema:
        made.widget, made.value = "hidden", schema["const"]
    elif "enum" in schema:
        made.widget, made.choices = "select", _choices(schema)
    elif kind == "boolean" and nullable:
        made.widget, made.choices = "select", [("true", _("Yes")), ("false", _("No"))]
    elif kind == "boolean":
        made.widget = "checkbox"
    elif kind in ("string", "integer", "number"):
        _make_scalar(made, schema)
    elif kind == "array" and "items" in schema:
        _make_list(made, schema["items"])
    elif "properties" in schema:
        made.widget, made.children = "group", fields(schema, initial=value, prefix=f"{name}.")
    elif kinds := _tagged(schema.get("oneOf", options)):
        made.widget = "union"
        made.children = [_field(each, name, label(tag, {}), True) for tag, each in kinds.items()]
    return made


def _make_scalar(made: Field, schema: Schema) -> None:
    made.attributes = {name: schema[key] for key, name in _LIMITS.items() if key in schema}
    if schema["type"] != "string":
        made.widget = "number"
        made.attributes["step"] = 1 if schema["type"] == "integer" else "any"
    elif schema.get("contentEncoding") == "base64":
        made.widget = "file"
    elif schema.get("maxLength", 0) > MAX_ONE_LINE_LENGTH:
        made.widget = "textarea"
    else:
        made.widget = _INPUT_TYPES.get(schema.get("pattern", ""), "text")


def _make_list(made: Field, items: Schema) -> None:
    if "enum" in items:
        made.widget, made.choices = "checkboxes", _choices(items)
    elif items.get("type") in ("string", "integer", "number"):
        made.widget = "lines"
    else:
        # The page numbers each row that is added, in place of the #.
        made.widget, made.children = "list", [_field(items, f"{made.name}.#", made.label, True)]


def _tagged(options: list[Schema]) -> dict[str, Schema]:
    """A union's members by their tags; empty unless each has one."""
    kinds = {}
    for option in options:
        tags = [each["const"] for each in option.get("properties", {}).values() if "const" in each]
        if not tags:
            return {}
        kinds[str(tags[0])] = option
    return kinds


def _choices(schema: Schema) -> list[tuple[str, str]]:
    values = map(_as_text, schema["enum"])
    return [(value, value and _(value.replace("_", " "))) for value in values]


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
