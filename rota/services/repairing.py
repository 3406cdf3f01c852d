"""Which published periods a repair covers, and the one problem that a run of them makes."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import TypeAlias

from rota.engine.entities import Period, Roster
from rota.engine.problem import Baseline, Problem
from rota.engine.rules.fairness import Fairness
from rota.services.problems import cached_verdict, excerpt, problem_for, with_published
from rota.state import Publication, RotaState

MAX_JOINED_DAYS = 42
"""Two periods are always joined. More are joined only up to this length."""

Run: TypeAlias = Sequence[Publication]
"""Periods that follow on from one another, with the same shifts."""


def to_repair(state: RotaState, today: date) -> RotaState:
    """What a repair reads. The period being worked on has the shifts that its draft has."""
    if own := state.publication:
        update = {"period": state.period, "shifts": state.shifts}
        state = with_published(state, own.model_copy(update=update))
    first = min(state.period.start, *(p.period.start for p in _coming(state, today)), date.max)
    return excerpt(state, first, state.published[-1].period.last, later_rules=True)


def broken_runs(state: RotaState, today: date, skip: Collection[date] = ()) -> list[Run]:
    """The periods whose days from today on break hard rules, joined where they can be."""
    runs: list[list[Publication]] = []
    for each in _coming(state, today):
        if each.period.start in skip or _holds(state, each, today):
            continue
        if runs and _can_join(state, runs[-1][-1], each) and _has_room(runs[-1], each):
            runs[-1].append(each)
        else:
            runs.append([each])
    return list(runs)


def widened(state: RotaState, run: Run, today: date, skip: Collection[date]) -> Run:
    """With the period on each side, whose shifts may have to move to make room."""
    free = [each for each in _coming(state, today) if each.period.start not in skip]
    before = [each for each in free if _can_join(state, each, run[0])]
    after = [each for each in free if _can_join(state, run[-1], each)]
    return [*before, *run, *after]


def span(run: Run) -> Period:
    return run[0].period.model_copy(update={"days": sum(each.period.days for each in run)})


def joined(state: RotaState, run: Run, today: date) -> Problem:
    """One problem for the whole run, which stays as close as it can to what is published."""
    period = span(run)
    problem = problem_for(state, period, run[0].shifts)
    roster = tuple(
        moved for each in run for moved in _moved(each.roster, period.day_of(each.period.start))
    )
    joins = tuple(each.period.start for each in run[1:])
    return problem.model_copy(
        update={
            "history": problem.history.model_copy(update={"joins": joins}),
            "baseline": Baseline(roster=roster, from_day=_gone(period, today)),
        }
    )


def split(run: Run, roster: Roster) -> Iterator[Publication]:
    """Each period of the run, with its part of a roster for the whole."""
    for each in run:
        first = run[0].period.day_of(each.period.start)
        own = tuple(a for a in roster if first <= a.day < first + each.period.days)
        yield each.model_copy(update={"roster": _moved(own, -first)})


def _moved(roster: Roster, days: int) -> Roster:
    return tuple(each.model_copy(update={"day": each.day + days}) for each in roster)


def _coming(state: RotaState, today: date) -> list[Publication]:
    return [each for each in state.published if each.period.last >= today]


def _gone(period: Period, today: date) -> int:
    return min(period.days, max(0, period.day_of(today)))


def _holds(state: RotaState, publication: Publication, today: date) -> bool:
    gone = _gone(publication.period, today)
    past = Baseline(roster=publication.roster, from_day=gone, stay_close=False) if gone else None
    return cached_verdict(state, publication, past).valid


def _can_join(state: RotaState, first: Publication, then: Publication) -> bool:
    """A hard rule of fairness compares each period's own totals, so it keeps them apart."""
    if first.period.following().start != then.period.start or first.shifts != then.shifts:
        return False
    fair = (rule for rule in state.all_rules.values() if isinstance(rule, Fairness) and rule.hard)
    apart = any(rule.applies_to(span([first, then])) for rule in fair)
    return first.period.time_zone == then.period.time_zone and not apart


def _has_room(run: Run, then: Publication) -> bool:
    return len(run) == 1 or span([*run, then]).days <= MAX_JOINED_DAYS
