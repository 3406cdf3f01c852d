"""The JSON API: one django-ninja route, and one OpenAPI entry, for each action."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Router
from ninja.errors import AuthenticationError, HttpError
from ninja.openapi.schema import OpenAPISchema
from pydantic import BaseModel, Field

from handrail.actions import Action, Invalid, Reply, Workbench, faults, log, starting
from handrail.actions.cancel import cancel
from handrail.actions.reply import Message
from handrail.actions.run import outcome, run
from handrail.actions.schema import input_schema, output_schema
from handrail.actions.wording import unquoted
from handrail.actions.workbench import workbenches
from handrail.db.outages import RETRY_SECONDS
from handrail.history.access import documents_of
from handrail.history.models import CallRecord, Origin
from handrail.transports import caller as headers
from handrail.transports.caller import BySession, ByToken, Caller
from handrail.transports.errors import refusal_for
from handrail.transports.rates import TooOften


class Request(HttpRequest):
    auth: Caller


class Listed(BaseModel):
    id: int
    title: str
    kind: str = Field(default="", exclude_if=lambda kind: not kind)
    """Only in a workbench whose documents are of several kinds."""


class Started(BaseModel):
    id: int
    title: str


class Tool(BaseModel):
    name: str
    title: str
    description: str
    inputSchema: dict[str, Any]
    annotations: dict[str, bool]


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Describing every action takes over a second, so it waits until somebody asks."""
        schema = super().get_openapi_schema(**options)
        described = _descriptions()
        for path in schema["paths"].values():
            for operation in path.values():
                operation |= described.get(operation["operationId"], {})
        return schema


def build_api() -> NinjaAPI:
    api = Api(title="Handrail", version="1", auth=[ByToken(), BySession()], docs_url=None)
    for workbench in workbenches():
        api.add_router(workbench.name, _router(workbench), tags=[workbench.name])
    for kind in (Exception, Http404, HttpError, AuthenticationError):
        api.add_exception_handler(kind, _on_error)
    return api


def respond(reply: Reply, messages: Sequence[Message] = ()) -> HttpResponse:
    body = reply.with_messages(messages) if messages else reply.model_dump_json()
    response = HttpResponse(body, status=reply.http_status, content_type="application/json")
    if reply.version is not None:
        response["ETag"] = f'"{reply.version}"'
    if reply.http_status == HTTPStatus.SERVICE_UNAVAILABLE:
        response["Retry-After"] = RETRY_SECONDS
    return response


def _respond_to(caller: Caller, workbench: Workbench[Any], id: int, reply: Reply) -> HttpResponse:
    """The page's own controls also get the reply in a person's words."""
    if caller.origin != Origin.PAGE:
        return respond(reply)
    display: Callable[[str], str] = unquoted
    if workbench.display:
        with suppress(Http404):  # The call deleted the document, or left it.
            display = caller.open(workbench, id).display
    return respond(reply, reply.for_a_person(display))


