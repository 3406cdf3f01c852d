"""Asking a client to open an approval's card, by URL elicitation (revision 2026-07-28).

The client sends the call again with its answer. That answer is only the client's word, so it
decides how long to wait and nothing else: the outcome is read from the call log.
"""

import re

import mcp_types as types
from django.utils.translation import gettext as _

from handrail.actions import Reply, Status, faults, workbench_named
from handrail.actions.run import outcome
from handrail.agents.models import Connection
from handrail.history.models import Origin
from handrail.transports.caller import MAX_WAIT_SECONDS
from handrail.transports.mcp.documents import reach
from handrail.transports.mcp.tools import addressed

APPROVAL = "approval"
CAPABILITY = types.ClientCapabilities(
    elicitation=types.ElicitationCapability(url=types.UrlElicitationCapability())
)
FIRST_REVISION = "2026-07-28"
"""Earlier ones need a session to elicit, and this server keeps none."""


def request_for(reply: Reply) -> types.InputRequiredResult | None:
    """None unless the reply waits on a card. A batch waits until the agent has proposed it all."""
    data = reply.data or {}
    if reply.status != Status.AWAITING_APPROVAL or "batch" in data:
        return None
    message = _("This waits for your approval. Nothing has changed yet.")
    card = types.ElicitRequestURLParams(message=message, url=data["url"])
    return types.InputRequiredResult(
        input_requests={APPROVAL: types.ElicitRequest(params=card)},
        request_state=str(data["call"]),
    )


def resume(agent: Connection, params: types.CallToolRequestParams) -> Reply:
    """The reply to the call that `request_for` held back. Nothing is run again."""
    state = params.request_state or ""
    number = int(state) if re.fullmatch(r"[0-9]{1,15}", state) else 0
    calls = agent.calls.filter(pk=number, action=params.name, origin=Origin.MCP)
    if (record := calls.select_related("document").first()) is None:
        raise faults.no_access()
    answer = (params.input_responses or {}).get(APPROVAL)
    opened = isinstance(answer, types.ElicitResult) and answer.action == "accept"
    reply = outcome(record.pk, MAX_WAIT_SECONDS if opened else 0, until_answered=True)
    workbench = workbench_named(record.document.workbench)
    viewer = workbench.open(agent.user, record.document_id, origin=Origin.MCP, agent=agent)
    return addressed(viewer.reread(reply), reach(agent), record.document_id)
