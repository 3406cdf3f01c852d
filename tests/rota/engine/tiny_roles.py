"""Tiny problems in which people have roles, and some shifts have edited times."""

from datetime import time
from itertools import product

from rota.engine.check import check
from rota.engine.entities import Assignment, Role, Times
from rota.engine.rules import KINDS
from tests.rota.engine import tiny

SHAPES = ((2, 2, 1), (2, 1, 2), (1, 2, 2), (1, 4, 1), (3, 1, 1), (2, 3, 1), (1, 1, 3))
SKILLS = (("cook", "server"), ("cook", "server", "key"), ("cook",), ("server", "key"), ("key",))
EDITS = (Times(start=time(9), end=time(12)), Times(start=time(20), end=time(7), break_minutes=45))


def setting(random, shapes=SHAPES):
    problem = tiny.setting(random, random.choice(shapes))
    people = [each.model_copy(update={"skills": random.choice(SKILLS)}) for each in problem.people]
    roles = Role(id="cook"), Role(id="server", covered_by=random.choice(((), (), ("cook",))))
    return problem.model_copy(update={"people": tuple(people), "roles": roles})


def cover(random, problem, **fields):
    rule = tiny.rule(random, problem, "coverage")
    return rule.but(role=random.choice(("cook", "server")), **fields)


def problem_with(random, kind):
    """Rule 1 is of this kind."""
    several = kind in ("pair", "anti_pair", "fairness")
    problem = setting(random, [shape for shape in SHAPES if shape[0] > several])
    rule = tiny.rule(random, problem, kind)
    if isinstance(rule, KINDS["pinned"] | KINDS["coverage"]):
        rule = rule.but(role=random.choice(("cook", "server")))
    return problem.with_rules(rule, cover(random, problem), *tiny.wishes(random, problem))


def ways(problem, cell):
    """The person on that shift in each role that they can fill."""
    skills = set(next(each for each in problem.people if each.id == cell.person).skills)
    roles = [role.id for role in problem.all_roles if skills & {role.id, *role.covered_by}]
    return [Assignment(**dict(cell) | {"role": role}) for role in roles or [None]]


def published(random, problem):
    return tuple(
        random.choice(ways(problem, cell)).model_copy(
            update={"times": random.choice((None, None, *EDITS))}
        )
        for cell in tiny.cells(problem)
        if random.random() < 0.5
    )


def every_roster(problem):
    """With the checker's verdict. Edited times may be kept by whoever holds them."""
    grid, past = problem.grid(), problem.baseline
    held, choices = past.roster if past else (), []
    for cell in tiny.cells(problem):
        own = [each for each in held if each.place == cell.place]
        if past and past.fixes(cell.day, cell.shift):
            choices.append(own or [None])
        else:
            choices.append(dict.fromkeys([None, *ways(problem, cell), *own]))
    for chosen in product(*choices):
        roster = tuple(filter(None, chosen))
        yield roster, check(problem, roster, grid)


def least_cost(problem):
    return min((v.objective for _, v in every_roster(problem) if v.valid), default=None)
