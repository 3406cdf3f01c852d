"""Where each of a student's declared tracks stands."""

from dataclasses import dataclass

from planner.engine.answers import Status
from planner.engine.deadline import Deadline, last_safe_moment
from planner.engine.mip import OutOfTime
from planner.engine.plan import Plan
from planner.engine.search import Search


@dataclass(frozen=True)
class Outlook:
    status: Status
    conditions: tuple[str, ...] = ()
    """If there are any, it is open only if they hold."""
    deadline: Deadline | None = None
    unproved: bool = False


def outlooks(search: Search, plan: Plan) -> dict[str, Outlook]:
    """For each declared track by itself. One that time ran out on is unknown."""
    return {code: _outlook(search, plan, code) for code in plan.declared}


def _outlook(search: Search, plan: Plan, code: str) -> Outlook:
    verdict = search.track(plan, code)
    try:
        deadline = last_safe_moment(search, plan, search.catalogue.tracks[code])
    except OutOfTime:
        return Outlook(Status.UNKNOWN)
    return Outlook(verdict.status, verdict.assumed, deadline, verdict.unproved)
