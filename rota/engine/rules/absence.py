"""What the kinds in `presence` share: keeping someone off shifts, and on them."""

from collections.abc import Iterator, Sequence
from datetime import time
from itertools import product
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import ClockTime, Person
from rota.engine.grid import Grid, RosterIndex
from rota.engine.rules.kind import ForPeople, Kind, OnDays, Violation
from rota.engine.terms import Charge, Sum, Term
from rota.engine.wording import hours, listed

DAY_OFF_BEGINS = time(5)
"""The evening before a day off may run on until then, as a late close does. A night may not."""


def about_shift(grid: Grid, text: str, person: str, day: int, shift: str) -> str:
    return text % {"person": person, "shift": shift, "day": grid.period.day_name(day)}


class Presence(OnDays, ForPeople):
    """The two halves of which the kinds below are made: keeping off shifts, and being on one."""

    @property
    def shifts_text(self) -> str:
        return listed(self.shifts, "or") or _("any shift")

    def off_terms(self, grid: Grid) -> Iterator[Term]:
        slots = grid.slots_of(self.when(grid), self.shifts)
        for person in grid.who(self.people):
            yield Charge(grid.first_cell(person) + slots, self.price)

    def off_check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        people, shifts = grid.who(self.people), grid.which(self.shifts)
        for day in self.when(grid):
            working = [person for person in people if index.shifts.get((person.id, day))]
            for shift, person in product(shifts, working):
                if person.id in index.crew[day, shift] and not self.excuses(grid, day, shift):
                    text = _("%(person)s works %(shift)s on %(day)s.")
                    text = about_shift(grid, text, person.id, day, shift)
                    yield Violation(text, 1, (person.id,), (day,), (shift,))

    def duties(self, grid: Grid) -> Iterator[tuple[int, Person]]:
        for day in sorted({slot[0] for slot in self.slots(grid)}):
            for person in grid.who(self.people):
                if grid.employed(person, range(day, day + 1)):
                    yield day, person

    def on_terms(self, grid: Grid) -> Iterator[Term]:
        for day, person in self.duties(grid):
            slots = grid.slots_of([day], self.shifts)
            yield Sum(grid.first_cell(person) + slots, self.price, low=1)

    def on_check(self, index: RosterIndex) -> Iterator[Violation]:
        shifts = tuple(index.grid.which(self.shifts))
        for day, person in self.duties(index.grid):
            if not any(shift in shifts for shift in index.shifts[person.id, day]):
                text = _("%(person)s does not work %(shift)s on %(day)s.")
                text = about_shift(index.grid, text, person.id, day, self.shifts_text)
                yield Violation(text, 1, (person.id,), (day,), shifts)

    def remainder(self, grid: Grid, violations: Sequence[Violation]) -> Iterator[Kind]:
        broken = sorted({person for violation in violations for person in violation.people})
        if others := tuple(each.id for each in grid.who(self.people) if each.id not in broken):
            yield self.but(people=others)
        for person in broken:
            own = [violation for violation in violations if person in violation.people]
            yield from OnDays.remainder(self.but(people=(person,)), grid, own)


