"""The documents that a connected agent may open, and the two tools that list and start them."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field

from handrail.actions import Action, Invalid, Reply, Status, Workbench, starting, untrusted
from handrail.actions.schema import Input, input_schema
from handrail.actions.tool_schema import shorter_forms
from handrail.actions.validation import validate
from handrail.actions.workbench import workbenches
from handrail.agents.models import Connection, Level, ceiling
from handrail.history.models import Document, Member, Origin

LIST_DOCUMENTS = "list_documents"
MAX_DOCUMENTS_NAMED = 20
Key = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
KEY = {"idempotency_key": {"type": "string", "description": "Repeats act once."}}


class NewDocument(starting.NewDocument):
    workbench: str = ""
    idempotency_key: Key = ""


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


def startable(agent: Connection) -> list[Workbench[Any]]:
    """The workbenches in which the agent may start a document."""
    return [
        workbench
        for workbench in workbenches()
        if starting.barrier(workbench, agent.user, Origin.MCP, agent) is None
    ]


def descriptors(may_start: list[Workbench[Any]]) -> list[dict[str, Any]]:
    listing = {
        "name": LIST_DOCUMENTS,
        "title": _("List the documents"),
        "description": "List the documents that you can open, each with its id and its workbench.",
        "inputSchema": shorter_forms(input_schema(Input))[0],
        "annotations": {"readOnlyHint": True, "destructiveHint": False, "openWorldHint": False},
    }
    if not may_start:
        return [listing]
    schema = shorter_forms(input_schema(starting.NewDocument))[0]
    names = [workbench.name for workbench in may_start]
    which = {"type": "string", "enum": names, "description": "Optional if there is only one."}
    schema["properties"] |= {"workbench": which, **KEY}
    creating = {
        "name": starting.CREATE_DOCUMENT,
        "title": _("Start a document"),
        "description": "Start a new, empty document that the person owns, and give its id.",
        "inputSchema": schema,
        "annotations": {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": False},
    }
    return [listing, creating]


def list_documents(agent: Connection, arguments: dict[str, Any]) -> Reply:
    validate(Input, json.dumps(arguments))
    documents = reach(agent)
    rows = [
        {"id": each.document.pk, "title": each.document.title, "workbench": each.workbench.name}
        | ({"kind": each.workbench.kind_of(each.role)} if each.workbench.kinds else {})
        for each in documents
    ]
    if not (text := lines(documents)):
        by_hand = _("There is no document yet. The person starts one on the site.")
        by_tool = _("There is no document yet. create_document starts one.")
        text = by_tool if startable(agent) else by_hand
    return Reply(status=Status.OK, text=text, data={"documents": rows})


def create_document(agent: Connection, arguments: dict[str, Any]) -> Reply:
    wanted = validate(NewDocument, json.dumps(arguments))
    workbench = _workbench(agent, wanted.workbench)
    reply = starting.start(
        workbench,
        json.dumps({"title": wanted.title}),
        user=agent.user,
        origin=Origin.MCP,
        agent=agent,
        key=wanted.idempotency_key,
    )
    reply.data = {**(reply.data or {}), "workbench": workbench.name}
    return reply


def _workbench(agent: Connection, name: str) -> Workbench[Any]:
    """One that the agent may not use is returned too, so that the refusal says why."""
    every, allowed = workbenches(), startable(agent)
    if named := [each for each in every if each.name == name]:
        return named[0]
    theirs = [each for each in every if not agent.user.roles.isdisjoint(each.creators)]
    if not name and (fitting := allowed or theirs[:1] or every[:1]) and len(fitting) == 1:
        return fitting[0]
    names = ", ".join(each.name for each in allowed or every)
    reason = _("`%(name)s` is not valid.") if name else _("`%(name)s` is missing.")
    remedy = _("Give one of: %(names)s.") % {"names": names}
    raise Invalid.of("which_workbench", reason % {"name": "workbench"}, remedy)


def lines(documents: list[Reach]) -> str:
    named = [
        f"{each.document.pk}: {each.workbench.name}, {each.role}, {untrusted(each.document.title)}"
        + (" (archived)" if each.document.archived else "")
        for each in documents[:MAX_DOCUMENTS_NAMED]
    ]
    if more := len(documents) - len(named):
        named.append(_("And %(count)d more.") % {"count": more})
    return "\n".join(named)
