"""A plan's page. Its address says which view is on show, so each can be linked to."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.pages.document import render_document
from handrail.pages.poll import pulse
from handrail.pages.viewing import signed_in, viewer_of
from planner import models
from planner.services.context import Desk
from planner.views.course_search import course_sheet, finder
from planner.views.overview import board
from planner.views.page import Ask, Screen
from planner.views.track import track_view, usual_track
from planner.workbench import planner


@login_required
@never_cache
@require_safe
def plan_page(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, planner.name, id)
    # The pulse is read first: what changes while the page is made then changes the next one.
    context: dict[str, Any] = {"pulse": pulse(viewer), "editions": models.Catalogue.objects.all()}
    if desk := Desk.find(viewer.state):
        screen = Screen(viewer, desk, request.GET)
        context |= {
            "editions": context["editions"].exclude(pk=desk.edition.pk),
            "plan": screen.plan,
            "stamp": screen.stamp,
            "ask_survey": None if screen.survey else Ask("plan_status", {}),
            "sheet": course_sheet(screen),
            "may_create": signed_in(request).has_role(*planner.creators),
            **_view(screen),
        }
    return render_document(request, viewer, "planner/document.html", context)


def _view(screen: Screen) -> dict[str, Any]:
    view, catalogue = screen.query.get("view"), screen.desk.catalogue
    tracks = {track.code: track for track in screen.plan.tracks if track.code in catalogue.tracks}
    if view == "track" and tracks:
        track = tracks.get(screen.query.get("track", "")) or usual_track(screen, tracks.values())
        return {"view": view, **track_view(screen, track)}
    if view == "setup":
        return {"view": view, **_setup(screen.desk)}
    if view == "share":
        return {"view": view, "links": screen.viewer.document.share_links.all()}
    return {"view": "plan", **board(screen), **finder(screen)}


def _setup(desk: Desk) -> dict[str, Any]:
    return {
        "catalogue": desk.catalogue,
        "first_open_term": desk.plan.first_open_term,
        "term_count": desk.plan.term_count,
        "summer_places": desk.plan.summer_places(desk.catalogue),
    }
