"""A plan's page. Its address says which view is on show, so each can be linked to."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from handrail.pages.document import render_document
from handrail.pages.status import status_of
from handrail.pages.viewing import private_page, viewer_of
from planner.services import catalogues, grants
from planner.services.context import PlanContext
from planner.views.caseload import adviser_view, caseload_view
from planner.views.course_search import course_search, course_sheet
from planner.views.overview import overview
from planner.views.page import Ask, PlanPage
from planner.views.record import record_view
from planner.views.track import track_view, usual_track
from planner.workbench import CASELOAD, planner


@private_page
def plan_page(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, planner.name, id)
    if viewer.member.role == CASELOAD:
        shown = caseload_view(viewer, request.GET)
        return render_document(request, viewer, "planner/caseload.html", shown)
    # Read before the rest, so that a change made during rendering triggers another refresh.
    values: dict[str, Any] = {
        "page_status": status_of(viewer),
        "editions": catalogues.other_editions(viewer),
    }
    if context := PlanContext.find(viewer):
        page = PlanPage(viewer, context, request.GET)
        values |= {
            "plan": page.plan,
            "stamp": page.stamp,
            "ask_survey": None if page.survey else Ask("plan_status", {}),
            "sheet": course_sheet(page),
            "may_create": not viewer.user.roles.isdisjoint(planner.creators),
            "what_ifs": grants.what_if_note(viewer),
            **_view(page),
        }
    return render_document(request, viewer, "planner/document.html", values)


def _view(page: PlanPage) -> dict[str, Any]:
    view, catalogue = page.query.get("view"), page.context.catalogue
    tracks = {track.code: track for track in page.plan.tracks if track.code in catalogue.tracks}
    if view == "track" and tracks:
        track = tracks.get(page.query.get("track", "")) or usual_track(page, tracks.values())
        return {"view": view, **track_view(page, track)}
    if view == "setup":
        return {"view": view, **_setup(page.context)}
    if view == "adviser" and page.viewer.member.role == planner.owner_role:
        return {"view": view, **adviser_view(page.viewer)}
    if view == "record":
        return {"view": view, **record_view(page)}
    if view == "share":
        return {"view": view, "links": page.viewer.document.share_links.all()}
    return {"view": "plan", **overview(page), **course_search(page)}


def _setup(context: PlanContext) -> dict[str, Any]:
    return {
        "catalogue": context.catalogue,
        "first_open_term": context.plan.first_open_term,
        "term_count": context.plan.term_count,
        "summer_places": context.plan.summer_places(context.catalogue),
    }
