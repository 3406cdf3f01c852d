"""Serving /mcp beside Django. Django's middleware does not run for it, so the checks are here."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import DatabaseError
from django.http.request import split_domain_port, validate_host
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from handrail.actions import Refusal, faults
from handrail.agents import tokens
from handrail.agents.models import Connection
from handrail.db.pool import in_thread
from handrail.transports import rates
from handrail.transports.mcp.server import AGENT, build_server

PATH = "/mcp"


def with_mcp(django: Any) -> ASGIApp:
    mcp = build_server().streamable_http_app(
        streamable_http_path=PATH,
        stateless_http=True,
        json_response=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # _rejection checks Host and Origin, against the same list as the rest of the site.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await mcp(scope, receive, send)
        elif scope["path"].removesuffix("/") == PATH:
            scope = {**scope, "path": PATH}
            await (await _rejection(scope) or mcp)(scope, receive, send)
        else:
            await django(scope, receive, send)

    return application


async def _rejection(scope: Scope) -> ASGIApp | None:
    """The response for a request that may not go on. Otherwise `scope` gains its agent."""
    headers = Request(scope).headers
    host = headers.get("host", "")
    origin = headers.get("origin", f"//{host}").partition("//")[2]
    if not all(
        validate_host(split_domain_port(h)[0], settings.ALLOWED_HOSTS) for h in (host, origin)
    ):
        return JSONResponse(
            {"error": "This site is not served under that name."}, HTTPStatus.FORBIDDEN
        )

    site = urlsplit(settings.SITE_URL)
    base = settings.SITE_URL if host == site.netloc else f"{scope['scheme']}://{host}"
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    try:
        if scheme.lower() == "bearer" and (agent := await in_thread(_agent, secret.strip(), base)):
            rates.calls.spend(agent.user_id)
            scope[AGENT] = agent
            return None
    except rates.TooOften as refusal:
        return _refuse(refusal, {"Retry-After": str(refusal.seconds)})
    except DatabaseError:
        return _refuse(faults.try_again(), {})
    metadata = f"{base}/.well-known/oauth-protected-resource{PATH}"
    challenge = f'Bearer resource_metadata="{metadata}", scope="mcp"'
    return _refuse(faults.signed_out(), {"WWW-Authenticate": challenge})


def _agent(secret: str, base: str) -> Connection | None:
    return tokens.by_personal_token(secret) or tokens.by_oauth_token(secret, base + PATH)


def _refuse(refusal: Refusal, headers: dict[str, str]) -> JSONResponse:
    return JSONResponse(refusal.reply().model_dump(mode="json"), refusal.http_status, headers)
