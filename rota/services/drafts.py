"""The period being worked on, and which published days have already been worked."""

from datetime import date, datetime
from functools import lru_cache
from typing import TypeAlias
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import get_language

from rota.engine.check import changes, check
from rota.engine.entities import Period, Roster
from rota.engine.old_receipts import is_old
from rota.engine.periods import KEPT_DAYS
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Breach, Changes, Verdict
from rota.services.other_rotas import busy_of, fingerprint
from rota.services.problems import Keyed, cached_verdict, with_published
from rota.services.problems import as_published as as_published
from rota.services.problems import problem_for as problem_for
from rota.state import Outcome, Publication, RotaState

Begun: TypeAlias = tuple[int, tuple[str, ...]]
"""How many of a period's days have gone, and which of today's shifts have begun."""


class Draft:
    """The period being worked on, with its verdict. Get one from `draft_of`; it is shared."""

    def __init__(self, state: RotaState, pasts: dict[date, Baseline | None]) -> None:
        self.state, self.pasts = state, pasts
        self._past = pasts.get(state.period.start)

    @cached_property
    def problem(self) -> Problem:
        """Beside the other periods as they will be, if a repair of them waits to be published."""
        state = with_published(self.state, *self.repaired)
        if state.outcome and is_old(state.outcome.receipt):  # Its receipt covers all the history.
            return problem_for(state, state.period, state.shifts, KEPT_DAYS)
        return problem_for(state, state.period, state.shifts)

    @cached_property
    def repaired(self) -> list[Publication]:
        """What the last repair would publish. Nothing, if it has stopped holding since."""
        state = self.state
        starts = state.repair.repaired if state.repair else ()
        pending = [(p, self._redrafted(p)) for p in state.published if p.period.start in starts]
        then = with_published(state, *(new for _old, new in pending))
        holds = all(self._holds(then, old, new) for old, new in pending)
        return [new for _old, new in pending] if holds else []

    def _redrafted(self, was: Publication) -> Publication:
        state, start = self.state, was.period.start
        own = {"period": state.period, "shifts": state.shifts} if was is state.publication else {}
        return was.model_copy(update={"roster": state.drafts.get(start, was.roster), **own})

    def _holds(self, then: RotaState, old: Publication, new: Publication) -> bool:
        """The period being worked on is judged by `verdict`, since it may be in mid-edit."""
        if old.period.start not in self.pasts:
            return False
        past, made = self.pasts[old.period.start], changes(old.roster, new.roster)
        if past and any(each.day < past.from_day for each in (*made.removed, *made.added)):
            return False
        past = past and past.model_copy(update={"roster": new.roster})
        return old is self.state.publication or cached_verdict(then, new, past).valid

    @cached_property
    def outdated(self) -> list[tuple[Publication, tuple[Breach, ...]]]:
        """The published periods whose coming shifts break hard rules, with those breaches."""
        state = self.state
        coming = (each for each in state.published if each.period.start in self.pasts)
        verdicts = ((p, cached_verdict(state, p, self.pasts[p.period.start])) for p in coming)
        return [(each, verdict.broken) for each, verdict in verdicts if not verdict.valid]

    @cached_property
    def verdict(self) -> Verdict:
        """Shifts that have begun are fact, so what they alone break does not make it invalid."""
        past = self._past and self._past.model_copy(update={"roster": self.state.draft})
        return check(self.problem.model_copy(update={"baseline": past}), self.state.draft)

    @cached_property
    def past_breaches(self) -> list[Breach]:
        """The breaches of hard rules that the verdict excuses."""
        if self._past is None:
            return []
        shown = {each.text for each in self.verdict.broken}
        broken = check(self.problem, self.state.draft).broken
        # Those with no rule are about someone who has left, say, and were right at the time.
        return [each for each in broken if each.rule and each.text not in shown]

    @cached_property
    def outcome(self) -> Outcome | None:
        """Of the last solve, unless another rota has changed since, or an earlier release made it
        and today's rules reject it."""
        outcome = self.state.outcome
        if outcome and outcome.busy != fingerprint(self.problem.history.busy):
            return None
        if outcome and outcome.objective is not None and is_old(outcome.receipt):
            return outcome if self.verdict.valid else None
        return outcome

    @cached_property
    def changes(self) -> Changes:
        """What publishing the draft would change."""
        published = self.state.publication
        return changes(published.roster if published else (), self.state.draft)

    @property
    def unpublished(self) -> bool:
        published = self.state.publication
        if published is None:
            return bool(self.state.draft)
        retimed = (published.shifts, published.period) != (self.state.shifts, self.state.period)
        return bool(self.changes.count) or retimed


def draft_of(state: RotaState) -> Draft:
    """Every check of a page asks whether the draft is valid, so that is worked out only once."""
    now = timezone.now()
    judged = [*coming(state, now), *filter(None, [state.publication])]
    begun = tuple((each.period.start, _begun(state, now, each)) for each in judged)
    whole = state.model_copy(update={"busy": busy_of(state)})
    return _cached_draft(Keyed.of(whole), begun, get_language())


@lru_cache(maxsize=32)
def _cached_draft(key: Keyed, begun: tuple[tuple[date, Begun], ...], language: str) -> Draft:
    """One for each language, since a verdict holds sentences."""
    state = key.state
    rosters = {each.period.start: each.roster for each in state.published}
    return Draft(state, {start: _baseline(rosters[start], each) for start, each in begun})


def coming(state: RotaState, now: datetime) -> list[Publication]:
    """The published periods that have not ended."""
    today = first_open_day(state, now)
    return [each for each in state.published if each.period.last >= today]


def first_open_day(state: RotaState, now: datetime) -> date:
    """Today, in the rota's time zone. The days before it have been worked."""
    return now.astimezone(ZoneInfo(state.period.time_zone)).date()


def days_gone(state: RotaState, period: Period, now: datetime) -> int:
    return min(period.days, max(0, period.day_of(first_open_day(state, now))))


def worked_so_far(
    state: RotaState, now: datetime, publication: Publication | None = None
) -> Baseline | None:
    """The published shifts that have begun, if any. By default, of the period being worked on."""
    if (publication := publication or state.publication) is None:
        return None
    return _baseline(publication.roster, _begun(state, now, publication))


def _begun(state: RotaState, now: datetime, publication: Publication) -> Begun:
    period, gone = publication.period, days_gone(state, publication.period, now)
    return gone, tuple(s.id for s in publication.shifts if period.moment(gone, s.start) <= now)


def _baseline(roster: Roster, begun: Begun) -> Baseline | None:
    if not any(begun):
        return None
    return Baseline(roster=roster, from_day=begun[0], begun=begun[1], stay_close=False)
