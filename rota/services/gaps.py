"""The gaps in the draft's cover, as a manager or an agency reads them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.files.writing import Rows
from rota.engine import gaps as engine
from rota.engine.entities import Period, Roster
from rota.engine.head_count import shortages
from rota.engine.problem import Problem
from rota.engine.wording import clock_stretch, n_people
from rota.formats import wording
from rota.services.drafts import Draft, draft_of
from rota.services.problems import problem_for, with_published
from rota.state import RotaState


@dataclass(frozen=True)
class Gap:
    start: datetime
    end: datetime
    shift: str
    role: str
    skill: str
    people: int

    def __str__(self) -> str:
        when, who = clock_stretch(self.start, self.end), n_people(self.people)
        if self.role:
            who = _("%(people)s to work as %(role)s") % {"people": who, "role": self.role}
        if self.skill:
            who = _("%(people)s with the skill %(skill)s") % {"people": who, "skill": self.skill}
        who = _("short of %(people)s") % {"people": who}
        return f"{when} ({self.shift}): {who}" if self.shift else f"{when}: {who}"


def problem_now(viewer: Viewer[RotaState]) -> Problem:
    """The draft's problem, in which the shifts that have begun can no longer be filled."""
    draft = draft_of(viewer.state)
    return _with_past(draft, draft.problem, draft.state.draft)


def _with_past(draft: Draft, problem: Problem, roster: Roster) -> Problem:
    past = draft.pasts.get(problem.period.start)
    past = past and past.model_copy(update={"roster": roster})
    return problem.model_copy(update={"baseline": past})


def gaps(viewer: Viewer[RotaState]) -> list[Gap]:
    """In the draft, and in the other published periods, as any repair will leave them."""
    if not (viewer.state.draft or viewer.state.published):
        return []
    return _gaps(draft_of(viewer.state))


@lru_cache(maxsize=16)
def _gaps(draft: Draft) -> list[Gap]:
    """Every check of a page asks whether there are any."""
    state = with_published(draft.state, *draft.repaired)
    rosters = [(draft.problem, state.draft)] if state.draft or state.publication else []
    rosters += [
        (problem_for(state, each.period, each.shifts, days=2), each.roster)
        for each in state.published
        if each.period.start in draft.pasts and each.period.start != state.period.start
    ]
    found = (engine.gaps(_with_past(draft, problem, roster), roster) for problem, roster in rosters)
    zone = ZoneInfo(state.period.time_zone)

    def local(moment: int) -> datetime:
        return datetime.fromtimestamp(moment * 60, zone)

    # A stretch of the clock that crosses from one period into the next is found in both.
    return [
        Gap(local(each.start), local(each.end), each.shift, each.role, each.skill, each.people)
        for each in sorted({gap for own in found for gap in own})
    ]


def claim(*, fewest: bool) -> str:
    if fewest:
        return _("It is proved that no roster is short of fewer people, over all its cover rules.")
    return _("Time ran out, so a roster with fewer gaps may exist.")


def too_few_people(problem: Problem, dates: Collection[date] = ()) -> list[str]:
    """Each day, or each of these, on which counting heads shows that cover cannot be met."""
    grid = problem.grid()
    found = shortages(problem, grid)
    shown = (each for each in found if not dates or grid.period.date_of(each.day) in dates)
    return wording.truncated([each.sentence(grid) for each in shown], 400)


def block_publishing(viewer: Viewer[RotaState]) -> bool:
    """Whether the draft falls short of a hard cover rule, and breaks no other."""
    if not viewer.state.draft:
        return False
    draft = draft_of(viewer.state)
    broken = {each.rule for each in draft.verdict.broken}
    return bool(broken and broken <= engine.hard_minimums(draft.problem).keys() and gaps(viewer))


def rows(viewer: Viewer[RotaState]) -> Rows:
    """For an agency, so it names nobody."""
    head = [_("Date"), _("Shift"), _("Start"), _("End"), _("Role"), _("Skill"), _("People")]
    body = (
        (e.start.date(), e.shift, f"{e.start:%H:%M}", f"{e.end:%H:%M}", e.role, e.skill, e.people)
        for e in gaps(viewer)
    )
    return [head, *body]


def warnings(viewer: Viewer[RotaState], periods: Collection[Period]) -> list[str]:
    """For the card that publishes these periods."""
    own = (e for e in gaps(viewer) if any(p.start <= e.start.date() <= p.last for p in periods))
    return [_("Warning: short of cover. %(gap)s") % {"gap": each} for each in own]
