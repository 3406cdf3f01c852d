"""Gaps in cover: listing them for an agency, and letting a roster keep them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rota.engine.entities import Roster
from rota.engine.grid import Grid, RosterIndex
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.cover import Coverage
from rota.engine.rules.kind import Violation

GAP_WEIGHT = 1000
"""Cover that is hard, or weighs this much, is needed. Lighter cover is only wished for."""


class Gap(NamedTuple):
    """So many more people are needed between two moments. Cover by the clock has no shift."""

    start: int
    end: int
    shift: str
    role: str
    skill: str
    people: int


def hard_minimums(problem: Problem) -> dict[int, Coverage]:
    rules = problem.rules.items()
    return {n: rule for n, rule in rules if isinstance(rule, Coverage) and rule.hard and rule.min}


def shortfalls(rule: Coverage, index: RosterIndex) -> list[Violation]:
    """Where its minimum is not met, in shifts that have not begun."""
    return list(rule.but(max=None, weight=None, over_weight=None).check(index))


def gaps(problem: Problem, roster: Roster) -> list[Gap]:
    """In order of time. Where several rules miss the same people, those are counted once."""
    grid = problem.grid()
    index = RosterIndex(grid, filter(grid.holds, roster))
    missing: dict[tuple[int, int, str], dict[tuple[str, str], int]] = defaultdict(dict)
    for rule in problem.rules.values():
        if isinstance(rule, Coverage) and rule.min and rule.price >= GAP_WEIGHT:
            for violation in shortfalls(rule, index):
                gap = _gap(grid, rule, violation)
                wanted, sort = missing[gap.start, gap.end, gap.shift], (gap.role, gap.skill)
                wanted[sort] = max(wanted.get(sort, 0), gap.people)
    for wanted in missing.values():
        anyone = wanted.pop(("", ""), 0)
        wanted["", ""] = anyone - sum(wanted.values())
    return sorted(
        Gap(*when, *sort, people)
        for when, wanted in missing.items()
        for sort, people in wanted.items()
        if people > 0
    )


def _gap(grid: Grid, rule: Coverage, violation: Violation) -> Gap:
    sort = rule.role or "", rule.skill or ""
    if violation.span is None:
        stint = grid.usual_stint(violation.days[0], violation.shifts[0])
        return Gap(stint.start, stint.end, stint.shift, *sort, round(violation.amount))
    start, end = violation.span
    return Gap(start, end, "", *sort, round(violation.amount * 60 / (end - start)))


def accepting(problem: Problem, roster: Roster) -> dict[int, tuple[Kind, ...]]:
    """For each hard cover rule that the roster falls short of, the rules to put in its place.

    They allow the gaps on those dates only. There the need stays as a heavy soft rule, so that it
    is still listed, and a later solve fills it if it can.
    """
    grid = problem.grid()
    index = RosterIndex(grid, filter(grid.holds, roster))
    return {
        number: tuple(_allowing(grid, rule, found))
        for number, rule in hard_minimums(problem).items()
        if (found := shortfalls(rule, index))
    }


def _allowing(grid: Grid, rule: Coverage, violations: list[Violation]) -> Iterator[Kind]:
    short: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for violation in violations:
        gap, day = _gap(grid, rule, violation), violation.days[0]
        day = next((at for at, start, end in rule.stretches(grid) if start <= gap.start < end), day)
        short[day][gap.shift] = max(short[day][gap.shift], gap.people)
    dates = [grid.period.date_of(day) for day in sorted(short)]
    if not rule.days or set(rule.days) - {each.isoformat() for each in dates}:
        yield rule.but(skip=(*rule.skip, *dates))
    for when in dates:
        yield from _on_one_day(grid, rule.only_on(when), short[grid.period.day_of(when)])
    days = tuple(each.isoformat() for each in dates)
    yield rule.only_on(dates[0]).but(days=days, max=None, weight=GAP_WEIGHT)


def _on_one_day(grid: Grid, rule: Coverage, short: dict[str, int]) -> Iterator[Kind]:
    if not rule.by_clock and (full := [s for s in grid.which(rule.shifts) if s not in short]):
        yield rule.but(shifts=tuple(full))
    for shift, people in short.items():
        if people < rule.min or rule.max is not None:
            yield rule.but(shifts=(shift,) if shift else rule.shifts, min=rule.min - people)
