"""Results and transfer credit lose nothing, and say what they change."""

import re

import pytest

from planner.engine.rules import Prerequisite
from tests.planner.small import add, course, page_of, plan_on


@pytest.fixture
def plan(site_db):
    chain = [course("A"), course("B", Prerequisite("A")), course("C", Prerequisite("B"))]
    plan = plan_on([*chain, *map(course, "XYZ")], summer="Summer")
    add(plan, A=1, B=2, C=3)
    return plan


def test_the_page_names_what_a_failure_takes_out_before_and_after(plan):
    assert "takes out what needs it: B, C." in page_of(plan, "course=A")
    plan.ok("record_result", course="A", result="failed")
    assert "Taken out, as they needed it: B, C." in page_of(plan)


@pytest.mark.parametrize("result", ["planned", "completed"])
def test_taking_a_failure_back_puts_its_courses_back(plan, result):
    plan.ok("record_result", course="A", result="failed")
    assert "Put back: B; C." in plan.ok("record_result", course="A", result=result).text
    assert (plan.state.terms, plan.state.failed) == ({"A": 1, "B": 2, "C": 3}, [])


def test_courses_return_to_their_terms_after_a_summer_renumbers_them(plan):
    plan.ok("record_result", course="A", result="failed")
    plan.ok("set_summer_term", after_term=2)
    plan.ok("record_result", course="A", result="planned")
    assert plan.state.terms == {"A": 1, "B": 2, "C": 4}


def test_a_course_whose_term_has_filled_is_named_and_stays_out(plan):
    plan.ok("record_result", course="A", result="failed")
    add(plan, X=3, Y=3, Z=3)
    text = plan.ok("record_result", course="A", result="planned").text
    assert "Put back: B. Not put back, as they no longer fit: C." in text


def test_a_result_goes_by_default_to_the_term_where_the_course_is_planned(plan):
    first = re.search(
        r'Taken in <select name="term"><option value="(.*?)"', page_of(plan, "view=setup")
    )
    assert first[1] == ""
    plan.ok("record_result", course="C", result="failed")
    assert ([f.term for f in plan.state.failed], plan.state.terms) == ([3], {"A": 1, "B": 2})


def test_a_new_total_of_transfer_credit_says_what_it_replaces(plan):
    assert "replaces" not in plan.ok("record_transfer", credits=6).text
    assert "replaces the 6 recorded before" in plan.ok("record_transfer", credits=3).text
    assert plan.state.transfer_credits == 3
