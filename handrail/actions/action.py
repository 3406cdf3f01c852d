"""One action's declaration. Every route, tool, form and reference entry is made from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Generic

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel

from handrail.actions.reply import Answer, Fault, Refusal
from handrail.actions.schema import Input, Schema, form_schema, input_schema
from handrail.agents.models import Level
from handrail.history.events import S
from handrail.history.models import Origin

if TYPE_CHECKING:
    from handrail.actions.call import Call, Viewer


@dataclass(frozen=True)
class When(Generic[S]):
    """A condition for an action to exist, with the sentence that says what would unlock it."""

    holds: Callable[[Viewer[S]], bool]
    unlock: StrOrPromise
    message: StrOrPromise = ""
    """What a person reads instead, where `unlock` names a tool."""


@dataclass(frozen=True)
class Action(Generic[S]):
    """See `Workbench.action` for what each field means."""

    name: str
    description: str
    decide: Callable[[Call[S], Any], Answer[BaseModel]]
    input: type[Input]
    output: type[BaseModel]
    title: StrOrPromise
    roles: frozenset[str]
    writes: bool
    when: Sequence[When[S]]
    approval: bool
    withheld: StrOrPromise | None
    private: bool
    untrusted: bool
    text_says_all: bool
    any_level: bool

    @cached_property
    def input_schema(self) -> Schema:
        return input_schema(self.input)

    @cached_property
    def form_schema(self) -> Schema:
        return form_schema(self.input)

    def descriptor(self) -> dict[str, Any]:
        """The tool as WebMCP, MCP and the tools route publish it."""
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": {
                "readOnlyHint": not self.writes,
                "consequentialHint": self.approval,
                "untrustedContentHint": self.untrusted,
            },
        }

    def allows(self, level: Level) -> bool:
        return level > Level.READ or not self.writes or self.any_level

    def is_tool_for(self, role: str, level: Level) -> bool:
        """Whether such an agent gets it, whenever its conditions hold."""
        return self.withheld is None and role in self.roles and self.allows(level)

    def is_frozen_for(self, viewer: Viewer[S]) -> bool:
        """Whether it would change a document that is archived."""
        exempt = self.any_level or self.name in viewer.workbench.while_archived
        return viewer.document.archived and self.writes and not exempt

    def barrier(self, viewer: Viewer[S], origin: Origin) -> Refusal | None:
        """Why this person cannot run the action now, from there; None if they can."""
        name = {"name": self.name}
        if viewer.member.role not in self.roles:
            fault = Fault(
                rule="role",
                message=_("Your role here does not allow this."),
                reason=_("`%(name)s` is not for your role in this document.") % name,
                remedy=_("Ask a member who is: %(roles)s.")
                % {"roles": ", ".join(str(viewer.workbench.roles[r]) for r in sorted(self.roles))},
            )
            return Refusal(fault, http_status=HTTPStatus.FORBIDDEN)
        if self.withheld is not None and origin != Origin.PAGE:
            fault = Fault(
                rule="withheld",
                message=_("This can be done only with the page's own controls."),
                reason=_("`%(name)s` is withheld from agents.") % name + f" {self.withheld}",
                remedy=_("The person can do it on the page."),
            )
            return Refusal(fault, http_status=HTTPStatus.FORBIDDEN)
        if self.writes and not self.allows(viewer.level_from(origin)):
            fault = Fault(
                rule="level",
                message=_("You may only read this."),
                reason=_("`%(name)s` makes changes, and this agent may only read.") % name,
                remedy=_("The person can do it on the page."),
            )
            return Refusal(fault, http_status=HTTPStatus.FORBIDDEN)
        if self.is_frozen_for(viewer):
            fault = Fault(
                rule="archived",
                reason=_("This document is archived, so it can be read but not changed."),
                remedy=_("Its owner can restore it on its page."),
            )
            return Refusal(fault)
        for condition in self.when:
            if not viewer.meets(condition):
                reason = _("`%(name)s` does not exist now.") % name
                message = _("“%(title)s” is not possible just now.") % {"title": self.title}
                remedy = str(condition.unlock)
                message += f" {condition.message or remedy}"
                return Refusal(Fault(rule="absent", reason=reason, remedy=remedy, message=message))
        return None
