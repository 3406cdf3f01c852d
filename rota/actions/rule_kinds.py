"""The fields of one kind of rule. All kinds together are too long for a tool's schema."""

from typing import Annotated, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, PageNumber, nearest, paginate_lines
from handrail.actions.schema import Schema
from handrail.actions.validation import expected
from rota.state import RotaState
from rota.workbench import rota


class WhichKind(Input):
    kind: Annotated[
        str | None, Field(max_length=60, description="A rule's kind; omit to list the kinds.")
    ] = None
    page: PageNumber = 1


class RuleKinds(BaseModel):
    kinds: list[str] = []
    rule_schema: dict[str, Any] | None = None
    """The exact JSON Schema of the kind that was asked for."""


def rule_schemas() -> dict[str, Schema]:
    rule = rota.actions["set_constraint"].input_schema["properties"]["rule"]
    return {each["properties"]["kind"]["const"]: each for each in rule["oneOf"]}


@rota.action(gettext_lazy("Describe a kind of rule"), writes=False, text_says_all=True)
def describe_rule(call: Call[RotaState], args: WhichKind) -> Answer[RuleKinds]:
    """Say what one kind of rule means, and which fields set_constraint takes for it. With no kind,
    list the kinds."""
    schemas = rule_schemas()
    if args.kind is None:
        lines = [f"{kind}: {schema['description']}" for kind, schema in schemas.items()]
        page = paginate_lines(lines, args.page, 1800)
        return Answer("\n".join([*page.items, page.note]), RuleKinds(kinds=list(schemas)))
    if (schema := schemas.get(args.kind)) is None:
        names = ", ".join(nearest(args.kind, list(schemas), most=len(schemas)))
        remedy = _("Give one of: %(names)s.") % {"names": names}
        raise Invalid.of("unknown_kind", _("There is no such kind of rule."), remedy, field="kind")
    lines = [_field(name, schema) for name in schema["properties"] if name != "kind"]
    text = "\n".join([f"{args.kind}: {schema['description']}", *lines])
    return Answer(text, RuleKinds(rule_schema=schema))


def _field(name: str, rule: Schema) -> str:
    field = rule["properties"][name]
    values = field.get("anyOf", [field])[0]
    parts = [f"- {name}:", field.get("description", ""), expected(values)]
    if "enum" in values.get("items", {}):
        parts.append(expected(values["items"]))
    if name in rule["required"]:
        parts.append(_("It is required."))
    elif field.get("default"):
        parts.append(_("The default is %(value)s.") % {"value": field["default"]})
    return " ".join(filter(None, parts))
