"""What a problem needs to know of people besides the state's own fields: leave and birthdays."""

from collections import defaultdict
from datetime import date, timedelta

from rota.engine.entities import Period
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.kind import ForPeople
from rota.engine.rules.presence import TimeOff
from rota.models import BirthDate
from rota.services.rule_index import absences_of, rules_from
from rota.state import RotaState

ADULT_AGE = 18
LEAVE_LOOKBACK = timedelta(days=35)
"""Which days of a leave are working days depends on where it began."""


def leave_dates(state: RotaState, first: date, last: date) -> dict[str, set[date]]:
    """Each person's whole days of leave from one date to another."""
    found: dict[str, set[date]] = defaultdict(set)
    for rule in rules_from(state, first).values():
        if isinstance(rule, TimeOff) and rule.is_leave and (dates := rule.dates(first, last)):
            for handle in state.people.keys() & (rule.people or state.people):
                found[handle].update(dates)
    return found


def leave_of(state: RotaState, handle: str, first: date, last: date) -> set[date]:
    """One person's whole days of leave from one date to another."""
    rules = (e for e in absences_of(state, handle) if isinstance(e, TimeOff) and e.is_leave)
    return {day for rule in rules for day in rule.dates(first, last)}


def birth_dates(state: RotaState) -> dict[str, date]:
    """By handle. Private: only a manager's page and downloads may show them."""
    if not state.birth_dates:
        return {}
    rows = BirthDate.objects.filter(pk__in=state.birth_dates.values())
    return dict(rows.values_list("employee__handle", "born"))


def years_after(day: date, years: int) -> date:
    """A 29 February falls on 1 March in other years."""
    return date(day.year + years, day.month, 1) + timedelta(days=day.day - 1)


def young_person(rule: Kind) -> str | None:
    """The person on whose 18th birthday the rule ends, if it does."""
    return rule.people[0] if isinstance(rule, ForPeople) and rule.until_18 else None


def adults_on(state: RotaState, day: date) -> set[str]:
    """Those who are known to be 18 or over by that day."""
    return {who for who, born in birth_dates(state).items() if years_after(born, ADULT_AGE) <= day}


def with_leave_and_birthdays(state: RotaState, problem: Problem) -> Problem:
    return _with_birthdays(state, _with_leave(state, problem))


def _with_leave(state: RotaState, problem: Problem) -> Problem:
    period, history = problem.period, problem.history
    first = min(period.date_of(-history.days), period.start - LEAVE_LOOKBACK)
    found = leave_dates(state, first, period.date_of(period.days + history.later_days - 1))
    for handle, dates in state.imported_past[1].leave.items() if state.imported_past else ():
        found[handle].update(day for day in dates if day >= first)
    around = {
        handle: outside
        for handle, dates in sorted(found.items())
        if (outside := tuple(sorted(day for day in dates if not _is_in(period, day))))
    }
    return problem.model_copy(update={"history": history.model_copy(update={"leave": around})})


def _is_in(period: Period, day: date) -> bool:
    return 0 <= period.day_of(day) < period.days


def _with_birthdays(state: RotaState, problem: Problem) -> Problem:
    """A birthday is in the problem only if it falls in the period. After it, the rules are not."""
    young = set(filter(None, map(young_person, problem.rules.values())))
    if not young:
        return problem
    born, period = birth_dates(state), problem.period
    birthdays = {who: years_after(born[who], ADULT_AGE) for who in young & born.keys()}
    adults = {who for who, day in birthdays.items() if day <= period.start}
    turning = {who: day for who, day in birthdays.items() if 0 < period.day_of(day) < period.days}
    people = (
        each.model_copy(update={"adult_from": turning.get(each.id)}) for each in problem.people
    )
    rules = {n: rule for n, rule in problem.rules.items() if young_person(rule) not in adults}
    return problem.model_copy(update={"people": tuple(people), "rules": rules})
