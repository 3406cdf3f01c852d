"""Sharing the work evenly."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import time
from math import ceil
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Person
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.leave import is_much_away
from rota.engine.rules.kind import ForPeople, Kind, Violation, Weight
from rota.engine.terms import Load, Spread, Term
from rota.engine.wording import listed, number

NIGHT = time(23), time(6)
NIGHT_MINUTES = 180


def _was_on_leave(grid: Grid, person: Person, days: range) -> bool:
    return bool(grid.leave[person.id].intersection(days)) and is_much_away(grid, person, days)


class Fairness(ForPeople):
    """Keeps the busiest person close to the quietest. A night has 3 hours in 23:00-06:00."""

    reads_leave = True

    kind: Literal["fairness"] = "fairness"
    weight: Weight = Field(1, description="Cost of each unit of the gap; null for a hard rule.")
    measure: Literal["shifts", "weekend_shifts", "night_shifts", "hours"] = Field(
        "shifts", description="What is shared out."
    )
    by_contract: bool = Field(False, description="In proportion to contract hours.")
    without_contract: bool = Field(False, description="Only those with no contract hours.")
    allowed_gap: float = Field(0, ge=0, le=10_000, description="A gap this large is free.")
    history_days: int = Field(28, ge=0, le=182, description="Published days that count too.")

    def sentence(self) -> str:
        if self.people:
            text = _("%(what)s are shared evenly among %(people)s")
        else:
            text = _("%(what)s are shared evenly")
        text %= {"what": self._what, "people": listed(self.people)}
        if self.without_contract:
            text = _("%(rule)s, for those with no contract hours") % {"rule": text}
        elif self.by_contract:
            text = _("%(rule)s, in proportion to contracts") % {"rule": text}
        if self.allowed_gap:
            text = _("%(rule)s, to within %(n)s") % {"rule": text, "n": number(self.allowed_gap)}
        return f"{text}."

    @property
    def horizon(self) -> int:
        return self.history_days

    @property
    def _what(self) -> str:
        return {
            "shifts": _("Shifts"),
            "weekend_shifts": _("Weekend shifts"),
            "night_shifts": _("Night shifts"),
            "hours": _("Hours"),
        }[self.measure]

    def _worth(self, grid: Grid, stint: Stint) -> float:
        if self.measure == "weekend_shifts":
            return grid.period.weekday(stint.day) in ("sat", "sun")
        if self.measure == "night_shifts":
            nights = (grid.span(day, *NIGHT) for day in (stint.day - 1, stint.day))
            return sum(stint.overlap(*night) for night in nights) >= NIGHT_MINUTES
        return stint.minutes / 60 if self.measure == "hours" else 1

    def _counted(self, grid: Grid, stint: Stint) -> float:
        return self._worth(grid, stint) if self.in_force(grid, stint.day) else 0

    def _total(self, grid: Grid, stints: Iterable[Stint]) -> float:
        return sum(self._counted(grid, stint) for stint in stints)

    def _compared(self, grid: Grid) -> list[Person]:
        """Someone who is away for much of the period is not asked to catch up in the rest."""
        days = self.within(grid, range(grid.days))
        people = (each for each in grid.who(self.people) if not is_much_away(grid, each, days))
        return [each for each in people if not (self.without_contract and each.contract_hours)]

    def _scales_and_loads(self, grid: Grid) -> dict[str, tuple[float, float]]:
        """Each person's scale (to the largest contract), and the load that they carry over."""
        people = self._compared(grid)
        past = range(-min(self.history_days, grid.known_days), 0)
        absent = {each.id for each in people if _was_on_leave(grid, each, past)}
        full = max((person.contract_hours or 0 for person in people), default=0)
        scales = {
            each.id: full / each.contract_hours if self.by_contract and each.contract_hours else 1
            for each in people
        }
        carried = {
            person: scale * self._total(grid, recent)
            for person, scale in scales.items()
            if person not in absent
            and (recent := [s for s in grid.past[person] if s.day >= -self.history_days])
        }
        # Someone new, or back from leave, owes nothing: they start level with the others.
        level = round(sum(carried.values()) / len(carried)) if carried else 0
        return {person: (scale, carried.get(person, level)) for person, scale in scales.items()}

    def terms(self, grid: Grid) -> Iterator[Term]:
        worth = np.array([self._counted(grid, slot) for slot in grid.slots], dtype=float)
        slots, scaled = np.flatnonzero(worth), self._scales_and_loads(grid)
        loads = tuple(
            Load(grid.first_cell(person) + slots, worth[slots] * scale, carried)
            for person, (scale, carried) in zip(self._compared(grid), scaled.values(), strict=True)
        )
        if len(loads) > 1 and self.touches(grid, range(grid.days)):
            yield Spread(loads, self.allowed_gap, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        loads = {
            person: carried + scale * self._total(index.grid, index.stints[person])
            for person, (scale, carried) in self._scales_and_loads(index.grid).items()
        }
        if not loads or not self.touches(index.grid, range(index.grid.days)):
            return
        most, least = max(loads, key=loads.__getitem__), min(loads, key=loads.__getitem__)
        if (gap := loads[most] - loads[least] - self.allowed_gap) > 1e-6:
            scaled = _("%(what)s, scaled to a full contract") % {"what": self._what}
            text = _("%(what)s: %(most)s has %(high)s and %(least)s has %(low)s.") % {
                "what": scaled if self.by_contract else self._what,
                "most": most,
                "high": number(loads[most]),
                "least": least,
                "low": number(loads[least]),
            }
            yield Violation(text, gap, (most, least))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        first = int(self.allowed_gap) + 1
        last = min(10_000, first + ceil(self._total(grid, grid.slots)), first + 400)
        return [self.but(allowed_gap=gap) for gap in range(first, last + 1)]
