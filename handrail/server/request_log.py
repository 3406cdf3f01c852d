"""Giving each request an id, a line in the log and a place in the metrics.

A request is known by its route's pattern, never by its address, which may hold a secret.
"""

import logging
import secrets
import time
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.server import counters
from handrail.server.headers import View
from handrail.server.logs import request_id
from handrail.server.streams.response import CONTENT_TYPE

logger = logging.getLogger(__name__)


@dataclass
class Exchange:
    route: str
    status: int = 499  # By nginx's custom: the client left before it was answered.
    seconds: float | None = None
    """For a stream, until it opened. How long it then stays open says nothing of the site."""


_exchange: ContextVar[Exchange] = ContextVar("exchange")


def with_request_log(inner: ASGIApp) -> ASGIApp:
    """Wraps the whole application, since /mcp does not pass through Django."""

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            with counters.saved_regularly():
                return await inner(scope, receive, send)
        exchange, started = Exchange(_fixed_route(scope["path"])), time.perf_counter()
        name = secrets.token_hex(8)
        _exchange.set(exchange)
        request_id.set(name)

        async def relay(message: Message) -> None:
            if message["type"] == "http.response.start":
                exchange.status = int(message["status"])
                headers = [*message.get("headers", ()), (b"x-request-id", name.encode())]
                if (b"Content-Type", CONTENT_TYPE.encode()) in headers:
                    exchange.seconds = time.perf_counter() - started
                message = {**message, "headers": headers}
            await send(message)

        try:
            await inner(scope, receive, relay)
        except Exception:
            exchange.status = int(HTTPStatus.INTERNAL_SERVER_ERROR)
            raise
        finally:
            _record(exchange, scope["method"], exchange.seconds or time.perf_counter() - started)

    return application


def name_route(get_response: View) -> View:
    """Middleware that tells `with_request_log` which of Django's routes answered."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.resolver_match and (exchange := _exchange.get(None)):
            exchange.route = "/" + request.resolver_match.route
        return response

    return middleware


def _fixed_route(path: str) -> str:
    if path.removesuffix("/") == "/mcp":
        return "/mcp"
    return settings.STATIC_URL if path.startswith(settings.STATIC_URL) else "unmatched"


def _record(exchange: Exchange, method: str, seconds: float) -> None:
    counters.count(exchange.route, exchange.status, seconds)
    level = logging.ERROR if exchange.status == HTTPStatus.INTERNAL_SERVER_ERROR else logging.INFO
    fields: dict[str, object] = {
        "method": method,
        "route": exchange.route,
        "status": exchange.status,
    }
    fields["ms"] = round(1000 * seconds, 1)
    logger.log(level, "request", extra={"fields": fields})
