"""A document's page, and the two routes that its scripts call."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.actions import Viewer
from handrail.agents.models import ExposedOrigin
from handrail.pages.calls import reply_stamp
from handrail.pages.panel import Panel
from handrail.pages.status import PageStatus, late_status_of, status_of
from handrail.pages.viewing import private_page, viewer_of
from handrail.server.headers import content_security_policy
from handrail.transports.webmcp import manifest


@private_page
def page(request: HttpRequest, app: str, id: int) -> HttpResponse:
    return usual_page(request, viewer_of(request, app, id))


def usual_page(request: HttpRequest, viewer: Viewer[Any]) -> HttpResponse:
    # Read first, so that a change made during rendering shows in the next check.
    status = status_of(viewer)
    context = {"page_status": status, **viewer.workbench.page_context(viewer)}
    return render_document(request, viewer, f"{viewer.workbench.name}/document.html", context)


def render_document(
    request: HttpRequest, viewer: Viewer[Any], template: str, context: Mapping[str, Any]
) -> HttpResponse:
    """Render a template that extends handrail/document.html: live, with the tools and the panel."""
    status = context.get("page_status") or late_status_of(viewer)
    refreshing = "Handrail-Refresh" in request.headers
    hosts = [] if refreshing else list(ExposedOrigin.objects.values_list("origin", flat=True))
    shared = _shared(request, viewer, status)
    if refreshing:
        # A message is for the page that a form leads to, and showing it here would use it up.
        shared["messages"] = ()
    else:
        shared["manifest"] = manifest(request, viewer, hosts)
    response = render(request, template, {**shared, **context})
    if hosts:
        # Browsers let this directive overrule X-Frame-Options.
        policy = content_security_policy({"frame-ancestors": " ".join(hosts)})
        response["Content-Security-Policy"] = policy
    return response


@never_cache
@require_safe
def live(request: HttpRequest, app: str, id: int) -> HttpResponse:
    """The status, and whether the page that the query describes must be fetched again.

    If only the person's own calls differ, the tray and their list come with the answer.
    """
    viewer, shown = viewer_of(request, app, id), request.GET
    status = status_of(viewer)
    outdated = shown.get("mark") != status.mark or _has_newer_reply(viewer, shown.getlist("reply"))
    html = ""
    if not outdated and shown.get("activity") != status.activity:
        html = render_to_string("handrail/activity.html", _shared(request, viewer, status), request)
    return JsonResponse({**status.model_dump(), "outdated": outdated, "html": html})


def _has_newer_reply(viewer: Viewer[Any], shown: list[str]) -> bool:
    stamps = {tool: stamp for tool, _, stamp in (each.partition(":") for each in shown)}
    tools = stamps.keys() & viewer.workbench.actions.keys()
    return any(reply_stamp(viewer, tool) != stamps[tool] for tool in tools)


def _shared(request: HttpRequest, viewer: Viewer[Any], status: PageStatus) -> dict[str, Any]:
    return {
        "viewer": viewer,
        "workbench": viewer.workbench,
        "document": viewer.document,
        "state": viewer.state,
        "panel": Panel(viewer),
        "page_status": status,
        # The ids of the page's open sections, and the marks of the parts that it already has.
        "on_show": frozenset(request.headers.get("Handrail-On-Show", "").split()),
    }


@require_safe
def inspect(request: HttpRequest, app: str, id: int, tool: str) -> HttpResponse:
    """The inspector's form for one tool."""
    viewer = viewer_of(request, app, id)
    if tool not in viewer.workbench.actions:
        raise Http404
    return render(request, "handrail/panel/inspect.html", {"viewer": viewer, "tool": tool})
