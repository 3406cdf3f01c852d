"""Which dates a change to the rules is for, so that planning ahead leaves this week as it is."""

from collections.abc import Collection
from datetime import date, timedelta

from handrail.actions import Viewer
from rota.engine.entities import WEEKDAYS
from rota.engine.rules import Kind
from rota.engine.rules.kind import OnDays
from rota.engine.rules.presence import Pinned, TimeOff
from rota.services.drafts import coming
from rota.services.employment import adults_on, young_person
from rota.services.rule_index import rules_from
from rota.state import RotaState

DAY = timedelta(days=1)


def first_day_in_play(viewer: Viewer[RotaState]) -> date:
    """Of the period being worked on, or of an earlier one that is published and has not ended."""
    periods = [viewer.state.period, *(each.period for each in coming(viewer.state, viewer.now))]
    return min(each.start for each in periods)


def rules_in_play(viewer: Viewer[RotaState]) -> dict[int, Kind]:
    """Those of the period in hand or later, and those that end in an earlier week still to come."""
    first, start = first_day_in_play(viewer), viewer.state.period.start
    rules, adults = sorted(rules_from(viewer.state, first).items()), adults_on(viewer.state, first)
    return {
        n: rule
        for n, rule in rules
        if rule.carried(first if rule.until_date else start) and young_person(rule) not in adults
    }


def as_added(viewer: Viewer[RotaState], rule: Kind, replacing: Collection[int] = ()) -> Kind:
    """A rule with no first day begins with the period in hand, unless it is in force already."""
    start = _default_start(viewer, rule)
    if start is None or rule.from_date:
        return rule
    staying = (each for n, each in rules_from(viewer.state, start).items() if n not in replacing)
    in_force = (each for each in staying if (each.from_date or start) <= start)
    same = (each for each in in_force if each.model_copy(update={"from_date": None}) == rule)
    return next(same, rule.but(from_date=start))


def as_replaced(viewer: Viewer[RotaState], old: Kind, new: Kind) -> tuple[Kind, ...]:
    """The new rule, and then the old one for the dates that the new one leaves."""
    if _names_dates(old) or _undated(old) == _undated(new):
        return (new,)
    start = _default_start(viewer, new)
    if start and new.from_date in (None, old.from_date) and (new.from_date or date.min) < start:
        new = new.but(from_date=start)
    return (new, *_before(old, new.from_date), *_after(old, new.until_date))


def as_removed(viewer: Viewer[RotaState], rule: Kind) -> tuple[Kind, ...]:
    """What stays of a rule that is removed: its part in earlier weeks that are published."""
    return _before(rule, _default_start(viewer, rule))


def _default_start(viewer: Viewer[RotaState], rule: Kind) -> date | None:
    """None if no published week comes first, or if the rule itself says which days it is for."""
    state = viewer.state
    # While a repair is infeasible, the manager is choosing which rule gives way for its dates.
    start = (
        state.repair.infeasible[0]
        if state.repair and state.repair.infeasible
        else state.period.start
    )
    if _names_dates(rule) or (rule.until_date or start) < start:
        return None
    return start if any(each.period.start < start for each in coming(state, viewer.now)) else None


def _names_dates(rule: Kind) -> bool:
    if isinstance(rule, TimeOff) and rule.from_date and rule.until_date:
        return True
    days = rule.days if isinstance(rule, OnDays) else ()
    return isinstance(rule, Pinned) or any(day not in WEEKDAYS for day in days)


def _undated(rule: Kind) -> Kind:
    return rule.but(from_date=None, until_date=None)


def _before(rule: Kind, day: date | None) -> tuple[Kind, ...]:
    if day is None or (rule.from_date or date.min) >= day:
        return ()
    return (rule.but(until_date=min(rule.until_date or day, day - DAY)),)


def _after(rule: Kind, day: date | None) -> tuple[Kind, ...]:
    if day is None or (rule.until_date or date.max) <= day:
        return ()
    return (rule.but(from_date=max(rule.from_date or day, day + DAY)),)
