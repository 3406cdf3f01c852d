"""How many people are on, against how many are needed: by shift and role, and by the clock."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import time
from typing import NamedTuple

from rota.engine.entities import Roster
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.problem import Problem
from rota.engine.rules.clock import cut
from rota.engine.rules.cover import Coverage
from rota.engine.stints import minute_of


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
    """From the first time that a rule names on any of the group's days, to the last."""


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
        first, last = _hours_named(grid, demands[group])
        for day, wanted in sorted(demands[group].items()):
            wanted.append(Step(_moment(grid, day, first), _moment(grid, day, last), 0, 0))
            near = [each for each in stints if abs(each.day - day) <= 1]
            yield Curve(group, day, _steps(wanted, near))


def clock_minute(grid: Grid, day: int, moment: int) -> int:
    """Minutes on the wall clock since the midnight that began the day."""
    local = grid.local(moment)
    return ((grid.period.day_of(local.date()) - day) * 24 + local.hour) * 60 + local.minute


def _moment(grid: Grid, day: int, minute: int) -> int:
    days, minute = divmod(minute, 24 * 60)
    return minute_of(grid.period.moment(day + days, time(*divmod(minute, 60))))


def _hours_named(grid: Grid, by_day: dict[int, list[Step]]) -> tuple[int, int]:
    steps = ((day, step) for day, wanted in by_day.items() for step in wanted)
    minutes = [clock_minute(grid, day, at) for day, step in steps for at in (step.start, step.end)]
    return min(minutes) // 60 * 60, max(minutes)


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
