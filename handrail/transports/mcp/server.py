"""The MCP server, on the official SDK. It keeps no session, so any web process can answer."""

from importlib.metadata import version
from typing import Any

import anyio
import mcp_types as types
from django.db import DatabaseError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from handrail.actions import Status
from handrail.agents.models import Connection
from handrail.db.pool import in_thread
from handrail.transports.errors import refusal_for
from handrail.transports.mcp import elicitation, tools
from handrail.transports.mcp.documents import reach

Context = ServerRequestContext[Any, Any]

AGENT = "handrail.agent"
WATCH_SECONDS = 1.0
INSTRUCTIONS = (
    "The site holds the rules. A refusal gives the reason and the remedy, and changes nothing. "
    "A reply's `next` lists sensible next calls. Pass any approval link on to the person."
)


def build_server() -> Server[Any]:
    return Server(
        "handrail",
        title="Handrail",
        version=version("handrail"),
        instructions=INSTRUCTIONS,
        # The SDK would otherwise list every tool before each call, to look for header parameters.
        get_tool_input_schema=lambda name: None,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
        on_subscriptions_listen=_listen,
    )


def _agent(context: Context) -> Connection:
    assert context.request is not None
    agent: Connection = context.request.scope[AGENT]
    return agent


async def _list_tools(context: Context, params: object) -> types.ListToolsResult:
    listed = await in_thread(tools.listing, _agent(context))
    return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in listed])


async def _call_tool(
    context: Context, params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    agent = _agent(context)
    try:
        if params.request_state is not None:
            reply = await in_thread(elicitation.resume, agent, params)
        else:
            reply = await in_thread(tools.call, agent, params.name, params.arguments or {})
            if _opens_links(context) and (request := elicitation.request_for(reply)):
                return request
    except Exception as error:
        reply = refusal_for(error).reply()
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=reply.for_a_model())],
        structured_content=reply.model_dump(mode="json"),
        is_error=reply.status in (Status.REFUSED, Status.INVALID, Status.DECLINED),
    )


def _opens_links(context: Context) -> bool:
    recent = context.protocol_version >= elicitation.FIRST_REVISION
    return recent and context.session.check_client_capability(elicitation.CAPABILITY)


async def _listen(
    context: Context, params: types.SubscriptionsListenRequestParams
) -> types.SubscriptionsListenResult:
    """Changes may come through any process, so each listener watches the database for its own."""
    agent_id, bus = _agent(context).pk, InMemorySubscriptionBus()
    handler = ListenHandler(bus)
    watcher = _Watcher(agent_id)
    await in_thread(watcher.changed)

    async def watch() -> None:
        while watcher.live:
            await anyio.sleep(WATCH_SECONDS)
            if await in_thread(watcher.changed):
                await bus.publish(ToolsListChanged())
        handler.close()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        result = await handler(context, params)
        tasks.cancel_scope.cancel()
    return result


class _Watcher:
    def __init__(self, agent_id: int) -> None:
        self.agent_id = agent_id
        self.live = True
        self.documents: object = None
        self.listed: object = None

    def changed(self) -> bool:
        """Whether the tools differ from last time. Versions are compared first, for speed."""
        try:
            agent = (
                Connection.objects.live().filter(pk=self.agent_id).select_related("user").first()
            )
            if agent is None:
                self.live = False
                return False
            documents = [(r.document.pk, r.document.version, r.role, r.level) for r in reach(agent)]
            listed = self.listed if documents == self.documents else tools.listing(agent)
        except DatabaseError:
            return False
        before, self.documents, self.listed = self.listed, documents, listed
        return listed != before
