"""What a person's shifts on other rotas leave free. Of those, only the times are known."""

from collections.abc import Iterable, Iterator

import numpy as np

from handrail.i18n import gettext as _
from rota.engine.entities import Person
from rota.engine.grid import Grid, Ints, RosterIndex, Stint
from rota.engine.rules.kind import Kind, Violation
from rota.engine.terms import Charge, Term, Touched
from rota.engine.wording import hours


def overlapping_cells(grid: Grid, person: Person) -> Ints:
    busy = grid.busy[person.id]
    slots = {slot for each in busy for slot in grid.slots_near(each.start, each.end)}
    return grid.first_cell(person) + np.array(sorted(slots), dtype=np.int64)


def double_bookings(index: RosterIndex, person: str) -> Iterator[Violation]:
    grid = index.grid
    for stint in index.stints[person] if grid.busy[person] else ():
        taken = any(stint.overlap(each.start, each.end) for each in grid.busy[person])
        if taken and not grid.is_fixed(stint.day, stint.shift):
            text = _("%(person)s is busy elsewhere during %(shift)s on %(day)s.")
            yield _violation(grid, person, stint, text)


def rest_beside_busy_terms(
    rule: Kind, grid: Grid, person: Person, minutes: int, after: tuple[str, ...]
) -> Iterator[Term]:
    """A rule that asks for rest only `after` some shifts asks for none after another rota's."""
    for busy in grid.busy[person.id]:
        near = grid.slots_near(busy.start - minutes, busy.end + minutes)
        slots = [at for at in near if _is_judged(rule, grid, grid.slots[at], busy, after)]
        if slots:
            yield Charge(grid.first_cell(person) + np.array(slots), rule.price)


def rest_beside_busy_check(
    rule: Kind, index: RosterIndex, person: str, minutes: int, after: tuple[str, ...]
) -> Iterator[Violation]:
    grid = index.grid
    for busy in grid.busy[person]:
        for own in rule.judged(grid, index.stints[person]):
            rest = max(own.start - busy.end, busy.start - own.end)
            if rest < minutes and _is_judged(rule, grid, own, busy, after):
                text = _(
                    "%(person)s is busy elsewhere, which leaves %(rest)s of rest next to "
                    "%(shift)s on %(day)s."
                )
                yield _violation(grid, person, own, text, rest=hours(max(0, rest)))


def _is_judged(rule: Kind, grid: Grid, own: Stint, busy: Stint, after: tuple[str, ...]) -> bool:
    first, second = (own, busy) if own.start < busy.start else (busy, own)
    return rule.in_force(grid, second.day) and (not after or first.shift in after)


def run_with_busy_terms(rule: Kind, grid: Grid, person: Person, most: int) -> Iterator[Term]:
    for days in _days_that_complete_a_run(rule, grid, person.id, most):
        groups = tuple(grid.slots_of([day]) for day in days)
        yield Touched(grid.person_number[person.id], groups, len(days) - 1, rule.price)


def run_with_busy_check(
    rule: Kind, index: RosterIndex, person: str, most: int
) -> Iterator[Violation]:
    grid, worked = index.grid, _days(index.stints[person])
    excused = _days(grid.worked[person]) if rule.hard else set()
    for days in _days_that_complete_a_run(rule, grid, person, most):
        if worked.issuperset(days) and not excused.issuperset(days):
            text = _(
                "%(person)s is also busy elsewhere, so %(day)s makes over %(limit)s days in a row."
            ) % {"person": person, "day": grid.period.day_name(days[-1]), "limit": most}
            yield Violation(text, 1, (person,), days)


def _days_that_complete_a_run(
    rule: Kind, grid: Grid, person: str, most: int
) -> Iterator[tuple[int, ...]]:
    """For each run that is a day too long and has a busy day, the days that this period adds."""
    if not (busy := _days(grid.busy[person])):
        return
    taken = busy | _days(grid.outside(person))
    for last in rule.within(grid, range(grid.days + most)):
        run = range(last - most, last + 1)
        free = tuple(day for day in run if day not in taken)
        if free and not busy.isdisjoint(run) and free[0] >= 0 and free[-1] < grid.days:
            yield free


def _days(stints: Iterable[Stint]) -> set[int]:
    return {stint.day for stint in stints}


def _violation(grid: Grid, person: str, own: Stint, text: str, **values: str) -> Violation:
    text %= {"person": person, "shift": own.shift, "day": grid.period.day_name(own.day), **values}
    return Violation(text, 1, (person,), (own.day,), (own.shift,))
