"""The registry as one MCP server's tools: what a connected agent is shown, and how it calls."""

import json
from collections import defaultdict
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field

from handrail.actions import Action, Invalid, Next, Refusal, Reply, Workbench, faults
from handrail.actions.reply import REPLY_SCHEMA
from handrail.actions.run import run
from handrail.actions.schema import Input
from handrail.actions.starting import CREATE_DOCUMENT
from handrail.actions.validation import validate
from handrail.agents.models import Connection, Level
from handrail.history.models import Origin
from handrail.transports.mcp import documents
from handrail.transports.mcp.documents import LIST_DOCUMENTS, Key, Reach, reach, startable

EXISTS_FOR = "handrail/existsFor"


class Envelope(Input):
    """The arguments that MCP adds to a tool's own. Over HTTP they are the path and the headers."""

    document: Annotated[int | None, Field(ge=1)] = None
    idempotency_key: Key = ""
    if_version: Annotated[int | None, Field(ge=0, le=10**15)] = None


_DOCUMENT = {"document": {"type": "integer", "description": "Id, if several fit."}}
_FOR_WRITES = {
    **documents.KEY,
    "if_version": {"type": "integer", "description": "Refuse at any other."},
}
_HINTS = ("readOnlyHint", "destructiveHint", "openWorldHint")
_OWN_TOOLS = {LIST_DOCUMENTS: documents.list_documents, CREATE_DOCUMENT: documents.create_document}


def listing(agent: Connection) -> list[dict[str, Any]]:
    """Each tool's `_meta` has the documents for which it exists now."""
    actions: dict[str, Action] = {}
    exists_for = defaultdict(list)
    for each in reach(agent):
        actions |= {action.name: action for action in each.tools()}
        viewer = each.workbench.open(agent.user, each.document.pk, origin=Origin.MCP, agent=agent)
        for action in viewer.tools():
            exists_for[action.name].append(each.document.pk)
    may_start = startable(agent)
    for workbench in may_start:
        actions |= _once_started(workbench)
    described = [_describe(action, exists_for[name]) for name, action in actions.items()]
    tools = [*documents.descriptors(may_start), *described]
    return [{**tool, "outputSchema": REPLY_SCHEMA} for tool in tools]


def _once_started(workbench: Workbench[Any]) -> dict[str, Action]:
    """The tools of a new document, which a client that lists only once must know beforehand."""
    role = workbench.starter_role or workbench.owner_role
    actions = workbench.actions.items()
    return {name: action for name, action in actions if action.is_tool_for(role, Level.ACT)}


def _describe(action: Action, exists_for: list[int]) -> dict[str, Any]:
    described = action.descriptor()
    schema = described["inputSchema"]
    properties = {**schema["properties"], **_DOCUMENT, **(_FOR_WRITES if action.writes else {})}
    return {
        **described,
        "inputSchema": {**schema, "properties": properties},
        "annotations": {hint: described["annotations"][hint] for hint in _HINTS},
        "_meta": {EXISTS_FOR: exists_for},
    }


def call(agent: Connection, name: str, arguments: dict[str, Any]) -> Reply:
    if name in _OWN_TOOLS:
        return _OWN_TOOLS[name](agent, arguments)
    reached = reach(agent)
    added = {key: value for key, value in arguments.items() if key in Envelope.model_fields}
    envelope = validate(Envelope, json.dumps(added))
    chosen = _choose(agent, reached, name, envelope.document)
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
    return addressed(reply, reached, chosen.document.pk)


def addressed(reply: Reply, reached: list[Reach], document_id: int) -> Reply:
    """Name the document in each next step that would otherwise fit several."""
    reply.next = [
        step.model_copy(update={"arguments": {**step.arguments, "document": document_id}})
        if len(_having(reached, step.tool)) > 1
        else step
        for step in reply.next
    ]
    return reply


def _having(reached: list[Reach], name: str) -> list[Reach]:
    return [each for each in reached if any(tool.name == name for tool in each.tools())]


def _choose(agent: Connection, reached: list[Reach], name: str, document_id: int | None) -> Reach:
    if document_id is not None:
        for each in reached:
            if each.document.pk == document_id:
                return each
        raise faults.no_access()
    # A tool that is not this agent's is still dispatched, so that the refusal says why.
    fitting = _having(reached, name) or [d for d in reached if name in d.workbench.actions][:1]
    if not fitting:
        raise _no_such_tool(agent, reached, name)
    fitting = [each for each in fitting if not each.document.archived] or fitting
    if len(fitting) > 1:
        reason = _("More than one document has this tool.")
        remedy = _("Give `document` as one of:") + "\n" + documents.lines(fitting)
        raise Invalid.of("which_document", reason, remedy)
    return fitting[0]


def _no_such_tool(agent: Connection, reached: list[Reach], name: str) -> Refusal:
    for workbench in startable(agent):
        if name in _once_started(workbench):
            why = _("Add a title.")
            step = Next(tool=CREATE_DOCUMENT, arguments={"workbench": workbench.name}, why=why)
            reason, remedy = _("No document has this tool yet."), _("Start one first.")
            return Refusal.of("no_document", reason, remedy, next=[step])
    names = {tool.name for each in reached for tool in each.tools()}
    return faults.unknown_tool(name[:128], [LIST_DOCUMENTS, *sorted(names)])
