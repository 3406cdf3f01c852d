"""The main view of a plan: a card for each track, and the terms."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from planner.engine.answers import Status
from planner.engine.catalogue import Catalogue
from planner.engine.deadline import Deadline
from planner.services.payloads import Deadlines
from planner.services.summary import TrackSummary
from planner.tasks import detail_track, find_deadlines
from planner.views.page import Ask, PlanPage

MAX_TRACK_CARDS = 8


@dataclass(frozen=True)
class TrackCard:
    track: TrackSummary
    deadline: Deadline | None
    urgent: bool
    ask: Ask | None = None
    finished: bool = False


def overview(page: PlanPage) -> dict[str, Any]:
    plan, catalogue = page.context.plan, page.context.catalogue
    offered = {
        code: " ".join(str(t) for t in plan.open_terms if plan.offers(catalogue, code, t))
        for code in plan.courses
    }
    terms = [(term, [(c, offered[c.code]) for c in term.courses]) for term in page.plan.terms]
    return {"terms": terms, **_tracks(page)}


def _tracks(page: PlanPage) -> dict[str, Any]:
    """If there are many tracks, only the chosen get cards, and the rest fold by status."""
    known = page.viewer.known(find_deadlines, page.context.solver_input)
    partial = page.answer("list_deadlines", Deadlines)
    deadlines = known or (partial if partial and not partial.complete else Deadlines())
    many = len(page.plan.tracks) > MAX_TRACK_CARDS
    cards = [_card(page, track, deadlines, alone=many) for track in page.plan.tracks]
    ask = None if known else Ask("list_deadlines", {})
    if not many:
        return {"cards": cards, "ask_deadlines": ask}
    headings = {
        Status.OPEN: pgettext("track", "Open"),
        "conditional": _("Open only on conditions"),
        Status.CLOSED: pgettext("track", "Closed"),
        Status.UNKNOWN: _("Not checked yet"),
        Status.IMPOSSIBLE: _("Not possible in this many terms"),
    }
    rest = sorted((c for c in cards if not _is_chosen(c.track)), key=lambda c: c.track.name)
    return {
        "cards": [card for card in cards if _is_chosen(card.track)],
        "ask_deadlines": ask,
        "folds": [
            (status, heading, folded)
            for status, heading in headings.items()
            if (folded := [card for card in rest if _fold(card.track) == status])
        ],
    }


def _is_chosen(track: TrackSummary) -> bool:
    return track.declared or track.protected_since is not None


def _card(page: PlanPage, track: TrackSummary, deadlines: Deadlines, *, alone: bool) -> TrackCard:
    """With `alone`, a chosen track does not wait for the deadlines of all the others."""
    deadline, ask = deadlines.tracks.get(track.code), None
    if alone and _is_chosen(track) and track.status == Status.OPEN and not deadline:
        if detail := page.viewer.known(detail_track, page.context.about(track.code)):
            deadline = detail.deadline
        else:
            ask = Ask("audit_track", {"track": track.code})
    room = (t.number for t in page.plan.terms if not t.past and t.credits < t.cap)
    urgent = deadline is not None and deadline.term <= next(room, 0)
    return TrackCard(track, deadline, urgent, ask, _is_finished(page.context.catalogue, track))


def _fold(track: TrackSummary) -> str:
    return "conditional" if track.assumed else track.status


def _is_finished(catalogue: Catalogue, track: TrackSummary) -> bool:
    """A minor may also need a major, which only the audit checks."""
    if track.status != Status.OPEN or track.schedule or track.electives or track.assumed:
        return False
    return not (catalogue.majors and catalogue.tracks[track.code].is_minor)
