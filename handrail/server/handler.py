"""Django under ASGI, with each request's middleware and view run in one go on one thread.

db/pool.py gives the measured reason for not using the stock handler.
"""

import re
from collections.abc import AsyncIterator
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponseBase, StreamingHttpResponse
from django.urls import set_script_prefix

from handrail.db.pool import in_reserve, in_thread
from handrail.server.streams.response import EventStream

DOCUMENT_PAGE = re.compile(r"/\w+/\d+/")


class Handler(ASGIHandler):
    """A slow client holds no thread: the body is read before, and the response is sent after."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            if (path := scope["path"]) == "/healthz":
                response = await in_reserve(self._respond, scope, body)
            else:
                # Threads share one core, so a document's readers lose little by taking turns.
                turn = path if DOCUMENT_PAGE.fullmatch(path) else ""
                response = await in_thread(self._respond, scope, body, turn=turn)
        if isinstance(response, EventStream):
            await response.serve(receive, send)
        else:
            await self.send_response(response, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = refusal if request is None else self.get_response(request)
        assert response is not None
        try:
            if isinstance(response, StreamingHttpResponse):
                # Our files are small enough to be read whole.
                response.streaming_content = _replayed(list(response))
        finally:
            response.close()
        return response


async def _replayed(parts: list[bytes]) -> AsyncIterator[bytes]:
    for part in parts:
        yield part
