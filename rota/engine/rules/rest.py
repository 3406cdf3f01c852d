"""The time between shifts, and the rest that a long shift leaves no room for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import Field

from handrail.i18n import gettext as _
from rota.engine.entities import Name
from rota.engine.grid import Flags, Grid, Ints, RosterIndex, Stint
from rota.engine.rules.busy import rest_beside_busy_check, rest_beside_busy_terms
from rota.engine.rules.kind import ForPeople, Kind, Violation, steps_down
from rota.engine.rules.split_shifts import WorkingDay
from rota.engine.terms import Apart, Charge, Sum, Term, Touched
from rota.engine.wording import hours, listed, n_hours


def close_pairs(grid: Grid, minutes: int, after: Sequence[str] = ()) -> Ints:
    """Pairs of slots of which the later starts under so many minutes after the earlier ends."""
    order = np.array(sorted(range(len(grid.slots)), key=grid.slots.__getitem__), dtype=np.int64)
    slots = [grid.slots[slot] for slot in order]
    stops = np.searchsorted([s.start for s in slots], [s.end + minutes for s in slots])
    chosen = np.array([not after or slot.shift in after for slot in slots], dtype=bool)
    counts = np.maximum(0, stops - np.arange(len(slots)) - 1) * chosen
    first = np.repeat(np.arange(len(slots)), counts)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.sort(np.column_stack([order[first], order[second]]), axis=1)


def exclusive_pairs(grid: Grid) -> Ints:
    """Pairs of slots that nobody can both work: they overlap, or are the same shift on one day."""
    overlaps = close_pairs(grid, 0)
    if grid.width == len(grid.shifts):
        return overlaps
    same = [
        pair for shift in grid.shifts for pair in combinations(grid.slots_of([0], [shift.id]), 2)
    ]
    daily = np.array(same) + grid.width * np.arange(grid.days)[:, None, None]
    return np.unique(np.concatenate([overlaps, daily.reshape(-1, 2)]), axis=0)


def too_close(grid: Grid, stints: Sequence[Stint], minutes: int) -> Iterator[tuple[Stint, Stint]]:
    """Only pairs with a shift in the period."""
    for position, first in enumerate(stints):
        for later in range(position + 1, len(stints)):
            if stints[later].start - first.end >= minutes:
                break
            if 0 <= first.day < grid.days or 0 <= stints[later].day < grid.days:
                yield first, stints[later]


def pair_violation(
    grid: Grid, person: str, first: Stint, second: Stint, text: str, **values: str
) -> Violation:
    """`text` has places for `person`, `first`, `second` and the values."""
    for place, each in (("first", first), ("second", second)):
        day, shift = grid.period.day_name(each.day), each.shift or _("being busy elsewhere")
        values[place] = _("%(shift)s on %(day)s") % {"shift": shift, "day": day}
    shown = [each for each in (first, second) if each.shift and 0 <= each.day < grid.days]
    days, shifts = tuple(each.day for each in shown), tuple(each.shift for each in shown)
    return Violation(text % {"person": person, **values}, 1, (person,), days, shifts)


def slots_in_force(rule: Kind, grid: Grid) -> Flags:
    days = rule.within(grid, range(grid.days))
    return np.array([slot.day in days for slot in grid.slots], dtype=bool)


class MaxShiftLength(ForPeople):
    """The longest shift, breaks included. With min_rest, 13 leaves 11 hours' rest in each 24."""

    kind: Literal["max_shift_length"] = "max_shift_length"
    hours: float = Field(gt=0, le=24, description="Exactly this long is allowed.")

    def sentence(self) -> str:
        text = _("%(who)s works no shift longer than %(hours)s, which leaves %(rest)s in 24.")
        return self.say(text, hours=n_hours(self.hours), rest=n_hours(24 - self.hours))

    def terms(self, grid: Grid) -> Iterator[Term]:
        lengths = np.array([slot.end - slot.start for slot in grid.slots])
        long = np.flatnonzero((lengths > round(self.hours * 60)) & slots_in_force(self, grid))
        for person in grid.who(self.people):
            yield Charge(grid.first_cell(person) + long, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        for person in index.grid.who(self.people):
            for stint in self.judged(index.grid, index.stints[person.id]):
                length = stint.end - stint.start
                if length > round(self.hours * 60) and self.in_force(index.grid, stint.day):
                    text = _(
                        "%(person)s's %(shift)s on %(day)s lasts %(hours)s; the most is %(limit)s."
                    )
                    text %= {
                        "person": person.id,
                        "shift": stint.shift,
                        "day": index.grid.period.day_name(stint.day),
                        "hours": hours(length),
                        "limit": n_hours(self.hours),
                    }
                    yield Violation(text, 1, (person.id,), (stint.day,), (stint.shift,))

    def looser(self, grid: Grid) -> Sequence[Kind]:
        lengths = sorted({(slot.end - slot.start) / 60 for slot in grid.slots})
        return [self.but(hours=more) for more in lengths if self.hours < more <= 24]


class MinRest(ForPeople):
    """Hours of rest from the end of a shift to the start of any later one."""

    reach = 7

    kind: Literal["min_rest"] = "min_rest"
    hours: float = Field(gt=0, le=168, description="Exactly this much is enough.")
    after: tuple[Name, ...] = Field((), description="Only after these shifts.")
    split_shifts: bool = Field(
        False, description="Allow several shifts in a day, if they leave the rest in its 24 hours."
    )

    def sentence(self) -> str:
        if self.split_shifts and self.hours < 24:
            text = _(
                "%(rule)s This rule does not forbid a split shift that spans at most %(hours)s."
            )
            rule = self.but(split_shifts=False).sentence()
            return text % {"rule": rule, "hours": n_hours(24 - self.hours)}
        if self.after:
            text = _("%(who)s gets at least %(hours)s of rest after %(shifts)s.")
        else:
            text = _("%(who)s gets at least %(hours)s of rest between shifts.")
        return self.say(text, hours=n_hours(self.hours), shifts=listed(self.after, "or"))

    def terms(self, grid: Grid) -> Iterator[Term]:
        minutes = round(self.hours * 60)
        pairs, dated = close_pairs(grid, minutes, self.after), slots_in_force(self, grid)
        pairs = pairs[dated[pairs[:, 1]]]
        chains: list[Ints] = []
        if self.split_shifts:
            pairs, chains = WorkingDay(minutes).sort_out(grid.slots, pairs)
        starts = np.array([slot.start for slot in grid.slots])
        ends = np.array([slot.end for slot in grid.slots])
        ruled = grid.slots_of(range(grid.days), self.after)
        for person in grid.who(self.people):
            yield Apart(grid.person_number[person.id], pairs, self.price)
            yield from rest_beside_busy_terms(self, grid, person, minutes, self.after)
            yield from (Sum(grid.first_cell(person) + each, self.price, high=2) for each in chains)
            for past in grid.past[person.id]:
                early = np.flatnonzero((starts < past.end + minutes) & dated)
                if len(early) and (not self.after or past.shift in self.after):
                    yield Charge(grid.first_cell(person) + early, self.price)
            for later in grid.later[person.id]:
                late = ruled[ends[ruled] + minutes > later.start]
                if len(late) and self.in_force(grid, later.day):
                    yield Charge(grid.first_cell(person) + late, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid, minutes = index.grid, round(self.hours * 60)
        for person in grid.who(self.people):
            yield from rest_beside_busy_check(self, index, person.id, minutes, self.after)
            splits = []
            for first, second in too_close(grid, index.timeline(person.id), minutes):
                after = not self.after or first.shift in self.after
                if not (after and self.in_force(grid, second.day)):
                    continue
                if self.split_shifts and WorkingDay(minutes).joins(first, second):
                    splits.append((first, second))
                elif self.judged(grid, (first, second)):
                    rest = hours(max(0, second.start - first.end))
                    text = _("%(person)s has %(rest)s of rest between %(first)s and %(second)s.")
                    yield pair_violation(grid, person.id, first, second, text, rest=rest)
            for first, middle, last in WorkingDay(minutes).too_long(splits):
                if self.judged(grid, (first, middle, last)):
                    text = _("%(person)s has no full rest from %(first)s to %(second)s.")
                    yield pair_violation(grid, person.id, first, last, text)

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(hours=less) for less in steps_down(self.hours, 0.25)]


class BannedSuccession(ForPeople):
    """After one of some shifts, none of some others on the next day."""

    reach = 1

    kind: Literal["banned_succession"] = "banned_succession"
    after: tuple[Name, ...] = Field(min_length=1, description="The first day's shift ids.")
    then: tuple[Name, ...] = Field(min_length=1, description="Shift ids banned the day after.")

    def sentence(self) -> str:
        first, second = listed(self.after, "or"), listed(self.then, "or")
        text = _("%(who)s stays off %(second)s on the day after %(first)s.")
        return self.say(text, first=first, second=second)

    def terms(self, grid: Grid) -> Iterator[Term]:
        width, then = grid.width, grid.slots_of([0], self.then)
        first = grid.slots_of(
            (day - 1 for day in self.within(grid, range(1, grid.days))), self.after
        )
        second = (first // width + 1)[:, None] * width + then
        pairs = np.column_stack([np.repeat(first, len(then)), second.ravel()])
        for person in grid.who(self.people):
            yield Apart(grid.person_number[person.id], pairs, self.price)
            for past in grid.past[person.id]:
                if past.day == -1 and past.shift in self.after and self.in_force(grid, 0):
                    yield Charge(grid.first_cell(person) + then, self.price)
            for later in grid.later[person.id] if self.in_force(grid, grid.days) else ():
                if later.day == grid.days and later.shift in self.then:
                    last = grid.slots_of([grid.days - 1], self.after)
                    yield Charge(grid.first_cell(person) + last, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person in grid.who(self.people):
            following: dict[int, list[Stint]] = defaultdict(list)
            for stint in (stints := index.timeline(person.id)):
                if stint.shift in self.then and self.in_force(grid, stint.day):
                    following[stint.day - 1].append(stint)
            for first in stints:
                if first.shift in self.after and -1 <= first.day < grid.days:
                    for second in following.get(first.day, ()):
                        if self.judged(grid, (first, second)):
                            text = _("%(person)s works %(first)s, then %(second)s.")
                            yield pair_violation(grid, person.id, first, second, text)


class WeeklyRest(ForPeople):
    """One unbroken rest of so many hours inside each calendar week, or each two weeks."""

    kind: Literal["weekly_rest"] = "weekly_rest"
    hours: float = Field(gt=0, le=168, description="Length of the rest.")
    weeks: int = Field(1, ge=1, le=4, description="Once in any so many weeks running.")

    def sentence(self) -> str:
        per = _("each week") if self.weeks == 1 else _("every %(n)s weeks") % {"n": self.weeks}
        text = _("%(who)s gets an unbroken rest of %(hours)s %(per)s.")
        return self.say(text, hours=n_hours(self.hours), per=per)

    def windows(self, grid: Grid) -> Iterator[range]:
        """A day that is not published yet may still be the rest: its own period checks that."""
        # One week more, for the night shift that runs out of the period.
        for week in grid.weeks(ahead=self.weeks):
            if self.touches(grid, week):
                yield range(week.stop - 7 * self.weeks, week.stop)

    def terms(self, grid: Grid) -> Iterator[Term]:
        length = round(self.hours * 60)
        for days in self.windows(grid):
            start, end = grid.midnight(days.start), grid.midnight(days.stop)
            # A rest can be moved earlier until it begins with the window or at a shift's end.
            ends = {start, *(grid.slots[slot].end for slot in grid.slots_near(start, end))}
            for person in grid.who(self.people):
                taken = grid.outside(person.id) + grid.busy[person.id]
                fixed = [stint for stint in taken if stint.overlap(start, end)]
                rests = {
                    frozenset(grid.slots_near(at, at + length))
                    for at in ends | {stint.end for stint in fixed}
                    if at + length <= end and not any(s.overlap(at, at + length) for s in fixed)
                }
                least = sorted(sorted(rest) for rest in rests if not any(r < rest for r in rests))
                if least and least != [[]]:
                    groups = tuple(np.array(rest, dtype=np.int64) for rest in least)
                    number = grid.person_number[person.id]
                    yield Touched(number, groups, len(groups) - 1, self.price)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid, length = index.grid, round(self.hours * 60)
        for days in self.windows(grid):
            start, end = grid.midnight(days.start), grid.midnight(days.stop)
            for person in grid.who(self.people):
                taken = grid.outside(person.id) + grid.busy[person.id]
                longest = _longest_rest(taken + index.stints[person.id], start, end)
                # If the shifts that cannot change leave no such rest, the others are not at fault.
                worked = grid.worked[person.id] if self.hard else []
                if longest < length <= _longest_rest(taken + worked, start, end):
                    text = _(
                        "%(person)s's longest rest in the %(n)s days from %(day)s is %(hours)s."
                    )
                    text %= {
                        "person": person.id,
                        "n": len(days),
                        "day": grid.period.day_name(days.start),
                        "hours": hours(longest),
                    }
                    yield Violation(
                        text, 1, (person.id,), tuple(grid.inside(days)) or (grid.days - 1,)
                    )

    def looser(self, grid: Grid) -> Sequence[Kind]:
        return [self.but(hours=less) for less in steps_down(self.hours, 0.5)]


def _longest_rest(stints: Sequence[Stint], start: int, end: int) -> int:
    longest, free_from = 0, start
    for stint in sorted(each for each in stints if each.start < end and each.end > start):
        if stint.overlap(start, end):
            longest = max(longest, stint.start - free_from)
            free_from = max(free_from, stint.end)
    return max(longest, end - free_from)
