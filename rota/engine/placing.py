"""Choosing the role in which to put someone on a shift, where nobody has said which."""

from collections.abc import Iterable

from rota.engine.entities import Assignment
from rota.engine.grid import Grid, RosterIndex
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.cover import Coverage


def in_best_role(
    problem: Problem, roster: Iterable[Assignment], wanted: Assignment, grid: Grid | None = None
) -> Assignment:
    """Of the person's roles, the one that leaves cover least short, or least over."""
    grid = grid or problem.grid()
    if wanted.role or not grid.holds(wanted) or not (roles := grid.roles_of[wanted.person]):
        return wanted
    ways = [wanted.model_copy(update={"role": role}) for role in roles]
    if len(ways) == 1:
        return ways[0]
    rules = [each for each in problem.rules.values() if isinstance(each, Coverage) and each.role]
    near = [each for each in roster if abs(each.day - wanted.day) <= 1 and grid.holds(each)]

    def missed(way: Assignment) -> tuple[float, float]:
        index = RosterIndex(grid, (*near, way))
        found = [(rule, each) for rule in rules for each in rule.check(index)]
        hard = sum(each.amount for rule, each in found if rule.hard)
        soft = sum(each.amount * (each.weight or rule.weight or 0) for rule, each in found)
        return round(hard, 6), round(soft, 6)

    return min(ways, key=missed)


def to_lessen(
    rule: Kind, grid: Grid, roster: Iterable[Assignment], wanted: Assignment
) -> Assignment | None:
    """The person on that shift, in a role in which they lessen the rule's breaches, if any does."""
    near = [each for each in roster if abs(each.day - wanted.day) <= 1 and grid.holds(each)]
    if not grid.holds(wanted) or any(each.place == wanted.place for each in near):
        return None

    def missed(*added: Assignment) -> float:
        return round(sum(each.amount for each in rule.check(RosterIndex(grid, (*near, *added)))), 6)

    now, roles = missed(), grid.roles_of[wanted.person] or (None,)
    ways = (wanted.model_copy(update={"role": role}) for role in roles)
    return next((way for way in ways if missed(way) < now), None)
