"""The route that opens a stream. Django checks who asks, and the event loop then keeps it open."""

import asyncio
import json
from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET
from starlette.types import Receive, Send

from handrail.accounts.models import User
from handrail.server.streams.audience import END, Listener, Notice
from handrail.server.streams.hub import hub

CONTENT_TYPE = "text/event-stream"


@require_GET
def events(request: HttpRequest) -> HttpResponse:
    if not (isinstance(request.user, User) and request.session.session_key):
        return HttpResponse(status=HTTPStatus.FORBIDDEN)
    return EventStream(request.user, request.session.session_key)


class Outbox:
    """What a stream has yet to send. Repeats are merged, so a slow client's does not grow."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._notices: dict[Notice, None] = {}
        self._filled = asyncio.Event()

    def put(self, notice: Notice) -> None:
        self._notices[notice] = None
        self._filled.set()

    def put_from_thread(self, notice: Notice) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self.put, notice)

    async def take(self) -> list[Notice]:
        await self._filled.wait()
        self._filled.clear()
        notices, self._notices = list(self._notices), {}
        return notices


_open: set[Outbox] = set()


def end_all() -> None:
    """A server that is stopping would otherwise wait for them."""
    for outbox in _open:
        outbox.put(END)


class EventStream(HttpResponse):
    """The middleware sees an empty response. `Handler` then calls `serve` to send it."""

    def __init__(self, user: User, session_key: str) -> None:
        # no-transform and X-Accel-Buffering ask a proxy neither to compress nor to hold it.
        headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
        super().__init__(content_type=CONTENT_TYPE, headers=headers)
        self._who = user.pk, session_key, user.password

    async def serve(self, receive: Receive, send: Send) -> None:
        outbox = Outbox()
        listener = Listener(*self._who, outbox.put_from_thread)
        # The request's body has been read, so the next message says that the client has gone.
        gone = asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: outbox.put(END))
        _open.add(outbox)
        hub.join(listener)
        try:
            headers = [(name.encode(), value.encode()) for name, value in self.items()]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while END not in (notices := await outbox.take()):
                body = "".join(f"data: {json.dumps(each._asdict())}\n\n" for each in notices)
                await send({"type": "http.response.body", "body": body.encode(), "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            gone.cancel()
            hub.leave(listener)
            _open.discard(outbox)
