"""Grades bind, history is never refused, and results stay private."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from planner import models
from planner.engine.catalogue import Degree, Group, TermDates, Track, Years
from planner.engine.rules import Prerequisite, Year
from planner.replies.outline import outline
from planner.services.copies import plan_behind
from planner.workbench import planner
from tests.planner.small import add, course, page_of, plan_on
from tests.support import person

MAJOR = Track("T", "Theory", (Group("Core", 8, (("A",), ("B",))),))
COURSES = [
    course("A"),
    course("B", Prerequisite("A", "C")),
    course("V", max_credits=8),
    course("R", repeats=2),
    course("ODD", years=(Years(parity="odd"),)),
    course("SENIOR", Year(2)),
    *map(course, "XYZ"),
]


@pytest.fixture
def plan(site_db):
    dates = (TermDates("S1", "01-01", "06-30"), TermDates("S2", "07-01", "12-31"))
    return plan_on(
        COURSES,
        MAJOR,
        degrees={"D": Degree("D", "Degree", 16)},
        residency=12,
        standing_credits=(8,),
        term_dates=dates,
    )


def grade(plan, code, term, grade, **more):
    return plan.ok("record_result", course=code, term=term, grade=grade, **more)


def rules(reply):
    return [fault["rule"] for fault in reply.data["faults"]]


def test_the_record_equals_a_case_worked_by_hand(plan):
    plan.ok("record_transfer", course="Z", grade="A")
    grade(plan, "A", 1, "D")
    grade(plan, "X", 1, "f")
    grade(plan, "Y", 1, "W")
    grade(plan, "A", 2, "B+")
    grade(plan, "V", 2, "A−", credits=6)
    record = plan.ok("show_record", track="T").data
    # The retake replaces the D: (4 × 3.3 + 4 × 0 + 6 × 3.7) / 14 = 35.4 / 14 = 2.529.
    assert (record["gpa"], record["tracks"][0]["gpa"]) == (2.53, 3.3)
    # Term 1: (4 × 1.0 + 4 × 0) / 8. Term 2: 35.4 / 10.
    assert [term["gpa"] for term in record["terms"]] == [None, 0.5, 3.54]
    assert (record["earned_credits"], record["earned_here"], record["standing"]) == (14, 10, 2)
    assert "2.53" in page_of(plan, "view=record")


def test_a_passed_retake_loads_its_term_and_shows_its_grade(plan):
    grade(plan, "A", 1, "D")
    summary = grade(plan, "A", 2, "B+").data
    assert ([term["credits"] for term in summary["terms"][:2]], summary["credits"]) == ([4, 4], 4)
    assert ">B+</span>" in page_of(plan)


def test_the_outline_puts_a_retake_in_its_term(plan):
    grade(plan, "A", 1, "D")
    grade(plan, "A", 2, "B+")
    add(plan, B=3)
    lines = outline(planner.open(plan.user, plan.document.pk).state)
    assert lines[1:3] == ["Passed A again in term 2. Grade: B+.", "Term 3: B"]


def test_the_record_shows_unassigned_credits_and_plain_codes(plan):
    plan.ok("record_transfer", credits=5)
    grade(plan, "V", 1, "A", credits=6)
    assert "5 unassigned credits" in page_of(plan, "view=record")
    for view in ("plan", "record"):
        assert ">V<" in page_of(plan, f"view={view}")


def test_the_graph_leaves_out_a_course_that_is_held_under_another_code(site_db):
    plan = plan_on([course("A", cross_listed=("C",)), course("B"), course("C")], MAJOR)
    add(plan, C=1)
    plan.ok("audit_track", track="T")
    page = page_of(plan, "view=track&track=T")
    assert "<title>C Course C" in page
    assert "<title>A Course A" not in page


def test_a_low_grade_takes_out_what_needed_better_until_it_is_corrected(plan):
    add(plan, A=1, B=2)
    assert "better grade or a retake: B." in grade(plan, "A", 1, "C-").text
    refused = plan("add_course", course="B", term=2)
    assert "The grade in A is too low." in refused.text
    reply = grade(plan, "A", 1, "C")
    assert "Put back: B." in reply.text
    assert reply.data["terms"][1]["courses"][0]["assumed"] == []


def test_a_route_retakes_the_course_which_loads_a_term_and_earns_nothing(plan):
    grade(plan, "A", 1, "D")
    summary = plan.ok("apply_route", track="T").data
    assert plan.state.terms == {"A": 1, "A#retake": 2, "B": 3}
    assert (summary["credits"], summary["terms"][1]["credits"]) == (8, 4)
    plan.ok("record_result", course="A", grade="B")
    assert (plan.state.terms, plan.state.grades) == ({"A": 1, "B": 3}, {"A": ("D", "B")})
    plan.ok("record_result", course="A", result="planned")
    assert plan.state.terms == {"A": 1, "A#retake": 2, "B": 3}
    plan.ok("record_result", course="A", grade="F")
    assert plan.state.terms == {"A": 1}
    add(plan, A=3, B=4)


def test_a_person_reads_a_retake_or_a_size_in_words(plan):
    viewer = planner.open(plan.user, plan.document.pk)
    shown = viewer.display("A#retake, V#6.5cr and R#2, in room #4")
    assert shown == "A (retake), V (for 6.5 credits) and R (time 2), in room #4"


def test_a_course_that_no_rule_needs_is_retaken_only_when_that_is_asked_for(plan):
    grade(plan, "X", 1, "C")
    (step,) = plan("add_course", course="X", term=2).next
    for tool in ("what_this_closes", step.tool):
        plan.ok(tool, **step.arguments)
    plan.ok("explain_requirement", course="Y#retake")
    plan.ok("compare_options", options=[{"course": "Y#retake"}, {"course": "Z"}])
    assert "still needs Y" in plan("add_course", course="Y#retake", term=2).text
    assert "Course X (retake)" in page_of(plan, "course=X%23retake")
    plan.ok("remove_course", course="X")
    assert plan.state.terms == {"X": 1}


def test_a_result_is_not_refused_over_a_prerequisite_or_a_cap(plan):
    for code in "BXYZ":
        grade(plan, code, 1, "B")
    assert plan.state.terms == dict.fromkeys("BXYZ", 1)


def test_a_result_is_not_refused_over_a_protection_and_says_what_it_closed(plan):
    plan.ok("protect_track", track="T")
    text = grade(plan, "A", 3, "D").text
    assert "This closed: Theory." in text
    assert "A protection cannot change what has happened" in text
    assert list(plan.state.protected) == ["T"]


def test_a_withdrawal_earns_nothing_and_leaves_its_term_open(plan):
    add(plan, A=2, B=3)
    plan.ok("record_result", course="A", result="withdrawn")
    summary = plan.ok("plan_status").data
    assert [term["past"] for term in summary["terms"]] == [True, False, False, False]
    assert (summary["terms"][1]["withdrawn"], summary["terms"][1]["failed"]) == (["A"], [])
    assert plan.state.terms == {}


def test_each_take_of_a_repeatable_course_earns_credit(plan):
    grade(plan, "R", 1, "A")
    grade(plan, "R", 2, 71)
    assert plan.state.grades == {"R": ("A",), "R#2": ("71",)}


def test_a_grade_that_cannot_be_right_changes_nothing(plan):
    for given in ["Z", "101", "3.7", {"grade": "F", "result": "completed"}, {}]:
        arguments = given if isinstance(given, dict) else {"grade": given}
        assert rules(plan("record_result", course="A", term=1, **arguments)) == ["grade"]
    assert plan.state.courses == {}


def test_variable_credits_are_chosen_and_the_course_is_still_known_by_its_code(plan):
    assert "It allows: 4, 5, 6, 7, 8." in plan("add_course", course="V", term=1, credits=9).text
    assert plan.ok("add_course", course="V", term=1, credits=7).data["credits"] == 7
    assert rules(plan("add_course", course="V", term=2)) == ["already_planned"]
    plan.ok("move_course", course="V", term=2)
    assert plan.ok("record_result", course="V", grade="B").data["terms"][1]["credits"] == 7


def test_standing_goes_by_credits_and_not_by_time(plan):
    assert "year 2 standing (8 credits)" in plan("add_course", course="SENIOR", term=4).text
    plan.ok("record_transfer", credits=8)
    add(plan, SENIOR=1)


def test_transfer_credit_does_not_count_towards_residency(plan):
    plan.ok("set_plan", degree="D")
    plan.ok("record_transfer", course="A", grade="B", credits=30)
    assert plan.ok("plan_for_track", track="T").data["credits"] == 12


def test_a_course_of_odd_years_is_a_condition_until_the_plan_has_a_year(plan):
    assert "it runs that year" in plan.ok("add_course", course="ODD", term=1).text
    assert "not offered in term 1 (S1 2190)" in plan("set_plan", start_year=2190).text
    assert "it runs that year" not in plan.ok("set_plan", start_year=2191).text


def test_the_current_term_moves_on_by_itself(plan):
    today = timezone.localdate()
    terms = plan.ok("set_plan", start_year=today.year - 1).data["terms"]
    assert [term["past"] for term in terms] == [True, True, today.month > 6, False]
    assert (terms[2]["name"], terms[2]["begins"]) == (f"S1 {today.year}", f"{today.year}-01-01")
    assert rules(plan("add_course", course="A", term=2)) == ["term_range"]


@pytest.fixture
def graded(plan):
    plan.ok("record_transfer", course="Z", grade="B-")
    grade(plan, "A", 1, "D+")
    grade(plan, "X", 1, "W")
    grade(plan, "A", 2, "C-")
    add(plan, A=3)
    return plan


def test_a_link_holds_grades_only_if_it_is_asked_to(graded):
    def behind(**arguments):
        number = graded.ok("share_plan", **arguments).data["link"]
        return plan_behind(models.ShareLink.objects.get(pk=number))

    plain = behind()
    assert (plain.grades, plain.failed, plain.terms) == ({}, [], {"A": 1, "Z": 0})
    assert behind(results=True).grades == {"Z": ("B-",), "A": ("D+", "C-")}


def test_a_copy_holds_the_whole_record(graded):
    graded.ok("set_plan", start_year=2190)
    (client := Client()).force_login(graded.user)
    address = client.post(f"/planner/{graded.document.pk}/copy").url
    assert planner.open(graded.user, int(re.search(r"\d+", address)[0])).state == graded.state


def test_grades_print_only_if_they_are_asked_for(graded):
    assert 'id="grades" class="stack no-print"' in page_of(graded, "view=record")
    assert 'id="grades" class="stack"' in page_of(graded, "view=record&print=grades")
    page = page_of(graded)
    assert re.findall(r'<span class="([^"]*)"[^>]*>D\+', page) == ["done no-print"]
    assert 'id="course-A%23retake" class="course no-print"' in page


def test_a_registrar_sets_the_scale_and_the_dates(plan):
    admin = person("registrar", "admin")
    (client := Client()).force_login(admin)
    address = f"/admin/planner/catalogue/{models.Catalogue.objects.get().pk}/change/"
    form = {"name": "Small", "calendar": "S1, S2", "term_count": 4, "credit_cap": 12}
    form |= {"summer_cap": 0, "filler_credits": 0, "grades": "1.0 1\n1.7 1.7\n5.0 5 fail"}
    form |= {"_reviewed_revision": models.Catalogue.objects.get().revision}
    wrong = client.post(address, form | {"term_dates": "Fall 08-25 12-18"})
    assert "Give dates once for each of these terms: S1, S2." in wrong.content.decode()
    assert client.post(address, form).status_code == 302
    assert "5.0 5 fail" in client.get(address).content.decode()
    assert "GPA 1.70" in grade(plan, "A", 1, "1,7").text
