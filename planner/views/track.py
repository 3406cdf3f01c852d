"""One track: its audit, its graph, and a route to it or the ways out."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from planner.actions.routes import ProposedRoute
from planner.actions.ways import Infeasibility
from planner.engine.answers import Status
from planner.services.payloads import Detail
from planner.services.summary import TrackStanding
from planner.tasks import detail_track
from planner.views.graph_layout import draw, essentials
from planner.views.page import Ask, Screen


def track_view(screen: Screen, track: TrackStanding) -> dict[str, Any]:
    known = screen.viewer.known(detail_track, screen.desk.about(track.code))
    detail = known or _partial(screen, track.code)
    graph = detail.graph if detail else None
    if graph and "whole" not in screen.query:
        graph = essentials(graph)
    return {
        "track": track,
        "detail": detail,
        "ask_detail": None if known else Ask("audit_track", {"track": track.code}),
        "drawing": draw(graph) if graph else None,
        **_route(screen, track),
        **_ways(screen, track),
    }


def usual_track(screen: Screen, tracks: Iterable[TrackStanding]) -> TrackStanding:
    """The one to show first: protected, a major, and with the most of the plan's courses."""
    catalogue, planned = screen.desk.catalogue, screen.desk.plan.courses.keys()
    order = {code: place for place, code in enumerate(catalogue.majors)}

    def rank(each: TrackStanding) -> tuple[int, ...]:
        track = catalogue.tracks[each.code]
        held = len(planned & track.courses)
        return not each.protected_since, track.is_minor, -held, order.get(each.code, 0)

    return min(tracks, key=rank)


def _partial(screen: Screen, code: str) -> Detail | None:
    """What was found before time ran out."""
    detail = screen.answer("audit_track", Detail)
    mine = detail and not detail.complete and detail.audit and detail.audit.track == code
    return detail if mine else None


def _route(screen: Screen, track: TrackStanding) -> dict[str, Any]:
    route = screen.answer("plan_for_track", ProposedRoute)
    if not (route and route.tracks[0] == track.code):
        return {}
    in_order = sorted(route.courses, key=lambda each: (each.term, each.course))
    courses = screen.desk.catalogue.courses
    return {
        "route": route,
        "route_terms": [
            (term, [courses[each.course] for each in run if each.course in courses])
            for term, run in groupby(in_order, key=lambda each: each.term)
        ],
        "route_closes": screen.names(route.closes),
        "route_courses": [each.model_dump() for each in route.courses],
    }


def _ways(screen: Screen, track: TrackStanding) -> dict[str, Any]:
    found = screen.answer("explain_infeasibility", Infeasibility)
    found = found if found and found.tracks[0] == track.code else None
    ask = None
    if track.status in (Status.CLOSED, Status.IMPOSSIBLE):
        arguments = {"track": track.code, "also": found.tracks[1:] if found else []}
        ask = Ask("explain_infeasibility", arguments, bool(found))
    if found is None or found.status == Status.OPEN:
        return {"ask_ways": ask}
    return {
        "ask_ways": ask,
        "blocked": found,
        "blocked_names": screen.names(found.tracks),
        "ways": [
            (way, screen.names(way.closes), [(c.tool, c.arguments) for c in way.calls])
            for way in found.ways
        ],
    }
