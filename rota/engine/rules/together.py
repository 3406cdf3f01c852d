"""Who is on a shift together."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Name
from rota.engine.grid import Grid, RosterIndex
from rota.engine.rules.kind import OnDays, Violation
from rota.engine.terms import Sum, Term
from rota.engine.wording import listed


class Together(OnDays):
    people: tuple[Name, ...] = Field(min_length=2, description="Two or more handles.")

    def _say(self, text: str) -> str:
        where = _("%(names)s shift") % {"names": listed(self.shifts, "or")}
        where = where if self.shifts else _("shift")
        if self.days or self.skip:
            where = _("%(shift)s %(when)s") % {"shift": where, "when": self.days_text}
        return text % {"people": listed(self.people), "shift": where}


class Pair(Together):
    """These people work a shift together or not at all."""

    kind: Literal["pair"] = "pair"

    def sentence(self) -> str:
        return self._say(_("%(people)s work any %(shift)s together or not at all."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        for one, other in pairwise(grid.who(self.people)):
            for day, shift in self.slots(grid):
                slots = grid.slots_of([day], [shift])
                signs = np.repeat([1.0, -1.0], len(slots))
                yield Sum(grid.cells_of((one, other), slots), self.price, 0, 0, signs)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for one, other in pairwise(person.id for person in index.grid.who(self.people)):
            for day, shift in self.slots(index.grid):
                crew = index.crew[day, shift]
                if (one in crew) != (other in crew):
                    there, away = (one, other) if one in crew else (other, one)
                    text = _("%(person)s works %(shift)s on %(day)s without %(other)s.") % {
                        "person": there,
                        "shift": shift,
                        "day": index.grid.period.day_name(day),
                        "other": away,
                    }
                    yield Violation(text, 1, (one, other), (day,), (shift,))


class AntiPair(Together):
    """No two of these people work the same shift."""

    kind: Literal["anti_pair"] = "anti_pair"

    def sentence(self) -> str:
        return self._say(_("%(people)s never work the same %(shift)s."))

    def terms(self, grid: Grid) -> Iterator[Term]:
        people = grid.who(self.people)
        for day, shift in self.slots(grid):
            yield Sum(grid.cells_of(people, grid.slots_of([day], [shift])), self.price, high=1)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for day, shift in self.slots(index.grid):
            there = tuple(sorted(index.crew[day, shift].intersection(self.people)))
            if len(there) > 1:
                text = _("%(people)s share %(shift)s on %(day)s.") % {
                    "people": listed(there),
                    "shift": shift,
                    "day": index.grid.period.day_name(day),
                }
                yield Violation(text, len(there) - 1, there, (day,), (shift,))
