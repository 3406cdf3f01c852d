"""Shifts that go together: the rest after a block of nights, and whole weekends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Person
from rota.engine.grid import Grid, Ints, RosterIndex, Stint
from rota.engine.rules.kind import ForPeople, Kind, Violation, steps_down
from rota.engine.rules.rest import pair_violation
from rota.engine.rules.runs import BlockShifts
from rota.engine.terms import Combination, Term
from rota.engine.wording import hours, listed, n_hours


class RestAfterBlock(ForPeople):
    """Hours of rest after the last of a block of some shifts, such as 46 after nights."""

    reach = 7

    kind: Literal["rest_after_block"] = "rest_after_block"
    shifts: BlockShifts
    hours: float = Field(gt=0, le=168, description="Exactly this much is enough.")

    def sentence(self) -> str:
        text = _("%(who)s gets at least %(hours)s of rest after the last %(shifts)s of a block.")
        return self.say(text, hours=n_hours(self.hours), shifts=listed(self.shifts, "or"))

    def _continues(self, first: Stint, then: Stint) -> bool:
        return then.shift in self.shifts and then.day <= first.day + 1 and then.start > first.start

    def _too_soon(self, grid: Grid, first: Stint, then: Stint) -> bool:
        close = then.start > first.start and then.start - first.end < round(self.hours * 60)
        return close and self.in_force(grid, then.day)

    def _is_settled(self, grid: Grid, person: Person, last: Stint) -> bool:
        """Whether shifts that cannot change have cut this rest short already."""
        facts = grid.outside(person.id) + grid.busy[person.id]
        facts += grid.worked[person.id] if self.hard else []
        fixed = last.day < 0 or self.excuses(grid, last.day, last.shift)
        return fixed and any(self._too_soon(grid, last, each) for each in facts)

    def _after(self, grid: Grid, last: Stint) -> tuple[Ints, Ints]:
        """The slots that would go on with the block, and the others that would cut its rest."""
        near = grid.slots_of(grid.inside(range(last.day, last.day + 3 + int(self.hours) // 24)))
        more = np.array([self._continues(last, grid.slots[each]) for each in near], dtype=bool)
        soon = np.array([self._too_soon(grid, last, grid.slots[each]) for each in near], dtype=bool)
        return near[more], near[soon & ~more]

    def terms(self, grid: Grid) -> Iterator[Term]:
        alike: dict[tuple[int, int, str], list[int]] = defaultdict(list)
        for slot in grid.slots_of(range(grid.days), self.shifts).tolist():
            alike[grid.slots[slot].start, grid.slots[slot].end, grid.slots[slot].shift].append(slot)
        own = {grid.slots[slots[0]]: (np.array(slots),) for slots in alike.values()}
        after = {last: self._after(grid, last) for last in own}
        for person in grid.who(self.people):
            number = grid.person_number[person.id]
            outside = grid.outside(person.id) + grid.busy[person.id]
            past = [each for each in grid.past[person.id] if each.shift in self.shifts]
            for last in (*past, *after):
                goes_on = any(self._continues(last, each) for each in outside)
                if goes_on or self._is_settled(grid, person, last):
                    continue
                more, soon = after.get(last) or self._after(grid, last)
                if any(self._too_soon(grid, last, each) for each in outside):
                    yield Combination(number, own[last], more, self.price)
                elif len(soon):
                    yield Combination(number, (*own.get(last, ()), soon), more, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person in grid.who(self.people):
            stints = sorted(index.timeline(person.id) + grid.busy[person.id])
            for position, last in enumerate(stints):
                if last.shift not in self.shifts or last.day >= grid.days:
                    continue
                later = stints[position + 1 :]
                soon = next((each for each in later if self._too_soon(grid, last, each)), None)
                ends = not any(self._continues(last, each) for each in later)
                if soon and ends and not self._is_settled(grid, person, last):
                    rest = hours(max(0, soon.start - last.end))
                    text = _("%(person)s has %(rest)s of rest between %(first)s and %(second)s.")
                    yield pair_violation(grid, person.id, last, soon, text, rest=rest)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(hours=less) for less in steps_down(self.hours, 0.5)]


class WholeWeekends(ForPeople):
    """A shift starts on both Saturday and Sunday, or on neither."""

    reach = 1

    kind: Literal["whole_weekends"] = "whole_weekends"

    def sentence(self) -> str:
        return self.say(_("%(who)s works both days of a weekend, or neither."))

    def _saturdays(self, grid: Grid, person: Person) -> Iterator[int]:
        """Of the weekends that meet the period, if both days are known and they have started."""
        for day in grid.since_start(person, range(-1, grid.days)):
            known = grid.is_known(day) and grid.is_known(day + 1)
            if grid.period.weekday(day) == "sat" and known and self.in_force(grid, day + 1):
                yield day

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person in grid.who(self.people):
            elsewhere = {stint.day for stint in grid.outside(person.id)}
            for saturday in self._saturdays(grid, person):
                for on, off in ((saturday, saturday + 1), (saturday + 1, saturday)):
                    inside = 0 <= on < grid.days
                    if (inside or on in elsewhere) and off not in elsewhere:
                        yield Combination(
                            grid.person_number[person.id],
                            (grid.slots_of([on]),) if inside else (),
                            grid.slots_of(grid.inside(range(off, off + 1))),
                            self.price,
                        )

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person in grid.who(self.people):
            stints = index.timeline(person.id)
            for saturday in self._saturdays(grid, person):
                worked = [each for each in stints if each.day - saturday in (0, 1)]
                if len({each.day for each in worked}) != 1:
                    continue
                off = 2 * saturday + 1 - worked[0].day
                gone = all(self.excuses(grid, off, shift.id) for shift in grid.shifts)
                if gone and len(self.judged(grid, worked)) < len(worked):
                    continue
                text = _("%(person)s works on %(day)s, and not on %(other)s.") % {
                    "person": person.id,
                    "day": grid.period.day_name(worked[0].day),
                    "other": grid.period.day_name(off),
                }
                shown = tuple(grid.inside(range(saturday, saturday + 2)))
                yield Violation(text, 1, (person.id,), shown)
