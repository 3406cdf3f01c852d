"""Checking a call's arguments, and saying what is wrong with them.

No message repeats a value that the caller sent: it may be private, or very long.
"""

import re
from typing import TypeVar

from django.utils.translation import gettext as _
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from handrail.actions.reply import Fault, Invalid
from handrail.actions.schema import FORMAT_PATTERNS, Input, Schema, form_schema, label
from handrail.actions.wording import nearest

In = TypeVar("In", bound=Input)

MAX_FAULTS = 12
_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


def validate(model: type[In], arguments: str) -> In:
    """Read JSON text strictly, so that "3" is never taken for 3."""
    if _ESCAPED_NUL.search(arguments):
        reason = _("The arguments hold a NUL character, which cannot be stored.")
        message = _("The text holds a hidden character that cannot be stored. Type it again.")
        raise Invalid.of("input", reason, _("Remove it."), message=message)
    try:
        return model.model_validate_json(arguments, strict=True)
    except ValidationError as error:
        schema = form_schema(model)
        raise Invalid(*(_fault(each, schema) for each in error.errors()[:MAX_FAULTS])) from None


def _fault(error: ErrorDetails, schema: Schema) -> Fault:
    path = error["loc"]
    name = {"name": ".".join(str(part)[:60] for part in path)}
    allowed = expected(_at(schema, path))
    if error["type"] == "value_error":
        reason = f"`{name['name']}`: " * bool(path) + str(error["ctx"]["error"])
        remedy = _("Correct it and call again.")
    elif not path:
        reason = _("The arguments are not a JSON object.")
        remedy = _names(schema, near="")
    elif error["type"] == "extra_forbidden":
        reason = _("There is no argument `%(name)s`.") % name
        remedy = _names(_at(schema, path[:-1]), near=str(path[-1]))
    elif error["type"] == "missing":
        reason = _("`%(name)s` is missing.") % name
        remedy = allowed or _("Add it.")
    elif error["type"] == "union_tag_invalid":
        reason = _("`%(name)s` is of an unknown kind.") % name
        remedy = _("Give one of: %(names)s.") % {"names": error["ctx"]["expected_tags"]}
    else:
        reason = _("`%(name)s` is not valid.") % name
        remedy = allowed or f"{error['msg']}."
    field = _field(schema, path)
    named = next((part for part in reversed(field) if isinstance(part, str)), "")
    return Fault(
        rule="input",
        reason=reason,
        remedy=remedy,
        message=_message(error, _at(schema, path)),
        field=".".join(str(part)[:60] for part in field),
        label=label(named, _at(schema, path)) if named and error["type"] != "value_error" else "",
    )


def _field(schema: Schema, path: tuple[int | str, ...]) -> list[int | str]:
    """The path as a form names it: without the tags that say which kind of a union was meant."""
    return [part for at, part in enumerate(path) if "oneOf" not in _at(schema, path[:at])]


def _message(error: ErrorDetails, schema: Schema) -> str:
    """What a person reads beside the field."""
    limit = {"limit": next(iter(error.get("ctx", {}).values()), "")}
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing":
            return _("Fill this in.")
        case "string_too_short" | "too_short" if error["ctx"]["min_length"] == 1:
            return _("Fill this in.")
        case "extra_forbidden" | "json_invalid" | "model_type":
            return _("This page is out of date. Reload it.")
        case "greater_than_equal":
            return _("Enter %(limit)s or more.") % limit
        case "greater_than":
            return _("Enter more than %(limit)s.") % limit
        case "less_than_equal":
            return _("Enter %(limit)s or less.") % limit
        case "less_than":
            return _("Enter less than %(limit)s.") % limit
        case "string_too_short":
            return _("Enter at least %(limit)s characters.") % limit
        case "string_too_long":
            return _("Enter at most %(limit)s characters.") % limit
        case "too_short":
            return _("Give at least %(limit)s.") % {"limit": error["ctx"]["min_length"]}
        case "too_long":
            return _("Give at most %(limit)s.") % {"limit": error["ctx"]["max_length"]}
        case "literal_error" | "enum" | "union_tag_invalid" | "union_tag_not_found":
            return _("Choose one of the options.")
    by_form = {
        "integer": _("Enter a whole number."),
        "number": _("Enter a number."),
        FORMAT_PATTERNS["date"]: _("Enter a date."),
        FORMAT_PATTERNS["time"]: _("Enter a time of day."),
    }
    form = schema.get("pattern") or schema.get("type", "")
    return by_form.get(form, _("This cannot be used as it is written."))


def _at(schema: Schema, path: tuple[int | str, ...]) -> Schema:
    """The schema of the value at `path`; empty where it cannot be told."""
    for part in path:
        if isinstance(part, int):
            schema = schema.get("items", {})
        elif "oneOf" in schema:
            schema = next((each for each in schema["oneOf"] if _is_tagged(each, part)), {})
        else:
            schema = schema.get("properties", {}).get(part, {})
        choices = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
        if len(choices) == 1:
            schema = choices[0]
    return schema


def _is_tagged(schema: Schema, tag: str) -> bool:
    return any(field.get("const") == tag for field in schema.get("properties", {}).values())


def _names(schema: Schema, near: str) -> str:
    names = list(schema.get("properties", {}))
    if not names:
        return _("Send no arguments: {}.") if schema else _("Leave it out.")
    ordered = nearest(near, names, most=len(names))
    return _("The arguments are: %(names)s.") % {"names": ", ".join(ordered)}


def expected(schema: Schema) -> str:
    """A sentence that says which values the schema allows."""
    if "enum" in schema:
        return _("Give one of: %(names)s.") % {"names": ", ".join(map(str, schema["enum"]))}
    kinds = {
        "integer": _("Give a whole number"),
        "number": _("Give a number"),
        "string": _("Give text"),
        "boolean": _("Give true or false"),
        "array": _("Give a list"),
        "object": _("Give an object"),
    }
    bounds = {
        "minimum": _("at least %s"),
        "exclusiveMinimum": _("more than %s"),
        "maximum": _("at most %s"),
        "exclusiveMaximum": _("less than %s"),
        "minLength": _("length at least %s"),
        "maxLength": _("length at most %s"),
        "minItems": _("length at least %s"),
        "maxItems": _("length at most %s"),
        "pattern": _("matching %s"),
    }
    if schema.get("type") not in kinds:
        return ""
    limits = ", ".join(text % schema[key] for key, text in bounds.items() if key in schema)
    return kinds[schema["type"]] + (f" ({limits})." if limits else ".")
