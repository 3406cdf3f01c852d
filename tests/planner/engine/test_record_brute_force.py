"""Grades, retakes, sizes, years, standing and residency agree with trying every schedule.

The rules are written out again here, on the catalogue as written and not as it is resolved.
"""

import random
from collections import Counter
from itertools import product

import pytest

from planner.engine import search as search_module
from planner.engine.answers import Status
from planner.engine.catalogue import Catalogue, Course, Degree, Group, Track, Years, sized
from planner.engine.plan import Goal, Plan
from planner.engine.resolve import resolve
from planner.engine.route import best_route
from planner.engine.rules import AllOf, AnyOf, Prerequisite, Year
from planner.engine.search import Search

PASSED, FREE = ["P", "Q"], ["A", "B", "C"]
RANK = {"A": 4, "B": 3, "C": 2, "D": 1}
TERMS = [2, 3, 4]
SEASONS = {2: ("Spring", 1), 3: ("Fall", 1), 4: ("Spring", 2)}
"""Each open term's name, and the years since term 1."""
SEEDS = 120


def random_rule(rng, depth=0):
    if not depth and rng.random() < 0.3:
        return rng.choice([AllOf, AnyOf])((random_rule(rng, 1), random_rule(rng, 1)))
    graded = Prerequisite(rng.choice(PASSED), rng.choice("BC"))
    return rng.choice([graded, graded, graded, Prerequisite(rng.choice(FREE), "C"), Year(2)])


def random_question(rng):
    years = [Years(parity="odd"), Years(parity="even"), Years(last=2028), Years("Fall", first=2029)]
    variable = rng.choice(FREE)
    courses = {
        code: Course(
            code,
            code,
            rng.choice([1, 2]),
            rng.choice([("Fall",), ("Spring",), ("Fall", "Spring"), ("Fall", "Spring")]),
            random_rule(rng) if code in FREE and rng.random() < 0.7 else None,
            max_credits=3 if code == variable else None,
            years=(rng.choice(years),) * (rng.random() < 0.3),
        )
        for code in PASSED + FREE
    }
    group = Group("Group", rng.randint(1, 4), tuple((c,) for c in rng.sample(FREE, 2)))
    catalogue = Catalogue(
        *("Tiny", courses, {"T": Track("T", "T", (group,))}, ("Fall", "Spring"), 3, 4),
        degrees={"D": Degree("D", "D", rng.randint(0, 7))},
        residency=rng.randint(0, 6),
        standing_credits=(rng.randint(2, 6),),
    )
    grades = {code: (rng.choice("ABCDD"),) for code in PASSED}
    caps = {rng.choice(TERMS): rng.randint(0, 3)}
    plan = Plan({"P": 1, "Q": 0}, 4, 3, 2, caps, grades=grades, start_year=rng.choice([2027, 2028]))
    return catalogue, plan


def runs(course, plan, term):
    season, year = SEASONS[term][0], plan.start_year + SEASONS[term][1]
    return season in course.terms and all(
        limit.parity != ("even" if year % 2 else "odd")
        and (limit.first or 0) <= year <= (limit.last or 9999)
        for limit in course.years
        if limit.term in ("", season)
    )


def holds(catalogue, plan, rule, term, world, hopeful=True):
    if isinstance(rule, Year):
        new = sum(n for code, (t, n) in world.items() if t < term and code in FREE)
        return new + sum(map(catalogue.credits, PASSED)) >= catalogue.standing_credits[0]
    if not isinstance(rule, Prerequisite):
        parts = rule.parts if rule else ()
        met = sum(holds(catalogue, plan, part, term, world, hopeful) for part in parts)
        return rule is None or met >= rule.count
    good = rule.code in PASSED and RANK[plan.grades[rule.code][0]] >= RANK[rule.min_mark]
    return good or (hopeful and rule.code in world and world[rule.code][0] < term)


def worlds(catalogue, plan):
    """Each legal {code: (term, credits)}. A passed course in it is a retake."""

    def options(course):
        sizes = range(course.credits, (course.max_credits or course.credits) + 1)
        return [None, *product((t for t in TERMS if runs(course, plan, t)), sizes)]

    for choice in product(*map(options, catalogue.courses.values())):
        world = {code: each for code, each in zip(catalogue.courses, choice, strict=True) if each}
        if all(
            sum(n for t, n in world.values() if t == term) <= plan.caps.get(term, 3)
            and holds(catalogue, plan, catalogue.courses[code].requires, term, world)
            for code, (term, _credits) in world.items()
        ):
            yield world


def graduates(catalogue, world):
    (group,) = catalogue.tracks["T"].groups
    here = catalogue.credits("P") + sum(n for code, (_t, n) in world.items() if code in FREE)
    return (
        sum(world[code][1] for (code,) in group.slots if code in world) >= group.credits
        and here >= catalogue.residency
        and here + catalogue.credits("Q") >= catalogue.degrees["D"].credits
    )


def awaits_a_grade(catalogue, plan, world):
    """Whether some course of it relies on a grade that is still to come."""
    rules = ((catalogue.courses[code].requires, term) for code, (term, _n) in world.items())
    return not all(holds(catalogue, plan, r, term, world, hopeful=False) for r, term in rules)


@pytest.mark.parametrize("greedy", [True, False], ids=["as shipped", "solver alone"])
def test_verdicts_and_cheapest_routes_equal_brute_force(greedy, monkeypatch):
    if not greedy:
        monkeypatch.setattr(search_module, "guess", lambda *question: None)
    seen = Counter()
    for seed in range(SEEDS):
        catalogue, plan = random_question(random.Random(seed))
        search = Search(resolve(catalogue, "D"), seconds=600)
        goal = Goal((search.catalogue.tracks["T"],))
        good = [world for world in worlds(catalogue, plan) if graduates(catalogue, world)]
        assert search.reach(plan, goal).status is (Status.OPEN if good else Status.CLOSED), seed
        seen[bool(good)] += 1
        if good and greedy:
            route = best_route(search, plan, goal, "fewest_credits")
            taken = {c[0]: (t, search.catalogue.load(c)) for c, t in route.courses.items()}
            assert taken in good, seed
            # A route prefers fewer conditions, so it may cost more than one that has more of them.
            rivals = [w for w in good if not awaits_a_grade(catalogue, plan, w)]
            assert bool(route.assumed) == (not rivals), seed
            if rivals:
                assert route.value == min(sum(n for _t, n in w.values()) for w in rivals), seed
            seen["retake"] += any(code in PASSED for code in taken)
            seen["size"] += any(sized(code, 3) in route.courses for code in FREE)
    assert min(seen.values()) >= 5, seen


def test_resolving_twice_adds_nothing():
    catalogue = resolve(random_question(random.Random(1))[0], "D")
    assert resolve(catalogue) is catalogue
