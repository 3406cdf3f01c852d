"""One action's declaration. Every route, tool, form and reference entry is made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from django_stubs_ext import StrOrPromise
from pydantic import BaseModel

from handrail.actions.reply import Answer
from handrail.actions.schema import Input, Schema, form_schema, input_schema
from handrail.actions.tool_schema import shorter_forms
from handrail.agents.models import Level

V = TypeVar("V")


@dataclass(frozen=True)
class Condition(Generic[V]):
    """A condition for an action to exist, with the sentence that says what would unlock it."""

    holds: Callable[[V], bool]
    unlock: StrOrPromise
    message: StrOrPromise = ""
    """What a person reads instead, where `unlock` names a tool."""


@dataclass(frozen=True)
class Action:
    """See `Workbench.action` for what each field means."""

    name: str
    description: str
    decide: Callable[..., Answer[BaseModel]]
    input: type[Input]
    output: type[BaseModel]
    title: StrOrPromise
    roles: frozenset[str]
    writes: bool
    when: Sequence[Condition[Any]]
    approval: bool
    withheld: StrOrPromise | None
    private: bool
    untrusted: bool
    text_says_all: bool
    any_level: bool
    adds_only: bool
    shows_to: str

    @cached_property
    def input_schema(self) -> Schema:
        return input_schema(self.input)

    @cached_property
    def tool_schemas(self) -> list[Schema]:
        """The schema that is published, and then briefer ones for a model with little room."""
        return shorter_forms(input_schema(self.input, spelt_out=True))

    @cached_property
    def form_schema(self) -> Schema:
        return form_schema(self.input)

    def descriptor(self) -> dict[str, Any]:
        """The tool as WebMCP, MCP and the tools route publish it."""
        return {
            "name": self.name,
            "title": str(self.title),
            "description": self.description,
            "inputSchema": self.tool_schemas[0],
            "annotations": {
                "readOnlyHint": not self.writes,
                "destructiveHint": self.writes and not self.adds_only,
                "openWorldHint": False,
                "consequentialHint": self.approval,
                "untrustedContentHint": self.untrusted,
            },
        }

    def allows(self, level: Level) -> bool:
        return level > Level.READ or not self.writes or self.any_level

    def is_tool_for(self, role: str, level: Level) -> bool:
        """Whether such an agent gets it, whenever its conditions hold."""
        return self.withheld is None and role in self.roles and self.allows(level)
