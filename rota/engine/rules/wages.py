"""The one rule that reads pay."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.rules.kind import Kind, Violation
from rota.engine.terms import Sum, Term


def wage(person: Person, minutes: int) -> int:
    """For one shift, in hundredths of the currency. Someone with no pay on record costs 0."""
    return round((person.hourly_pay or 0) * minutes * 100 / 60)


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
            slots = grid.slots_of(grid.inside(days)).tolist()
            cells = [grid.first_cell(person) + slot for person in grid.people for slot in slots]
            wages = [wage(each, grid.slots[slot].minutes) for each in grid.people for slot in slots]
            yield Sum(
                np.array(cells, dtype=np.int64),
                self.price,
                high=max(0, round(self.amount * 100) - _wages(grid, grid.outside, days)),
                factors=np.array(wages, dtype=float),
                once=True,
            )

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for days in self._windows(index.grid):
            here = _wages(index.grid, lambda who: self.judged(index.grid, index.stints[who]), days)
            if here and _wages(index.grid, index.timeline, days) > round(self.amount * 100):
                if self.per == "week":
                    text = _("Wages for the week from %(day)s are over the budget.")
                else:
                    text = _("Wages for the period from %(day)s are over the budget.")
                yield Violation(text % {"day": index.grid.period.day_name(days.start)})


def _wages(grid: Grid, stints_of: Callable[[str], list[Stint]], days: range) -> int:
    return sum(
        wage(person, stint.minutes)
        for person in grid.people
        for stint in stints_of(person.id)
        if stint.day in days
    )
