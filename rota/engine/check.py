"""The plain checker. It needs no solver, and is quick enough for a web process."""

from collections.abc import Iterator

from handrail.i18n import gettext as _
from rota.engine.entities import Person, Roster, in_order
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.problem import Problem
from rota.engine.results import Breach, Changes, Verdict
from rota.engine.rules.busy import double_bookings
from rota.engine.rules.kind import Violation
from rota.engine.rules.rest import pair_violation, too_close
from rota.engine.wording import date_name

DECIMALS = 6


def check(problem: Problem, roster: Roster, grid: Grid | None = None) -> Verdict:
    """Every breach, hard ones first, and the roster's cost. Pass `grid` to check many rosters."""
    grid = grid or problem.grid()
    index = RosterIndex(grid, filter(grid.holds, roster))
    breaches = [_breach(None, None, violation) for violation in _impossible(index, roster)]
    for number, rule in sorted(problem.rules.items()):
        breaches += (_breach(number, rule.weight, violation) for violation in rule.check(index))
    worked = sum(map(len, index.stints.values()))
    cost = problem.assignment_cost * worked + sum(breach.cost for breach in breaches)
    breaches.sort(key=lambda breach: not breach.hard)
    return Verdict(objective=round(cost, DECIMALS), breaches=tuple(breaches))


def _impossible(index: RosterIndex, roster: Roster) -> Iterator[Violation]:
    grid = index.grid
    for each in roster:
        if not grid.holds(each) and (each.day, each.shift) not in grid.begun:
            if each.person not in grid.person_number:
                text = _("%(person)s is not on the staff.") % {"person": each.person}
            else:
                day = grid.period.day_name(each.day) if 0 <= each.day < grid.days else _("that day")
                text = _("There is no %(shift)s shift on %(day)s.")
                text %= {"shift": each.shift, "day": day}
            yield Violation(text, 1, (each.person,), (each.day,), (each.shift,))
    for person in grid.people:
        for first, second in too_close(grid, index.timeline(person.id), 0):
            if grid.is_fixed(first.day, first.shift) and grid.is_fixed(second.day, second.shift):
                continue
            text = _("%(person)s cannot work both %(first)s and %(second)s: they overlap.")
            yield pair_violation(grid, person.id, first, second, text)
        yield from _misplaced(index, person.id)
        yield from double_bookings(index, person.id)
        if person.start_date or person.end_date:
            yield from _not_employed(index, person)


def _not_employed(index: RosterIndex, person: Person) -> Iterator[Violation]:
    for stint in index.stints[person.id]:
        on = index.grid.period.date_of(stint.day)
        if person.start_date and on < person.start_date:
            text, limit = _("%(person)s does not start until %(day)s."), person.start_date
        elif person.end_date and on > person.end_date:
            text, limit = _("%(person)s's last day is %(day)s."), person.end_date
        else:
            continue
        if not index.grid.is_fixed(stint.day, stint.shift):
            text %= {"person": person.id, "day": date_name(limit)}
            yield Violation(text, 1, (person.id,), (stint.day,), (stint.shift,))


def _misplaced(index: RosterIndex, person: str) -> Iterator[Violation]:
    """Shifts in a role that the person cannot fill, and shifts held twice with no overlap."""
    grid, seen = index.grid, dict[tuple[int, str], Stint]()
    for stint in index.stints[person]:
        earlier = seen.get((stint.day, stint.shift))
        seen[stint.day, stint.shift] = stint
        if stint.role and stint.role not in grid.roles_of[person]:
            text = _("%(person)s cannot work as %(role)s on %(shift)s on %(day)s.")
        elif earlier and earlier.end <= stint.start:
            text = _("%(person)s is on %(shift)s twice on %(day)s.")
        else:
            continue
        if not grid.is_fixed(stint.day, stint.shift):
            day = grid.period.day_name(stint.day)
            text %= {"person": person, "role": stint.role, "shift": stint.shift, "day": day}
            yield Violation(text, 1, (person,), (stint.day,), (stint.shift,))


def _breach(rule: int | None, weight: float | None, violation: Violation) -> Breach:
    return Breach(
        rule=rule,
        hard=weight is None,
        text=violation.text,
        amount=violation.amount,
        cost=0 if weight is None else (violation.weight or weight) * violation.amount,
        people=violation.people,
        days=violation.days,
        shifts=violation.shifts,
    )


def newly_broken(before: Verdict, after: Verdict) -> tuple[Breach, ...]:
    """The hard breaches that a change brings or worsens. Older ones are not its fault."""
    old: dict[object, list[Breach]] = {}
    for breach in before.broken:
        old.setdefault((breach.rule, breach.people), []).append(breach)
    return tuple(
        breach
        for breach in after.broken
        if not any(
            breach.amount <= each.amount
            and set(breach.days) <= set(each.days)
            and set(breach.shifts) <= set(each.shifts)
            for each in old.get((breach.rule, breach.people), ())
        )
    )


def changes(before: Roster, after: Roster) -> Changes:
    old, new = set(before), set(after)
    return Changes(removed=in_order(tuple(old - new)), added=in_order(tuple(new - old)))


def minutes_worked(problem: Problem, roster: Roster) -> dict[str, int]:
    """For each person, by the real clock and without breaks."""
    grid = problem.grid()
    index = RosterIndex(grid, filter(grid.holds, roster))
    return {each.id: sum(stint.minutes for stint in index.stints[each.id]) for each in grid.people}


def wages_by_day(problem: Problem, roster: Roster) -> list[float]:
    """For the manager's page only: two totals that differ by one shift give away a wage."""
    grid, totals = problem.grid(), [0.0] * problem.period.days
    index = RosterIndex(grid, filter(grid.holds, roster))
    for person in grid.people:
        for stint, earning in grid.payroll.earnings(person, index.timeline(person.id)):
            if 0 <= stint.day < grid.days:
                totals[stint.day] += earning.total
    return [total / 100 for total in totals]
