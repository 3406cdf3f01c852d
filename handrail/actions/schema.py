"""An action's arguments, and their exact JSON Schema. tool_schema.py has what tools publish."""

from collections.abc import Collection
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import CoreSchema

Schema = dict[str, Any]

# Some hosts reject `format`, so the formats that inputs use are published as patterns.
FORMAT_PATTERNS = {"date": r"^\d{4}-\d{2}-\d{2}$", "time": r"^\d{2}:\d{2}(:\d{2})?$"}

_DROPPED = {"$defs", "$ref", "discriminator", "format", "title"}
_ONE_SCHEMA = {"additionalProperties", "items", "propertyNames"}
_LIST_OF_SCHEMAS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_SCHEMAS_BY_NAME = {"patternProperties", "properties"}


class Input(BaseModel):
    """Base of every action's arguments, nested ones included. Used bare, it means none."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class AnyObject:
    """Annotates a long type that another action spells out, so forms and docs do not repeat it."""

    def __get_pydantic_json_schema__(
        self, core: CoreSchema, handler: GetJsonSchemaHandler
    ) -> Schema:
        spelt_out = isinstance(getattr(handler, "generate_json_schema", None), _SpeltOut)
        return handler(core) if spelt_out else {"type": "object"}


class _SpeltOut(GenerateJsonSchema):
    pass


def input_schema(model: type[Input], *, spelt_out: bool = False) -> Schema:
    """With `spelt_out`, `AnyObject` is ignored."""
    generator = _SpeltOut if spelt_out else GenerateJsonSchema
    schema = _flatten(model.model_json_schema(schema_generator=generator))
    schema.pop("description", None)
    return schema


def form_schema(model: type[Input]) -> Schema:
    """The input's schema, with the `title` of each field that declares one."""
    return _flatten(model.model_json_schema(schema_generator=_DeclaredTitles), keep={"title"})


class _DeclaredTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def label(name: str, schema: Schema) -> str:
    """What a person calls an argument: its declared title, or else its name with spaces."""
    return str(capfirst(_(schema.get("title") or name.replace("_", " "))))


def output_schema(model: type[BaseModel]) -> Schema:
    return _flatten(model.model_json_schema(mode="serialization"))


def _flatten(root: Schema, keep: Collection[str] = ()) -> Schema:
    """Write references out in full, since many clients cannot follow one."""
    definitions = root.get("$defs", {})

    def visit(node: Schema, inside: tuple[str, ...]) -> Schema:
        flat: Schema = {}
        if name := node.get("$ref", "").rpartition("/")[2]:
            flat = {} if name in inside else visit(definitions[name], (*inside, name))
            flat.pop("title", None)  # That is only the name of a class.
        for key, value in node.items():
            if key in _ONE_SCHEMA and isinstance(value, dict):
                flat[key] = visit(value, inside)
            elif key in _LIST_OF_SCHEMAS:
                flat[key] = [visit(each, inside) for each in value]
            elif key in _SCHEMAS_BY_NAME:
                flat[key] = {field: visit(each, inside) for field, each in value.items()}
            elif key in keep or key not in _DROPPED:
                flat[key] = value
        if node.get("format") in FORMAT_PATTERNS:
            flat["pattern"] = FORMAT_PATTERNS[node["format"]]
        return flat

    return visit(root, ())
