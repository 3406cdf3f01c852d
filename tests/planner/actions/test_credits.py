"""Half and quarter credits, from the file to each reply and page."""

import json
import random

import pytest

from planner.models import Course
from tests.planner.small import DATA, ECTS, imported, page_of, plan_from
from tests.support import rules

pytestmark = pytest.mark.usefixtures("site_db")


def test_half_credits_are_added_found_and_transferred():
    plan = plan_from([DATA / "half-credits.csv"])
    assert "7.5 of 22 credits" in plan.ok("add_course", course="BIO 101", term=1).text
    assert "BIO 201 Genetics, 4.5 credits." in plan.ok("search_courses", query="gen").text
    assert plan.ok("record_transfer", course="BIO 201", credits=1.25).data["credits"] == 13.25
    assert plan("record_transfer", credits=0.1).status == "invalid"


def test_a_whole_sum_of_halves_is_a_whole_number():
    plan = plan_from(ECTS)
    plan.ok("add_course", course="BIO 101", term=1)
    reply = plan.ok("add_course", course="CHE 101", term=1)
    assert json.dumps(reply.data["credits"]) == "15"
    assert "15 credits planned" in page_of(plan)


def test_a_route_and_its_audit_count_halves():
    plan = plan_from(ECTS)
    route = plan.ok("plan_for_track", track="BIO").data
    assert (route["status"], route["credits"], route["bound"]) == ("optimal", 27, 27)
    assert plan.ok("plan_for_track", track="BIO", objective="evenest_load").data["bound"] == 7.5
    plan.ok("apply_route", track="BIO")
    audit = plan.ok("audit_track", track="BIO")
    assert audit.data["audit"]["complete"]
    assert "Electives: met, 7.5 of 7.5 credits." in audit.text


def test_a_prerequisite_may_ask_for_half_credits():
    plan = plan_from(ECTS)
    plan.ok("add_course", course="BIO 101", term=1)
    plan.ok("add_course", course="BIO 201", term=2)
    assert "12 of the 19.5 credits: 7.5 short" in plan("add_course", course="BIO 301", term=3).text


def test_a_planned_course_may_be_edited_to_half_credits(student):
    course = Course.objects.get(code="PROG-101")
    course.credits = 4.5
    course.save()
    assert "28.5 / 30 credits" in page_of(student)


@pytest.mark.parametrize("seed", range(4))
def test_a_plan_counts_the_credits_of_its_own_edition(seed):
    dice = random.Random(seed)
    sizes = {year: {f"C{n}": dice.randint(1, 40) / 4 for n in range(6)} for year in "ABC"}

    def table(year):
        rows = "".join(f"{code},{credits}\n" for code, credits in sizes[year].items())
        return {"c.csv": f"code,credits\n{rows}".encode()}

    mine = dice.choice("AB")
    for year in "AB":
        imported(table(year), edition=year, credit_cap=15)
    plan, load = plan_from(table(mine), edition=mine), 0
    imported(table("C"), edition="C")
    for code, credits in sizes[mine].items():
        reply = plan("add_course", course=code, term=1)
        if load + credits > 15:
            assert rules(reply) == ["credit_cap"]
        else:
            load += credits
            assert reply.data["terms"][0]["credits"] == load
