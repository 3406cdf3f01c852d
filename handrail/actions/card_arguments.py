"""A call's arguments as lines for a card, in the labels that its form has."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from handrail.actions.schema import Schema, label


def lines(arguments: Mapping[str, Any], schema: Schema) -> list[str]:
    found = []
    for name, value in arguments.items():
        field = schema.get("properties", {}).get(name, {})
        if value is not None:
            found.append(f"{label(name, field)}: {_text(value, field)}")
    return found


def _text(value: Any, schema: Schema) -> str:
    for option in schema.get("anyOf", [])[:1]:
        schema = {**option, **schema}
    match value:
        case bool():
            return _("Yes") if value else _("No")
        case dict():
            return "(" + "; ".join(lines(value, schema)) + ")"
        case list():
            return ", ".join(_text(each, schema.get("items", {})) for each in value) or _("none")
        case str() if schema.get("contentEncoding") == "base64":
            return _("a file")
        case str() if "enum" in schema:
            return _(value.replace("_", " "))
    return str(value)