def _router(workbench: Workbench[Any]) -> Router:
    router = Router()
    app = workbench.name

    @router.get("/", response=list[Listed], operation_id=f"{app}_documents")
    def documents(request: Request) -> list[Listed]:
        """The caller's documents. With `?archived=true`, those that are archived instead."""
        archived = request.GET.get("archived") == "true"
        agent = request.auth.agent
        mine = documents_of(request.auth.user, app).filter(archived=archived)
        roles = dict(request.auth.user.memberships.values_list("document", "role"))
        return [
            Listed(id=d.pk, title=d.title, kind=workbench.kind_of(roles.get(d.pk, "")))
            for d in mine
            if not agent or agent.reaches(app, d.pk)
        ]

    @router.post(
        "/",
        response={HTTPStatus.CREATED.value: Started},
        operation_id=f"{app}_{starting.CREATE_DOCUMENT}",
        openapi_extra={
            "requestBody": _body(input_schema(starting.NewDocument)),
            "responses": {"default": _replies()["responses"]["default"]},
        },
    )
    def create_document(request: Request) -> HttpResponse:
        """Start a document. Honours `Idempotency-Key`."""
        reply = starting.start(
            workbench,
            _arguments(request),
            user=request.auth.user,
            origin=request.auth.origin,
            agent=request.auth.agent,
            key=headers.idempotency_key(request),
        )
        return JsonResponse(reply.data, status=HTTPStatus.CREATED)

    @router.get("/{int:id}/tools", response=list[Tool], operation_id=f"{app}_tools")
    def tools(request: Request, id: int) -> list[dict[str, Any]]:
        """The tools that exist now."""
        return [tool.descriptor() for tool in request.auth.open(workbench, id).tools()]

    @router.get("/{int:id}/calls/{int:call}", operation_id=f"{app}_call", openapi_extra=_replies())
    def follow(request: Request, id: int, call: int) -> HttpResponse:
        """The latest reply to one of the caller's calls. `Prefer: wait=N` waits for its end."""
        record = _own_call(workbench, request.auth, id, call)
        reply = outcome(record.pk, headers.wait_seconds(request) or 0, until_answered=True)
        return _respond_to(request.auth, workbench, id, reply)

    @router.delete(
        "/{int:id}/calls/{int:call}", operation_id=f"{app}_cancel", openapi_extra=_replies()
    )
    def stop(request: Request, id: int, call: int) -> HttpResponse:
        """Cancel a call that is working or awaiting approval."""
        record = _own_call(workbench, request.auth, id, call)
        cancel(record)
        return _respond_to(request.auth, workbench, id, log.reply_of(record))

    for action in workbench.actions.values():
        router.add_api_operation(
            f"/{{int:id}}/{action.name}",
            ["POST"],
            _view(workbench, action.name),
            operation_id=f"{app}_{action.name}",
            url_name=f"{app}_{action.name}",
            summary=action.name,
            description=action.description,
            include_in_schema=action.withheld is None,
        )

    @router.post("/{int:id}/{name}", include_in_schema=False, operation_id=f"{app}_unknown")
    def unknown(request: Request, id: int, name: str) -> HttpResponse:
        return _view(workbench, name)(request, id)

    return router


def _view(workbench: Workbench[Any], name: str) -> Callable[[Request, int], HttpResponse]:
    def call(request: Request, id: int) -> HttpResponse:
        reply = run(
            workbench,
            id,
            name,
            _arguments(request),
            user=request.auth.user,
            origin=request.auth.origin,
            agent=request.auth.agent,
            key=headers.idempotency_key(request),
            expected_version=headers.expected_version(request),
            wait=headers.wait_seconds(request),
        )
        return _respond_to(request.auth, workbench, id, reply)

    return call


def _arguments(request: Request) -> str:
    """Not validated here: dispatch first asks who is calling and whether they may."""
    try:
        return request.body.decode().replace("\0", "\\u0000").strip() or "{}"
    except UnicodeDecodeError:
        reason, remedy = _("The body is not UTF-8 text."), _("Send JSON in UTF-8.")
        raise Invalid.of("input", reason, remedy) from None


def _own_call(workbench: Workbench[Any], caller: Caller, document_id: int, pk: int) -> CallRecord:
    viewer = caller.open(workbench, document_id)
    record = get_object_or_404(viewer.document.calls, user=caller.user, pk=pk)
    action = workbench.actions.get(record.action)
    if action and action.withheld is not None and caller.origin != Origin.PAGE:
        raise Http404
    if not viewer.may_reread(log.reply_of(record)):
        raise faults.sealed()
    return record


@cache
def _descriptions() -> dict[str, dict[str, Any]]:
    return {
        f"{workbench.name}_{name}": {"requestBody": _body(action.input_schema), **_replies(action)}
        for workbench in workbenches()
        for name, action in workbench.actions.items()
    }


def _body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"required": True, "content": {"application/json": {"schema": schema}}}


def _replies(action: Action | None = None) -> dict[str, Any]:
    other, ok = output_schema(Reply), output_schema(Reply)
    if action and not action.private:
        ok["properties"]["data"] = output_schema(action.output)
    described = {200: ("Done", ok), "default": ("Not done, or not yet: see `status`", other)}
    return {
        "responses": {
            code: {"description": text, "content": {"application/json": {"schema": schema}}}
            for code, (text, schema) in described.items()
        }
    }


def _on_error(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    reply = refusal_for(error).reply()
    from_page = request.headers.get("Handrail-Origin") == Origin.PAGE
    response = respond(reply, reply.messages if from_page else ())
    if isinstance(error, TooOften):
        response["Retry-After"] = error.seconds
    return response
