"""The registry as one MCP server's tools: what a connected agent is shown, and how it calls."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field

from handrail.actions import (
    Action,
    Invalid,
    Reply,
    Status,
    Workbench,
    faults,
    untrusted,
    workbenches,
)
from handrail.actions.run import run
from handrail.actions.schema import Input, input_schema
from handrail.actions.validation import validate
from handrail.agents.models import Connection, Level, ceiling
from handrail.history.models import Document, Member, Origin

LIST_DOCUMENTS = "list_documents"
DOCUMENTS_NAMED = 20
EXISTS_FOR = "handrail/existsFor"


class Envelope(Input):
    """The arguments that MCP adds to a tool's own. Over HTTP they are the path and the headers."""

    document: Annotated[int | None, Field(ge=1)] = None
    idempotency_key: Annotated[str, Field(max_length=200)] = ""
    if_version: Annotated[int | None, Field(ge=0, le=10**15)] = None


_DOCUMENT = {"document": {"type": "integer", "description": "Its id. Optional if only one fits."}}
_FOR_WRITES = {
    "idempotency_key": {"type": "string", "description": "Repeats with this key have one effect."},
    "if_version": {"type": "integer", "description": "Refuse unless at this version."},
}
# One small schema for all tools. Each tool's own would use up a host's budget for descriptors.
_REPLY = {
    "type": "object",
    "properties": {
        "status": {"enum": [status.value for status in Status]},
        "text": {"type": "string"},
        "data": {"type": ["object", "null"]},
        "version": {"type": ["integer", "null"]},
        "next": {"type": "array"},
    },
    "required": ["status", "text"],
}


@dataclass(frozen=True)
class Reach:
    """One document that an agent may open."""

    workbench: Workbench[Any]
    document: Document
    role: str
    level: Level

    def tools(self) -> list[Action]:
        """All that it could ever call here, so that a client which lists once is never stuck."""
        actions = self.workbench.actions.values()
        return [action for action in actions if action.is_tool_for(self.role, self.level)]


def reach(agent: Connection) -> list[Reach]:
    benches = {workbench.name: workbench for workbench in workbenches()}
    mine = Member.objects.filter(user=agent.user, document__workbench__in=benches)
    members = [
        member
        for member in mine.select_related("document")
        .defer("document__cached_state")
        .order_by("document")
        if agent.reaches(member.document.workbench, member.document_id)
    ]
    names = {member.document.workbench for member in members}
    levels = {name: min(Level(agent.level), ceiling(agent.user, name)) for name in names}
    return [
        Reach(benches[m.document.workbench], m.document, m.role, levels[m.document.workbench])
        for m in members
    ]


def listing(agent: Connection) -> list[dict[str, Any]]:
    """Each tool's `_meta` has the documents for which it exists now."""
    actions: dict[str, Action] = {}
    exists_for = defaultdict(list)
    for each in reach(agent):
        actions |= {action.name: action for action in each.tools()}
        viewer = each.workbench.open(agent.user, each.document.pk, origin=Origin.MCP, agent=agent)
        for action in viewer.tools():
            exists_for[action.name].append(each.document.pk)
    documents = {
        "name": LIST_DOCUMENTS,
        "description": "List the documents that you can open, each with its id and its workbench.",
        "inputSchema": input_schema(Input),
        "outputSchema": _REPLY,
        "annotations": {"readOnlyHint": True},
    }
    return [documents, *(_describe(action, exists_for[name]) for name, action in actions.items())]


def _describe(action: Action, exists_for: list[int]) -> dict[str, Any]:
    schema = action.input_schema
    properties = {**schema["properties"], **_DOCUMENT, **(_FOR_WRITES if action.writes else {})}
    return {
        "name": action.name,
        "description": action.description,
        "inputSchema": {**schema, "properties": properties},
        "outputSchema": _REPLY,
        "annotations": {"readOnlyHint": not action.writes},
        "_meta": {EXISTS_FOR: exists_for},
    }


def call(agent: Connection, name: str, arguments: dict[str, Any]) -> Reply:
    documents = reach(agent)
    if name == LIST_DOCUMENTS:
        validate(Input, json.dumps(arguments))
        return _documents(documents)
    added = {key: value for key, value in arguments.items() if key in Envelope.model_fields}
    envelope = validate(Envelope, json.dumps(added))
    chosen = _choose(documents, name, envelope.document)
    reply = run(
        chosen.workbench,
        chosen.document.pk,
        name,
        json.dumps({key: value for key, value in arguments.items() if key not in added}),
        user=agent.user,
        origin=Origin.MCP,
        agent=agent,
        key=envelope.idempotency_key,
        expected_version=envelope.if_version,
    )
    reply.next = [
        step.model_copy(update={"arguments": {**step.arguments, "document": chosen.document.pk}})
        if len(_having(documents, step.tool)) > 1
        else step
        for step in reply.next
    ]
    return reply


def _having(documents: list[Reach], name: str) -> list[Reach]:
    return [each for each in documents if any(tool.name == name for tool in each.tools())]


def _choose(documents: list[Reach], name: str, document_id: int | None) -> Reach:
    if document_id is not None:
        for each in documents:
            if each.document.pk == document_id:
                return each
        raise faults.no_access()
    # A tool that is not this agent's is still dispatched, so that the refusal says why.
    fitting = _having(documents, name) or [d for d in documents if name in d.workbench.actions][:1]
    if not fitting:
        names = {tool.name for each in documents for tool in each.tools()}
        raise faults.unknown_tool(name[:128], [LIST_DOCUMENTS, *sorted(names)])
    fitting = [each for each in fitting if not each.document.archived] or fitting
    if len(fitting) > 1:
        reason = _("More than one document has this tool.")
        remedy = _("Give `document` as one of:") + "\n" + _lines(fitting)
        raise Invalid.of("which_document", reason, remedy)
    return fitting[0]


def _documents(documents: list[Reach]) -> Reply:
    rows = [
        {"id": each.document.pk, "title": each.document.title, "workbench": each.workbench.name}
        | ({"kind": each.workbench.kind_of(each.role)} if each.workbench.kinds else {})
        for each in documents
    ]
    text = _lines(documents) or _("There is no document yet. The person starts one on the site.")
    return Reply(status=Status.OK, text=text, data={"documents": rows})


def _lines(documents: list[Reach]) -> str:
    lines = [
        f"{each.document.pk}: {each.workbench.name}, {each.role}, {untrusted(each.document.title)}"
        + (" (archived)" if each.document.archived else "")
        for each in documents[:DOCUMENTS_NAMED]
    ]
    if more := len(documents) - len(lines):
        lines.append(_("And %(count)d more.") % {"count": more})
    return "\n".join(lines)
