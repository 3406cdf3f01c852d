"""Days on which hard cover asks for more people than can work. Each proves that there is no roster.

Finding none proves nothing: only absences, roles and one shift at a time are counted.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from handrail.i18n import gettext as _
from rota.engine.gaps import hard_minimums
from rota.engine.grid import Flags, Grid, Ints
from rota.engine.problem import Problem
from rota.engine.rules.absence import Absence
from rota.engine.rules.amounts import OneShiftPerDay
from rota.engine.terms import Charge, Sum
from rota.engine.wording import listed, n_people


class Shortage(NamedTuple):
    day: int
    shifts: tuple[str, ...]
    jobs: tuple[str, ...]
    needed: int
    able: int

    def sentence(self, grid: Grid) -> str:
        text = _("On %(day)s, cover for %(what)s needs %(needed)s, and %(able)s can work.")
        jobs = f" ({listed(self.jobs)})" if self.jobs else ""
        return text % {
            "day": grid.period.day_name(self.day),
            "what": listed(self.shifts) + jobs,
            "needed": n_people(self.needed),
            "able": self.able,
        }


class _Need(NamedTuple):
    job: str
    people: int
    cells: Ints


def shortages(problem: Problem, grid: Grid) -> Iterator[Shortage]:
    """At most one for each day, in order."""
    if not (by_day := _needs(problem, grid)):
        return
    free, width = _free_cells(problem, grid), len(grid.slots)
    limits = [r for r in problem.rules.values() if isinstance(r, OneShiftPerDay) and r.hard]
    for day, needs in sorted(by_day.items()):
        single = {p.id for r in limits if r.in_force(grid, day) for p in grid.who(r.people)}
        needs = _distinct(needs)
        slots = [[grid.slots[at] for at in np.unique(need.cells % width)] for need in needs]
        every = [slot for each in slots for slot in each]
        overlap = max(each.start for each in every) < min(each.end for each in every)
        once = [overlap or person.id in single for person in grid.people]
        able = [_turns(grid, need.cells[free[need.cells]], once) for need in needs]
        if stuck := _unmet([need.people for need in needs], able):
            yield Shortage(
                day,
                tuple(dict.fromkeys(slot.shift for at in stuck for slot in slots[at])),
                tuple(dict.fromkeys(needs[at].job for at in stuck if needs[at].job)),
                sum(needs[at].people for at in stuck),
                len({person for at in stuck for person, _shift in able[at]}),
            )


def _needs(problem: Problem, grid: Grid) -> dict[int, list[_Need]]:
    found = defaultdict(list)
    for rule in hard_minimums(problem).values():
        for term in rule.terms(grid):
            if isinstance(term, Sum) and term.low > 0 and len(term.cells):
                days = term.cells % len(grid.slots) // grid.width
                if days.min() == days.max():
                    need = _Need(rule.role or rule.skill or "", int(term.low), term.cells)
                    found[int(days[0])].append(need)
    return found


def _free_cells(problem: Problem, grid: Grid) -> Flags:
    days, free = np.repeat(np.arange(grid.days), grid.width), np.zeros(grid.size, dtype=bool)
    for person in grid.people:
        employed, first = grid.employed(person, range(grid.days)), grid.first_cell(person)
        free[first : first + len(days)] = grid.open_to(person) & np.isin(days, employed)
    absences = (r for r in problem.rules.values() if isinstance(r, Absence) and r.hard)
    for term in (term for rule in absences for term in rule.terms(grid)):
        if isinstance(term, Charge):
            free[term.cells if term.factors is None else term.cells[term.factors > 0]] = False
    return free


def _distinct(needs: list[_Need]) -> list[_Need]:
    """Needs of which no one shift meets two, so that they add up. The narrowest come first."""
    kept, taken = [], set[int]()
    for need in sorted(needs, key=lambda each: len(each.cells) / each.people):
        if taken.isdisjoint(cells := need.cells.tolist()):
            kept.append(need)
            taken.update(cells)
    return sorted(kept, key=lambda each: each.cells.min())


def _turns(grid: Grid, cells: Ints, once: list[bool]) -> set[tuple[int, str]]:
    """What can be used only once: a person's day, or else their place on one shift."""
    places = (divmod(cell, len(grid.slots)) for cell in cells.tolist())
    return {(who, "" if once[who] else grid.slots[slot].shift) for who, slot in places}


def _unmet(counts: list[int], able: list[set[tuple[int, str]]]) -> list[int]:
    """Needs that together ask for more turns than they can get, by bipartite matching."""
    given: dict[tuple[int, str], int] = {}

    def fill(need: int, seen: set[int]) -> bool:
        seen.add(need)
        spare = (turn for turn in able[need] if turn not in given)
        freed = (turn for turn in able[need] if given[turn] not in seen and fill(given[turn], seen))
        if (turn := next(spare, None) or next(freed, None)) is not None:
            given[turn] = need
        return turn is not None

    for need, count in enumerate(counts):
        for _person in range(count):
            if not fill(need, seen := set[int]()):
                return sorted(seen)
    return []
