"""A rota's state, put as the engine's problems. Nothing here reads pay: see `wages`."""

from datetime import date, datetime
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from django.utils.translation import get_language

from rota.engine.check import changes, check
from rota.engine.entities import History, Period, Shift
from rota.engine.periods import Timeline
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Changes, Verdict
from rota.state import Publication, RotaState


class Draft:
    """The period being worked on. Get one from `desk`, and do not change its state."""

    def __init__(self, state: RotaState) -> None:
        self.state = state

    @cached_property
    def problem(self) -> Problem:
        return problem_for(self.state, self.state.period, self.state.shifts)

    @cached_property
    def verdict(self) -> Verdict:
        return check(self.problem, self.state.draft)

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
    return _cached_draft(state.model_dump_json(), get_language())


@lru_cache(maxsize=16)
def _cached_draft(state: str, language: str) -> Draft:
    """One for each language, since a verdict holds sentences."""
    return Draft(RotaState.model_validate_json(state))


def problem_for(state: RotaState, period: Period, shifts: tuple[Shift, ...]) -> Problem:
    return Problem(
        period=period,
        shifts=shifts,
        people=tuple(state.people.values()),
        rules={number: rule for number, rule in state.rules.items() if rule.carried(period.start)},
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


def worked_so_far(state: RotaState, now: datetime) -> Baseline | None:
    """The published shifts of the period being worked on that have begun, if any have."""
    if (publication := state.publication) is None:
        return None
    period, gone = publication.period, days_gone(state, publication.period, now)
    begun = tuple(each.id for each in publication.shifts if period.moment(gone, each.start) <= now)
    if not (gone or begun):
        return None
    return Baseline(roster=publication.roster, from_day=gone, begun=begun, stay_close=False)
