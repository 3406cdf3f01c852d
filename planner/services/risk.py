"""What is found out about one plan for its adviser and for the registrar."""

from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum

from pydantic import BaseModel

from planner.engine.answers import Status
from planner.engine.catalogue import first_take
from planner.engine.demand import indispensable
from planner.engine.mip import OutOfTime
from planner.engine.outlook import outlooks
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search

LOST = (Status.CLOSED, Status.IMPOSSIBLE)


class Risk(IntEnum):
    """The most pressing first. The numbers are stored."""

    CLOSED = 10
    DUE = 20
    BROKEN = 30
    UNKNOWN = 40
    CONDITIONAL = 50
    NO_PLAN = 60
    UNDECLARED = 70
    NONE = 80


class TrackRisk(BaseModel):
    code: str
    name: str
    status: Status
    conditions: list[str] = []
    unproved: bool = False
    """Whether time ran out before it was known whether fewer conditions would do."""
    due: bool = False
    """Whether its last safe moment is the plan's current term."""
    due_courses: list[str] = []
    """It closes unless one of these is added. Empty where too many would do to name them."""


class TermDemand(BaseModel):
    term: str
    planned: list[str]
    needed: list[str] = []
    """Without any one of these in that term, a declared track would close."""


class Searched(BaseModel):
    """The part that takes a search. Plans that are alike share it."""

    tracks: list[TrackRisk] = []
    closed_together: bool = False
    """Each declared track is open, but no one schedule finishes them all."""
    demand: list[TermDemand] = []
    complete: bool = False


class Findings(Searched):
    broken: list[str] = []
    """The planned courses that break a rule."""
    dropped: list[str] = []
    """The names of declared tracks that the catalogue, or the degree, no longer has."""
    what_ifs: int = 0

    @property
    def risk(self) -> Risk:
        tracks = self.tracks
        applies = {
            Risk.CLOSED: self.closed_together
            or self.dropped
            or any(track.status in LOST for track in tracks),
            Risk.DUE: any(track.due for track in tracks),
            Risk.BROKEN: self.broken,
            Risk.UNKNOWN: not self.complete,
            Risk.CONDITIONAL: self.what_ifs or any(track.conditions for track in tracks),
            Risk.UNDECLARED: not tracks,
        }
        return next((risk for risk, holds in applies.items() if holds), Risk.NONE)


def search_plan(search: Search, plan: Plan, next_terms: Sequence[int]) -> Searched:
    """Only a worker may call it. What time allowed is kept, and `complete` says if that is all."""
    catalogue, found = search.catalogue, Searched()
    for code, outlook in outlooks(search, plan).items():
        track = TrackRisk(
            code=code,
            name=catalogue.tracks[code].name,
            status=outlook.status,
            conditions=list(outlook.conditions),
            unproved=outlook.unproved,
        )
        if outlook.deadline and outlook.deadline.term <= plan.first_open_term:
            track.due, track.due_courses = True, list(outlook.deadline.courses)
        found.tracks.append(track)
    found.demand = [
        TermDemand(
            term=plan.term_name(catalogue, term),
            planned=sorted(set(map(first_take, plan.in_term(term)))),
        )
        for term in next_terms
    ]
    with suppress(OutOfTime):
        if len(found.tracks) > 1 and all(each.status is Status.OPEN for each in found.tracks):
            together = Goal(tuple(catalogue.tracks[code] for code in plan.declared))
            found.closed_together = search.schedule(plan, together) is None
        for term, demand in zip(next_terms, found.demand, strict=True):
            demand.needed = indispensable(search, plan, term)
        found.complete = all(each.status is not Status.UNKNOWN for each in found.tracks)
    return found
