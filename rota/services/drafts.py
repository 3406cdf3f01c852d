"""Turning a rota's state into the engine's problems. Pay is added only in `wages`."""

from datetime import date, datetime
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import get_language

from rota.engine.check import changes, check
from rota.engine.entities import History, Period, Shift
from rota.engine.old_receipts import is_old
from rota.engine.periods import Timeline
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Breach, Changes, Verdict
from rota.state import Outcome, Publication, RotaState


class Draft:
    """The period being worked on, with its verdict. Get one from `draft_of`; it is shared."""

    def __init__(self, state: RotaState, past: Baseline | None) -> None:
        self.state, self._past = state, past
        self._broken: dict[tuple[date, Baseline | None], list[Breach]] = {}

    @cached_property
    def problem(self) -> Problem:
        return problem_for(self.state, self.state.period, self.state.shifts)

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

    def broken_in(self, publication: Publication, past: Baseline | None) -> list[Breach]:
        """The hard rules that another period's published roster breaks now."""
        if (key := (publication.period.start, past)) not in self._broken:
            problem = as_published(self.state, publication).model_copy(update={"baseline": past})
            self._broken[key] = list(check(problem, publication.roster).broken)
        return self._broken[key]

    @property
    def outcome(self) -> Outcome | None:
        """Of the last solve, unless an earlier release made it and today's rules reject it."""
        outcome = self.state.outcome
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
    """Every poll of a page asks whether the draft is valid, so that is worked out only once."""
    past = worked_so_far(state, timezone.now())
    return _cached_draft(state.model_dump_json(), past, get_language())


@lru_cache(maxsize=16)
def _cached_draft(state: str, past: Baseline | None, language: str) -> Draft:
    """One for each language, since a verdict holds sentences."""
    return Draft(RotaState.model_validate_json(state), past)


def outdated_publications(state: RotaState, now: datetime) -> list[tuple[Period, list[Breach]]]:
    """The other published periods whose coming shifts break hard rules, with those breaches."""
    others = [each for each in state.published if each is not state.publication]
    coming = [each for each in others if days_gone(state, each.period, now) < each.period.days]
    if not coming:
        return []
    draft = draft_of(state)
    found = [(p.period, draft.broken_in(p, worked_so_far(state, now, p))) for p in coming]
    return [(period, breaches) for period, breaches in found if breaches]


def problem_for(state: RotaState, period: Period, shifts: tuple[Shift, ...]) -> Problem:
    return Problem(
        period=period,
        shifts=shifts,
        people=tuple(state.people.values()),
        rules={n: rule for n, rule in state.all_rules.items() if rule.applies_to(period)},
        history=_history(state, period),
        assignment_cost=state.assignment_cost,
    )


def as_published(state: RotaState, publication: Publication) -> Problem:
    """Today's rules, on the shifts that staff were told of."""
    return problem_for(state, publication.period, publication.shifts)


def _history(state: RotaState, period: Period) -> History:
    """Worked out afresh, since a swap can change a period after the next was begun."""
    timeline = Timeline.around(*state.imported_past) if state.imported_past else Timeline()
    people = tuple(state.people.values())
    for each in state.published:
        if each.period.start != period.start:
            published = Problem(period=each.period, shifts=each.shifts, people=people)
            timeline = timeline.with_roster(published, each.roster)
    return timeline.history_for(period, state.week_start or period.usual_week_start)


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
    period, gone = publication.period, days_gone(state, publication.period, now)
    begun = tuple(each.id for each in publication.shifts if period.moment(gone, each.start) <= now)
    if not (gone or begun):
        return None
    return Baseline(roster=publication.roster, from_day=gone, begun=begun, stay_close=False)
