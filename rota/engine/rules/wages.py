"""The rules that read pay."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.grid import Floats, Grid, Ints, RosterIndex, Stint
from rota.engine.pay import PARTS, added_up
from rota.engine.rules.kind import Kind, Violation
from rota.engine.terms import Charge, Excess, Sum, Term


class WageBudget(Kind):
    """The most that wages may come to.

    Whoever can choose the amount and see whether a roster fits can find one person's pay: pin that
    person alone, and halve the amount until the answer turns. So agents must never set, change or
    read `amount`. The kind is not in `AgentRule`; show it to them by its sentence only, and never
    send them a wage total, a dumped `Problem` or an export.

    The engine does its part: the sentence and the breach hold no sum, a soft budget costs its
    weight once however far it is passed, and the only relaxation offered is to drop it. What is
    left to learn by probing is which rosters fit an unknown amount.
    """

    private = True

    kind: Literal["wage_budget"] = "wage_budget"
    amount: float = Field(ge=0, le=1e10, repr=False, description="In the currency of the pay.")
    per: Literal["week", "period"] = Field("week", description="What the amount is for.")

    def sentence(self) -> str:
        if self.per == "week":
            return _("Wages stay within the budget for each week.")
        return _("Wages stay within the budget for the period.")

    def _windows(self, grid: Grid) -> list[range]:
        windows = grid.weeks() if self.per == "week" else grid.periods
        return [days for days in windows if self.touches(grid, days)]

    def terms(self, grid: Grid) -> Iterator[Term]:
        for days in self._windows(grid):
            cells, wages = _shift_wages(grid, days)
            excesses = tuple(_overtime(grid, days))
            elsewhere = sum(
                grid.payroll.shift(person, stint).flat
                for person in grid.people
                for stint in grid.outside(person.id)
                if stint.day in days
            )
            # What can no longer change may have passed the budget: then nothing may be added.
            limit = max(Fraction(round(self.amount * 100)), self._settled(grid, days))
            high = int(PARTS * (limit - elsewhere))
            yield Sum(
                cells, self.price, high=high, factors=PARTS * wages, once=True, excesses=excesses
            )

    def _settled(self, grid: Grid, days: range) -> Fraction:
        worked = grid.worked if self.hard else {}
        return _wages(grid, lambda who: [*grid.outside(who), *worked.get(who, ())], days)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for days in self._windows(index.grid):
            wages = _wages(index.grid, index.timeline, days)
            if wages > round(self.amount * 100) and wages > self._settled(index.grid, days):
                if self.per == "week":
                    text = _("Wages for the week from %(day)s are over the budget.")
                else:
                    text = _("Wages for the period from %(day)s are over the budget.")
                yield Violation(text % {"day": index.grid.period.day_name(days.start)})


class WageCost(Kind):
    """Each unit of the currency costs the weight. It has no tag: only `least_wages` makes one."""

    private = True

    def sentence(self) -> str:
        return _("Wages are as low as they can be.")

    def terms(self, grid: Grid) -> Iterator[Term]:
        cells, wages = _shift_wages(grid, range(grid.days))
        yield Charge(cells, self.price / 100, wages)
        for each in _overtime(grid, range(grid.days)):
            price = self.price * each.rate / PARTS / 100
            yield Sum(each.cells, price, high=each.allowed, factors=each.factors)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        wages = _wages(index.grid, index.timeline, range(index.grid.days))
        yield Violation(self.sentence(), float(wages / 100))


def _shift_wages(grid: Grid, days: range) -> tuple[Ints, Floats]:
    slots = grid.slots_of(grid.inside(days))
    stints = [grid.slots[slot] for slot in slots]
    wages = [grid.payroll.shift(each, stint).flat for each in grid.people for stint in stints]
    return grid.cells_of(grid.people, slots), np.array(wages, dtype=float)


def _overtime(grid: Grid, days: range) -> Iterator[Excess]:
    """In minutes. Only the overtime that falls on these days."""
    payroll = grid.payroll
    if (usual := payroll.usual_minutes) is None:
        return
    for week, person in product(grid.weeks(), grid.people):
        if not (shared := range(max(week.start, days.start), min(week.stop, days.stop))):
            continue
        for level, rise in payroll.overtime_steps(person):
            roles = {r for r in ("", *grid.roles) if payroll.overtime_premium(person, r) >= level}
            others = [s for s in grid.outside(person.id) if s.role in roles and s.day in week]
            before = sum(s.minutes for s in others if s.day < shared.start)
            allowed = max(0, usual - before) - sum(s.minutes for s in others if s.day in shared)
            slots = [
                at for at in grid.slots_of(grid.inside(shared)) if grid.slots[at].role in roles
            ]
            if rise and grid.minutes[slots].sum() > allowed:
                cells = grid.first_cell(person) + np.array(slots, dtype=np.int64)
                yield Excess(cells, grid.minutes[slots], allowed, rise)


def _wages(grid: Grid, stints_of: Callable[[str], list[Stint]], days: range) -> Fraction:
    near = range(days.start - 6, days.stop)
    return added_up(
        earning
        for person in grid.people
        for stint, earning in grid.payroll.earnings(
            person, (each for each in stints_of(person.id) if each.day in near)
        )
        if stint.day in days
    ).total
