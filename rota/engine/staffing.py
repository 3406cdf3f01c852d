"""How many people are on, against how many are needed: by shift and role, and by the clock."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rota.engine.entities import Roster
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.problem import Problem
from rota.engine.rules.clock import cut
from rota.engine.rules.cover import Coverage


class Crew(NamedTuple):
    day: int
    shift: str
    role: str
    on: int
    needed: int


class Group(NamedTuple):
    """Whom a cover rule counts."""

    role: str | None
    skill: str | None
    shifts: tuple[str, ...]


class Step(NamedTuple):
    start: int
    end: int
    on: int
    needed: int


class Curve(NamedTuple):
    group: Group
    day: int
    steps: tuple[Step, ...]
    """From the first moment that a rule names to the last."""


def _cover_rules(problem: Problem) -> list[Coverage]:
    return [rule for rule in problem.rules.values() if isinstance(rule, Coverage)]


def crews(problem: Problem, roster: Roster, grid: Grid) -> list[Crew]:
    """Each shift and role that has anyone on it, or needs anyone, in the order of the day."""
    stints = {(e.person, grid.stint(e)) for e in roster if grid.holds(e)}
    on = Counter((each.day, each.shift, each.role) for _who, each in stints if each.role)
    needed: Counter[tuple[int, str, str]] = Counter()
    for rule in _cover_rules(problem):
        if rule.role and not rule.skill and not rule.by_clock:
            needed |= Counter({(*slot, rule.role): rule.min for slot in rule.slots(grid)})
    keys = sorted({*on, *needed}, key=lambda key: (key[0], grid.shift_number[key[1]], key[2]))
    return [Crew(*key, on[key], needed[key]) for key in keys]


def curves(problem: Problem, roster: Roster, grid: Grid) -> Iterator[Curve]:
    """One for each day and group that has cover by the clock."""
    demands: dict[Group, dict[int, list[Step]]] = defaultdict(lambda: defaultdict(list))
    for rule in _cover_rules(problem):
        for day, start, end in rule.stretches(grid):
            if 0 <= day < grid.days and start < end:
                group = Group(rule.role, rule.skill, rule.shifts)
                demands[group][day].append(Step(start, end, 0, rule.min))
    if not demands:
        return
    index = RosterIndex(grid, filter(grid.holds, roster))
    for group in sorted(demands, key=str):
        stints = list(_counted(index, group))
        for day, wanted in sorted(demands[group].items()):
            near = [each for each in stints if abs(each.day - day) <= 1]
            yield Curve(group, day, _steps(wanted, near))


def _counted(index: RosterIndex, group: Group) -> Iterator[Stint]:
    for person in index.grid.people:
        if group.skill in (None, *person.skills):
            for stint in index.timeline(person.id):
                if group.role in (None, stint.role) and stint.shift in (
                    group.shifts or [stint.shift]
                ):
                    yield stint


def _steps(wanted: list[Step], stints: list[Stint]) -> tuple[Step, ...]:
    steps: list[Step] = []
    first, last = min(each.start for each in wanted), max(each.end for each in wanted)
    for start, end in cut(first, last, [*wanted, *stints]):
        on = sum(each.start <= start < each.end for each in stints)
        needed = max((each.needed for each in wanted if each.start <= start < each.end), default=0)
        if steps and (steps[-1].on, steps[-1].needed) == (on, needed):
            start = steps.pop().start
        steps.append(Step(start, end, on, needed))
    return tuple(steps)
