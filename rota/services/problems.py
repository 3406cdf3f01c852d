"""Turning a rota's state into the engine's problems. Pay is added only in `wages`.

A problem holds as much of the past as its rules can see, so an old rota costs what a new one does.
"""

from copy import copy
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from django.utils.translation import get_language

from rota.engine.check import check
from rota.engine.entities import Busy, Period, Shift
from rota.engine.periods import horizon
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Verdict
from rota.engine.rules import Kind
from rota.engine.rules.absence import Absence
from rota.engine.rules.cover import Coverage
from rota.engine.rules.kind import ForPeople
from rota.services.employment import with_leave_and_birthdays
from rota.services.history import dates_around, history_of, published_between
from rota.services.other_rotas import busy_of
from rota.services.public_holidays import premiums_for
from rota.services.rule_index import rules_from
from rota.state import Publication, RotaState


def problem_for(
    state: RotaState, period: Period, shifts: tuple[Shift, ...], days: int | None = None
) -> Problem:
    """With `days` of history either side, or else as many as its rules read."""
    rules = {n: e for n, e in rules_from(state, period.start).items() if e.applies_to(period)}
    days = horizon(rules.values()) if days is None else days
    busy = _busy_between(state, *dates_around(period, days))
    problem = Problem(
        period=period,
        shifts=shifts,
        people=tuple(state.people.values()),
        roles=tuple(state.roles.values()),
        rules=rules,
        history=history_of(state, period, days).model_copy(update={"busy": busy}),
        # A cost for each shift would favour long shifts over the least wages.
        assignment_cost=0 if state.point_worth else state.assignment_cost,
        premiums=premiums_for(state, period),
        point_worth=state.point_worth,
    )
    return with_leave_and_birthdays(state, problem)


def as_published(state: RotaState, publication: Publication) -> Problem:
    """Today's rules, on the shifts that staff were told of."""
    return problem_for(state, publication.period, publication.shifts)


def without_history(state: RotaState, publication: Publication) -> Problem:
    """Enough to draw a published roster, or to check a rule that looks at single days."""
    days = 1 if _counts_by_clock(state) else 0
    return problem_for(state, publication.period, publication.shifts, days)


def _counts_by_clock(state: RotaState) -> bool:
    """Such cover counts the night shift of the period before."""
    return any(isinstance(rule, Coverage) and rule.by_clock for rule in state.rules.values())


def _busy_between(state: RotaState, first: date, last: date) -> tuple[Busy, ...]:
    return tuple(e for e in busy_of(state) if first <= e.on <= last and e.person in state.people)


def excerpt(state: RotaState, first: date, last: date, *, later_rules: bool = False) -> RotaState:
    """A copy with only what bears on these dates. A worker builds its problems from one.

    It leaves out the rules for dates further on, unless a receipt must cover them.
    """
    margin = timedelta(days=horizon(state.all_rules.values()))
    first, last = first - margin, last + margin
    bearing = {
        number: rule
        for number, rule in rules_from(state, first).items()
        if (later_rules or (rule.first_day or last) <= last) and rule.carried(first)
    }
    unused = {name: RotaState.model_fields[name].default for name in RotaState.NOT_IN_PROBLEMS}
    near = {
        "rules": bearing,
        "packs_complete": True,
        "published": published_between(state, first, last),
        "busy": _busy_between(state, first, last),
    }
    return state.model_copy(update=unused | near)


def with_published(state: RotaState, *changed: Publication) -> RotaState:
    """A copy in which these take the place of what is published for their periods."""
    by_start = {each.period.start: each for each in changed}
    published = [by_start.get(each.period.start, each) for each in state.published]
    return state.model_copy(update={"published": published})


def hard_verdict(state: RotaState, publication: Publication, past: Baseline | None) -> Verdict:
    """The hard rules that a publication breaks now. The wage budget is not among them."""
    problem = as_published(state, publication).model_copy(update={"baseline": past})
    soft = [number for number, rule in problem.rules.items() if not rule.hard]
    return check(problem.with_rules(without=soft), publication.roster)


def cached_verdict(state: RotaState, publication: Publication, past: Baseline | None) -> Verdict:
    """As `hard_verdict`. It is worked out again only when something near the period changes."""
    period = publication.period
    near = excerpt(state, period.start, period.last)
    own = {number: rule for number, rule in near.rules.items() if _is_for(period, rule)}
    if not any(rule.hard and rule.reads_leave for rule in own.values()):
        near.rules = own  # So a day off is checked against its own period, and no other.
    near = near.model_copy(update={"period": period, "shifts": publication.shifts})
    return _cached_verdict(Keyed.of(near), publication, past, get_language())


def _is_for(period: Period, rule: Kind) -> bool:
    """Unlike `applies_to`, it leaves out an absence that begins too late to touch the period."""
    begins = rule.first_day if isinstance(rule, Absence) else None
    too_late = begins is not None and begins > period.last + timedelta(days=rule.reach)
    return not too_late and rule.applies_to(period)


@dataclass(frozen=True)
class Keyed:
    """A state as the key of a cache. Its items are frozen and shared, so two compare fast."""

    outline: tuple[object, ...]
    """What it is hashed by. It also holds the orders that equal dictionaries can differ in."""
    state: RotaState = field(hash=False)

    @classmethod
    def of(cls, state: RotaState) -> "Keyed":
        lasting = {name: copy(value) for name, value in state if isinstance(value, dict | list)}
        (own := state.model_copy(update=lasting)).loaded_from(None)
        return cls((own.period, tuple(own.people), tuple(own.roles), tuple(own.rules)), own)


@lru_cache(maxsize=256)
def _cached_verdict(
    near: Keyed, publication: Publication, past: Baseline | None, language: str
) -> Verdict:
    """One for each language, since a verdict holds sentences."""
    return hard_verdict(near.state, publication, past)


def cover_verdict(state: RotaState, publication: Publication) -> Verdict:
    """What a publication breaks of the rules, hard or soft, that are about its shifts' crews."""
    period = publication.period
    rules = {n: rule for n, rule in state.all_rules.items() if not isinstance(rule, ForPeople)}
    published = state.published if _counts_by_clock(state) else []
    alone = state.model_copy(update={"rules": rules, "published": published, "busy": ()})
    near = excerpt(alone, period.start, period.last).model_copy(update={"period": period})
    return _cached_cover(Keyed.of(near), publication, get_language())


@lru_cache(maxsize=256)
def _cached_cover(near: Keyed, publication: Publication, language: str) -> Verdict:
    return check(without_history(near.state, publication), publication.roster)
