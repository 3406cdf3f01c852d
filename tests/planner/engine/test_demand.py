import random
from dataclasses import replace

from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.demand import indispensable
from planner.engine.plan import Plan
from planner.engine.search import Search
from tests.planner.engine.test_brute_force import random_question, worlds


def test_the_courses_that_a_student_cannot_do_without_equal_brute_force():
    seen = 0
    for seed in range(120):
        catalogue, plan = random_question(random.Random(seed))
        plan, term = replace(plan, declared=("S",)), 2
        fresh = plan.without(*(code for code, when in plan.courses.items() if when >= term))
        finishing = [w for w in worlds(catalogue, fresh) if w.completes(catalogue.tracks["S"])]
        taken = [{code for code, when in w.added.items() if when == term} for w in finishing]
        expected = sorted(set.intersection(*taken)) if taken else []
        assert indispensable(Search(catalogue), plan, term) == expected, seed
        seen += bool(expected)
    assert seen >= 5


def test_a_cross_listing_is_no_way_round_a_cancelled_course():
    courses = {
        "A": Course("A", "One class", 3, ("Y",), cross_listed=("B",)),
        "B": Course("B", "One class", 3, ("Y",)),
    }
    track = Track("T", "T", (Group("Core", 3, (("A",),)),))
    catalogue = Catalogue("Tiny", courses, {"T": track}, ("X", "Y"), 6, 2)
    assert indispensable(Search(catalogue), Plan({}, 2, 6, declared=("T",)), 2) in (["A"], ["B"])
