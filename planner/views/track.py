"""One track: its audit, its graph, and a route to it or the ways out."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from planner.actions.routes import ProposedRoute
from planner.actions.ways import Infeasibility
from planner.engine.answers import Status
from planner.engine.catalogue import is_placeholder, unsized
from planner.engine.credits import exact
from planner.replies.audit import sharing_line
from planner.services.grants import what_ifs
from planner.services.payloads import Detail
from planner.services.stages import by_stage, credits_by_stage, stage_names, stages
from planner.services.summary import TrackSummary
from planner.tasks import detail_track
from planner.views.graph_layout import draw, simplified
from planner.views.page import Ask, PlanPage


def track_view(page: PlanPage, track: TrackSummary) -> dict[str, Any]:
    known = page.viewer.known(detail_track, page.context.about(track.code))
    detail = known or _partial(page, track.code)
    graph = detail.graph if detail else None
    if graph and "whole" not in page.query:
        graph = simplified(graph)
    return {
        "track": track,
        "detail": detail,
        **_audit(page, detail),
        "ask_detail": None if known else Ask("audit_track", {"track": track.code}),
        "drawing": draw(graph) if graph else None,
        **_route(page, track),
        **_ways(page, track),
    }


def _audit(page: PlanPage, detail: Detail | None) -> dict[str, Any]:
    if not (detail and detail.audit):
        return {}
    found, names = stages(page.viewer, page.context), stage_names()
    totals = credits_by_stage(page.context, found)
    return {
        "audited": page.names(detail.audit.tracks),
        "conditions": [*detail.audit.assumed, *(each.label for each in what_ifs(page.viewer))],
        "totals": [(stage, names[stage], exact(total)) for stage, total in totals.items()],
        "sharing": sharing_line(page.context, detail.audit),
        "needs": [
            (
                need,
                [
                    (s, names[s], list(map(unsized, codes)))
                    for s, codes in by_stage(need.courses, found).items()
                ],
            )
            for need in detail.audit.requirements
        ],
    }


def usual_track(page: PlanPage, tracks: Iterable[TrackSummary]) -> TrackSummary:
    """The one to show first: declared, protected, a major, and with the most planned courses."""
    catalogue, planned = page.context.catalogue, page.context.plan.courses.keys()
    order = {code: place for place, code in enumerate(catalogue.majors)}

    def rank(each: TrackSummary) -> tuple[int, ...]:
        track = catalogue.tracks[each.code]
        held = len(planned & track.courses)
        return (
            not each.declared,
            not each.protected_since,
            track.is_minor,
            -held,
            order.get(each.code, 0),
        )

    return min(tracks, key=rank)


def _partial(page: PlanPage, code: str) -> Detail | None:
    """What was found before time ran out."""
    detail = page.answer("audit_track", Detail)
    mine = detail and not detail.complete and detail.audit and code in detail.audit.tracks
    return detail if mine else None


def _route(page: PlanPage, track: TrackSummary) -> dict[str, Any]:
    route = page.answer("plan_for_track", ProposedRoute)
    if not (route and route.tracks[0] == track.code):
        return {}
    in_order = sorted(route.courses, key=lambda each: (each.term, each.course))
    courses = page.context.catalogue.courses
    return {
        "route": route,
        "route_terms": [
            (term, [courses[each.course] for each in run if each.course in courses])
            for term, run in groupby(in_order, key=lambda each: each.term)
        ],
        "route_placeholders": [each.course for each in in_order if is_placeholder(each.course)],
        "route_closes": page.names(route.closes),
        "route_courses": [each.model_dump() for each in route.courses],
    }


def _ways(page: PlanPage, track: TrackSummary) -> dict[str, Any]:
    found = page.answer("explain_infeasibility", Infeasibility)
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
        "blocked_names": page.names(found.tracks),
        "ways": [
            (
                way,
                page.names(way.closes),
                page.names(way.rivals),
                [(c.tool, c.arguments) for c in way.calls],
            )
            for way in found.ways
        ],
    }
