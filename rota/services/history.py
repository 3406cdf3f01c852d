"""What is published around a period, as far as its rules can see."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from rota.engine.entities import History, Period, Person, Weekday
from rota.engine.periods import KEPT_DAYS, Timeline
from rota.engine.problem import Problem
from rota.state import Publication, RotaState


def published_between(state: RotaState, first: date, last: date) -> list[Publication]:
    """The publications that hold any of these dates."""
    return [p for p in state.published if p.period.start <= last and first <= p.period.last]


def dates_around(period: Period, days: int) -> tuple[date, date]:
    return period.start - timedelta(days=days), period.last + timedelta(days=days)


def history_of(state: RotaState, period: Period, days: int) -> History:
    """So many days either side of the period. What is published inside it is left out."""
    far = days >= KEPT_DAYS
    near = state.published if far else published_between(state, *dates_around(period, days))
    outside = [each for each in near if not 0 <= period.day_of(each.period.start) < period.days]
    around = tuple(outside), frozenset(state.people)
    week_start = state.week_start or period.usual_week_start
    if state.imported_past:
        timeline = Timeline.around(*state.imported_past).under(_joined(*around))
        return timeline.history_for(period, week_start, days)
    return _history(*around, period, week_start, days)


@lru_cache(maxsize=64)
def _history(
    published: tuple[Publication, ...],
    people: frozenset[str],
    period: Period,
    week_start: Weekday,
    days: int,
) -> History:
    return _joined(published, people).history_for(period, week_start, days)


def _joined(published: Iterable[Publication], people: frozenset[str]) -> Timeline:
    parts = list(map(timeline_of, published))
    worked = (each for part in parts for each in part.worked if each.person in people)
    return Timeline(frozenset().union(*(part.dates for part in parts)), tuple(worked))


@lru_cache(maxsize=128)
def timeline_of(publication: Publication) -> Timeline:
    """Its shifts in real time. They are worked out once for each edition."""
    people = tuple(Person(id=who) for who in {each.person for each in publication.roster})
    problem = Problem(period=publication.period, shifts=publication.shifts, people=people)
    return Timeline().with_roster(problem, publication.roster)