class Absence(Presence):
    """Names whole days, shifts by the day they start on or, with two times, hours of the clock."""

    wording: ClassVar[str]
    reach = 1

    from_time: ClockTime | None = Field(None, description="With to_time: only these hours.")
    to_time: ClockTime | None = Field(None, description="Next day if not after from_time.")

    @model_validator(mode="after")
    def _both_times(self) -> Self:
        if (self.from_time is None) != (self.to_time is None):
            raise ValueError(_("Give both a start time and an end time, or neither."))
        return self

    def sentence(self) -> str:
        parts = [_("for %(shifts)s") % {"shifts": listed(self.shifts)}] if self.shifts else []
        if self.from_time is not None:
            times = {"first": f"{self.from_time:%H:%M}", "last": f"{self.to_time:%H:%M}"}
            parts.append(_("from %(first)s to %(last)s") % times)
        return self.say(_(self.wording), when=" ".join([*parts, self.days_text]))

    def _eves(self, grid: Grid) -> list[int]:
        """The days in the period that come just before a whole day off."""
        days = () if self.shifts else self.when(grid, margin=1)
        return [day - 1 for day in days if day > 0]

    def _nights(self, grid: Grid, day: int) -> list[str]:
        """The day's shifts that run into the next one's morning."""
        morning = grid.span(day + 1, DAY_OFF_BEGINS, DAY_OFF_BEGINS)[0]
        return [s.id for s in grid.shifts if grid.usual_stint(day, s.id).end > morning]

    def _mornings(self, grid: Grid) -> dict[int, int]:
        """For each day before a day off that is not off itself, when its shifts must have ended."""
        eves = set(self._eves(grid)).difference(self.when(grid))
        return {day: grid.span(day + 1, DAY_OFF_BEGINS, DAY_OFF_BEGINS)[0] for day in sorted(eves)}

    def _stretches(self, grid: Grid) -> Iterator[tuple[int, int, int]]:
        assert self.from_time is not None
        assert self.to_time is not None
        for day in self.when(grid, margin=1):
            yield day, *grid.span(day, self.from_time, self.to_time)

    def terms(self, grid: Grid) -> Iterator[Term]:
        if self.from_time is None:
            yield from self.off_terms(grid)
            ends = self._mornings(grid)
            eves = grid.slots_of(ends)
            nights = eves[[grid.slots[at].end > ends[grid.slots[at].day] for at in eves]]
            for person in grid.who(self.people) if len(nights) else ():
                yield Charge(grid.first_cell(person) + nights, self.price)
            return
        shifts = grid.which(self.shifts)
        for _day, start, end in self._stretches(grid):
            slots = [at for at in grid.slots_near(start, end) if grid.slots[at].shift in shifts]
            overlaps = np.array([grid.slots[at].overlap(start, end) / 60 for at in slots])
            for person in grid.who(self.people):
                cells = grid.first_cell(person) + np.array(slots, dtype=np.int64)
                yield Charge(cells, self.price, overlaps)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        if self.from_time is None:
            yield from self.off_check(index)
            ends = self._mornings(index.grid)
            text = _("%(person)s's %(shift)s on %(day)s runs into the day off after it.")
            for person in index.grid.who(self.people) if ends else ():
                for each in self.judged(index.grid, index.stints[person.id]):
                    if each.end > ends.get(each.day, each.end):
                        said = about_shift(index.grid, text, person.id, each.day, each.shift)
                        yield Violation(said, 1, (person.id,), (each.day,), (each.shift,))
            return
        shifts, name = index.grid.which(self.shifts), index.grid.period.day_name
        for day, start, end in self._stretches(index.grid):
            for person in index.grid.who(self.people):
                for stint in self.judged(index.grid, index.stints[person.id]):
                    if stint.shift in shifts and (minutes := stint.overlap(start, end)):
                        text = _(
                            "%(person)s's %(shift)s on %(day)s takes %(hours)s "
                            "of the time kept free on %(free)s."
                        ) % {
                            "person": person.id,
                            "shift": stint.shift,
                            "day": name(stint.day),
                            "hours": hours(minutes),
                            "free": name(day),
                        }
                        yield Violation(
                            text, minutes / 60, (person.id,), (stint.day,), (stint.shift,)
                        )

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        if self.from_time is None:
            return self._excused_days(grid, violations)
        # A breach is on the day of its shift, which need not be the day of the stretch.
        moved = [
            violation._replace(days=(day,))
            for day, start, end in self._stretches(grid)
            for violation in violations
            if grid.usual_stint(violation.days[0], violation.shifts[0]).overlap(start, end)
        ]
        return super().excused(grid, moved)

    def _excused_days(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        """A day off that is broken becomes a list of shifts, so its eve's nights are named too."""
        off, eves = self.when(grid), self._eves(grid)
        moved = [violation for violation in violations if violation.days[0] in off]
        moved += [
            violation._replace(days=(day + 1,), shifts=())
            for violation in violations
            if (day := violation.days[0]) in eves and violation.shifts[0] in self._nights(grid, day)
        ]
        rules = list(super().excused(grid, moved))
        worked = {
            (violation.people, violation.days[0], violation.shifts[0]) for violation in violations
        }
        for who, eve in sorted({(violation.people, violation.days[0] - 1) for violation in moved}):
            nights = self._nights(grid, eve) if eve in eves and eve not in off else []
            if kept := tuple(shift for shift in nights if (who, eve, shift) not in worked):
                rules.append(self.only_on(grid.period.date_of(eve)).but(people=who, shifts=kept))
        return tuple(rules)
