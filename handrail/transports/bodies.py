"""Refusing too large a request as it arrives. Django would first copy all of it to the disk."""

from http import HTTPStatus

from django.conf import settings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.transports.errors import too_large


def with_bounded_bodies(inner: ASGIApp) -> ASGIApp:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await inner(scope, receive, send)
        is_call = scope["path"].startswith(("/api/", "/mcp"))
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if is_call else settings.MAX_REQUEST_BYTES
        if int(Headers(scope=scope).get("content-length", 0)) > most:
            return await _refusal(most, is_call)(scope, receive, send)
        arrived = 0

        async def counted() -> Message:
            nonlocal arrived
            message = await receive()
            arrived += len(message.get("body", b""))
            if arrived <= most:
                return message
            await _refusal(most, is_call)(scope, receive, send)
            return {"type": "http.disconnect"}

        async def unless_refused(message: Message) -> None:
            if arrived <= most:
                await send(message)

        return await inner(scope, counted, unless_refused)

    return application


def _refusal(most: int, is_call: bool) -> Response:
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    if is_call:
        return JSONResponse(too_large(most).reply().model_dump(mode="json"), status)
    text = f"Nothing was saved: this is over {most >> 20} MB. Go back, and send it in parts."
    return PlainTextResponse(text, status)
