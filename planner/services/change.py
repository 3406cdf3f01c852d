"""What a write's `data` holds: the plan's summary, in detail only where the write changed it."""

from pydantic import BaseModel

from planner.engine.answers import Status
from planner.engine.credits import Amount
from planner.services.summary import PlanFacts, PlanSummary, Term, TrackSummary


class TermLoad(BaseModel):
    number: int
    name: str
    credits: Amount
    cap: int


class TrackStatus(BaseModel):
    code: str
    name: str
    status: Status


class PlanChange(PlanFacts):
    """Every term and track keeps its place, so a position means what it does in the summary."""

    terms: list[Term | TermLoad] = []
    tracks: list[TrackSummary | TrackStatus] = []


def change_between(before: PlanSummary | None, after: PlanSummary) -> PlanChange:
    """With no `before`, everything is given in detail."""
    old_terms = before.terms if before else []
    old_tracks = {track.code: track for track in before.tracks} if before else {}
    terms = [TermLoad(**dict(term)) if term in old_terms else term for term in after.terms]
    tracks = [
        track if _needs_detail(old_tracks.get(track.code), track) else TrackStatus(**dict(track))
        for track in after.tracks
    ]
    return PlanChange(**{**dict(after), "terms": terms, "tracks": tracks})


def _needs_detail(old: TrackSummary | None, new: TrackSummary) -> bool:
    """A bare "open" must mean open, so a track that has conditions always shows them."""
    if old is None or new.assumed or new.terms_needed or new.declared or new.protected_since:
        return True
    return _standing(old) != _standing(new)


def _standing(track: TrackSummary) -> dict[str, object]:
    return track.model_dump(exclude={"schedule", "electives"})
