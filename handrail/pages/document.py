"""A document's page, and the two routes that its scripts call."""

import time
from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.actions import Viewer
from handrail.agents.models import ExposedOrigin
from handrail.pages import poll_interval
from handrail.pages.panel import Panel
from handrail.pages.poll import poll
from handrail.pages.viewing import private_page, viewer_of
from handrail.server.headers import content_security_policy
from handrail.transports.webmcp import manifest


@private_page
def page(request: HttpRequest, app: str, id: int) -> HttpResponse:
    viewer = viewer_of(request, app, id)
    # Polled first, so that a change made during rendering shows in the next poll.
    first = poll(viewer)
    context = {"poll": first, **viewer.workbench.page_context(viewer)}
    return render_document(request, viewer, f"{app}/document.html", context)


def render_document(
    request: HttpRequest, viewer: Viewer[Any], template: str, context: Mapping[str, Any]
) -> HttpResponse:
    """Render a template that extends handrail/document.html: live, with the tools and the panel."""
    first = context.get("poll") or poll(viewer)
    refreshing = "Handrail-Refresh" in request.headers
    hosts = [] if refreshing else list(ExposedOrigin.objects.values_list("origin", flat=True))
    shared = {
        "viewer": viewer,
        "workbench": viewer.workbench,
        "document": viewer.document,
        "state": viewer.state,
        "panel": Panel(viewer),
        "poll": first,
        "manifest": None if refreshing else manifest(request, viewer, first.model_dump(), hosts),
    }
    response = render(request, template, {**shared, **context})
    if hosts:
        # Browsers let this directive overrule X-Frame-Options.
        policy = content_security_policy({"frame-ancestors": " ".join(hosts)})
        response["Content-Security-Policy"] = policy
    return response


@never_cache
@require_safe
def live(request: HttpRequest, app: str, id: int) -> HttpResponse:
    latest = poll(viewer_of(request, app, id))
    latest.pause = poll_interval.schedule.pause(time.monotonic())
    return JsonResponse(latest.model_dump())


@require_safe
def inspect(request: HttpRequest, app: str, id: int, tool: str) -> HttpResponse:
    """The inspector's form for one tool."""
    viewer = viewer_of(request, app, id)
    if tool not in viewer.workbench.actions:
        raise Http404
    return render(request, "handrail/panel/inspect.html", {"viewer": viewer, "tool": tool})
