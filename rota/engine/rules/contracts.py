"""Working the hours of one's contract."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Literal

from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.leave import days_owed
from rota.engine.rules.kind import ForPeople, Kind, Violation, Weight
from rota.engine.terms import Sum, Term
from rota.engine.wording import hours, n_hours, stretch

MAX_MONTH_DAYS = 35
MAX_TOLERANCE = 840
ROUNDED_TO = 3
"""Minutes. It is 0.05 hours, so costs stay whole multiples of a step, which shortens proofs."""
BANDS = (0.25, 0.5, 1)
"""Shares of a contract. An hour beyond each costs the weight once more, so that what the contracts
cannot absorb is shared out, and does not all fall on one person."""


def contract_minutes(grid: Grid, person: Person, days: range) -> int:
    """What their contract asks of these days, less leave."""
    exact = (person.contract_hours or 0) * 60 * days_owed(grid, person, days) / 7
    return ROUNDED_TO * round(exact / ROUNDED_TO)


class ContractHours(ForPeople):
    """Each person who has contract hours works them, no more and no fewer. Leave counts."""

    reads_leave = True

    kind: Literal["contract_hours"] = "contract_hours"
    weight: Weight = Field(1, description="Cost of an hour off, more if far off; null for hard.")
    per: Literal["week", "month"] = Field(
        "month", description="Hours even out over each week, or the period a month at a time."
    )
    tolerance: float = Field(0, ge=0, le=MAX_TOLERANCE, description="Hours either way, free.")

    def sentence(self) -> str:
        if self.per == "week":
            text = self.say(_("%(who)s works their contract hours each week"))
        else:
            text = self.say(_("%(who)s works their contract hours, evened out over up to a month"))
        if self.tolerance:
            text = _("%(rule)s, to within %(n)s") % {"rule": text, "n": n_hours(self.tolerance)}
        return f"{text}."

    def _stretches(self, grid: Grid) -> list[range]:
        """The period's part of each week, or its months."""
        found: list[range] = []
        for period in grid.periods:
            if self.per == "week":
                cuts = [week.start for week in grid.weeks() if week.start in period[1:]]
            else:
                count = ceil(len(period) / MAX_MONTH_DAYS)
                cuts = [period.start + len(period) * part // count for part in range(1, count)]
            found += (range(*pair) for pair in pairwise((period.start, *cuts, period.stop)))
        return [dated for days in found if (dated := self.within(grid, days))]

    def _limits(self, grid: Grid) -> Iterator[tuple[Person, range, int, int]]:
        """The fewest and the most minutes, for each person and stretch."""
        slack = round(self.tolerance * 60)
        for days in self._stretches(grid):
            for person in grid.who(self.people):
                if person.contract_hours:
                    due = contract_minutes(grid, person, days)
                    low = 0 if self._missed(grid, person, days, due - slack) else due - slack
                    yield person, days, max(0, low), due + slack

    def _bands(self, grid: Grid, person: Person, days: range) -> list[int]:
        """Minutes beyond the limits. Whole hours, which keeps costs on their step."""
        due = contract_minutes(grid, person, days)
        return [] if self.hard else [60 * ceil(share * due / 60) for share in BANDS]

    def _missed(self, grid: Grid, person: Person, days: range, least: int) -> bool:
        def worth(stint: Stint) -> int:
            return stint.minutes if stint.day in days else 0

        return self.hard and grid.is_out_of_reach(person.id, days, least, worth)

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person, days, low, high in self._limits(grid):
            slots = grid.slots_of(days)
            slots = slots[grid.minutes[slots] > 0]
            cells = grid.first_cell(person) + slots
            minutes = grid.minutes[slots]
            yield Sum(cells, self.price / 60, low, high, minutes)
            for wider in self._bands(grid, person, days):
                yield Sum(cells, self.price / 60, max(0, low - wider), high + wider, minutes)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person, days, low, high in self._limits(grid):
            own = [stint for stint in index.stints[person.id] if stint.day in days]
            total = sum(stint.minutes for stint in own)
            changeable = sum(stint.minutes for stint in self.judged(grid, own))
            if (off := max(low - total, min(changeable, total - high))) > 0:
                text = _("%(person)s works %(worked)s %(when)s; their contract asks %(due)s.") % {
                    "person": person.id,
                    "worked": hours(total),
                    "when": stretch(grid.period.date_of(days[0]), grid.period.date_of(days[-1])),
                    "due": hours(contract_minutes(grid, person, days)),
                }
                off += sum(max(0, off - wider) for wider in self._bands(grid, person, days))
                yield Violation(text, off / 60, (person.id,), tuple(days))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        most = min(MAX_TOLERANCE, 24 * min(grid.days, 7 if self.per == "week" else MAX_MONTH_DAYS))
        return [self.but(tolerance=free) for free in range(int(self.tolerance) + 1, most + 1)]
