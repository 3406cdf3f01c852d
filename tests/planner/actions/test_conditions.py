"""What the site cannot check is never counted as met, and an answer's first sentence names it."""

import pytest

from planner.engine.catalogue import Degree, Group, Track
from planner.engine.rules import AllOf, AnyOf, Assumed, InProgram, Permission, Prerequisite
from planner.models import Course
from tests.planner.small import add, course, page_of, plan_on
from tests.support import rules

pytestmark = pytest.mark.usefixtures("site_db")

CONSENT = Permission("consent of the instructor")
A_OR_CONSENT = AnyOf((Prerequisite("A"), CONSENT))


def choosing(count, *codes):
    return Track("T", "Track", (Group("Core", 4 * count, tuple((code,) for code in codes)),))


def first_sentence(reply):
    return reply.text.split("\n")[0].split(". ")[0]


def route_of(plan, **arguments):
    return {each["course"] for each in plan.ok("plan_for_track", **arguments).data["courses"]}


def test_a_or_consent_needs_a_until_the_permission_is_recorded():
    plan = plan_on([course("A"), course("B", A_OR_CONSENT)])
    refusal = plan("add_course", course="B", term=2)
    assert rules(refusal) == ["prerequisite"]
    assert "First plan A" in refusal.text
    assert CONSENT.text in refusal.text
    assert [step.tool for step in refusal.next] == ["explain_requirement", "record_permission"]
    assert "I have this" in page_of(plan, "course=B")
    plan.ok("record_permission", **refusal.next[1].arguments)
    assert "only if" not in plan.ok("add_course", course="B", term=2).text
    assert rules(plan("record_permission", course="B", withdraw=True)) == ["depended_on"]
    add(plan, A=1)
    plan.ok("record_permission", course="B", withdraw=True)
    assert rules(plan("remove_course", course="A")) == ["depended_on"]
    assert rules(plan("move_course", course="A", term=3)) == ["depended_on"]


def test_a_permission_settles_one_condition_and_no_other():
    rule = AllOf((A_OR_CONSENT, Assumed("an audition"), Assumed("a police check")))
    plan = plan_on([course("A"), course("B", rule)])
    plan.ok("record_permission", course="B")
    assert rules(plan("record_permission", course="B")) == ["which_condition"]
    assert rules(plan("record_permission", course="A")) == ["no_condition"]
    plan.ok("record_permission", course="B", condition="Police")
    sentence = first_sentence(plan.ok("add_course", course="B", term=1))
    assert sentence.endswith("only if this holds: B: an audition.")


def test_every_answer_names_its_condition_in_the_first_sentence():
    plan = plan_on([course("A", Assumed("By audition. Ask the office."))], choosing(1, "A"))
    replies = [
        *(plan.ok(tool, track="T") for tool in ("plan_status", "plan_for_track", "audit_track")),
        *(plan.ok(tool, track="T") for tool in ("explain_infeasibility", "protect_track")),
        *(plan.ok(tool, course="A") for tool in ("explain_requirement", "what_this_closes")),
        plan.ok("compare_options", options=[{"course": "A", "term": term} for term in (1, 2)]),
        plan.ok("declare_track", track="T"),
        plan.ok("apply_route", track="T"),
        plan.ok("move_course", course="A", term=2),
        *(plan.ok(tool) for tool in ("plan_status", "plan_for_track", "audit_track")),
    ]
    for reply in replies:
        assert "only if this holds: A: By audition" in first_sentence(reply), reply.text
    assert "0 open, 1 open only on conditions" in plan.ok("plan_status").text
    assert "Open on conditions" in page_of(plan)


def test_a_route_takes_a_further_course_before_it_relies_on_consent():
    plan = plan_on([course("A"), course("B", A_OR_CONSENT)], choosing(1, "B"))
    assert route_of(plan, track="T") == {"A", "B"}
    assert plan.ok("plan_status", track="T").text.startswith("Track: Open.")
    assert plan.ok("list_deadlines").data["tracks"]["T"] == {"term": 3, "courses": ["A"]}


def test_a_pick_may_not_leave_a_protected_track_to_somebodys_consent():
    courses = [course("A"), course("B", A_OR_CONSENT), course("X", excludes=("A",))]
    plan = plan_on(courses, choosing(1, "B"))
    assert CONSENT.text in first_sentence(plan.ok("what_this_closes", course="X"))
    plan.ok("protect_track", track="T")
    assert rules(plan("add_course", course="X", term=1)) == ["protection"]
    plan.ok("record_permission", course="B")
    add(plan, X=1)


def test_a_route_keeps_a_protected_track_free_of_conditions():
    courses = [course("A"), course("B", A_OR_CONSENT), course("X", excludes=("A",))]
    courses += [course("Y", Prerequisite("Z")), course("Z")]
    other = Track("U", "Other", choosing(1, "X", "Y").groups)
    plan = plan_on(courses, choosing(1, "B"), other)
    assert route_of(plan, track="U") == {"X"}
    plan.ok("protect_track", track="T")
    assert route_of(plan, track="U") == {"Y", "Z"}


def test_a_route_that_needs_a_permission_is_taken_once_that_is_recorded():
    plan = plan_on([course("A", terms=()), course("B", A_OR_CONSENT)], choosing(1, "B"))
    record, take = plan.ok("plan_for_track", track="T").next
    assert rules(plan(take.tool, **take.arguments)) == ["prerequisite"]
    plan.ok(record.tool, **record.arguments)
    plan.ok(take.tool, **take.arguments)
    assert plan.ok("audit_track", track="T").text.startswith("The plan completes Track.")


def test_a_course_that_was_planned_on_an_assumption_stays_and_shows_it():
    plan = plan_on([course("A"), course("B"), course("C")], choosing(1, "B"))
    add(plan, B=1)
    row = Course.objects.get(code="B")
    row.requires = {"any": [{"course": "A"}, {"assumed": "or equivalent"}]}
    row.save()
    add(plan, C=1)
    (held, _other) = plan.ok("plan_status").data["terms"][0]["courses"]
    assert (held["code"], held["problems"], held["assumed"]) == ("B", [], ["B: or equivalent"])


def test_a_limit_to_a_program_is_checked_against_the_degree():
    degrees = {code: Degree(code, f"Degree {code}") for code in ("BA", "BS")}
    courses = [course("A", InProgram("BS students only", ("BS",))), course("B", Prerequisite("C"))]
    plan = plan_on([*courses, course("C")], choosing(1, "A", "B"), degrees=degrees)
    plan.ok("set_plan", degree="BA")
    assert "This plan's degree is Degree BA" in plan("add_course", course="A", term=1).text
    assert route_of(plan, track="T") == {"B", "C"}
    plan.ok("set_plan", degree="BS")
    assert route_of(plan, track="T") == {"A"}
    assert "only if" not in plan.ok("add_course", course="A", term=1).text


def test_conditions_that_time_left_unproved_are_not_called_necessary(monkeypatch):
    monkeypatch.setattr("planner.engine.fewest.MAX_SECONDS", 0)
    rule = AllOf((Assumed("an audition"), Assumed("a police check")))
    plan = plan_on([course("A", rule), course("B")], choosing(1, "A"))
    tools = ("plan_status", "audit_track", "explain_infeasibility", "declare_track")
    for reply in (plan.ok(tool, track="T") for tool in tools):
        assert "Time ran out, so fewer conditions may do" in reply.text
        assert "only if" not in reply.text
    assert plan.ok("plan_status").data["tracks"][0]["unproved"]
    assert "fewer conditions may do" in plan.ok("what_this_closes", course="B").text
    assert "fewer conditions may do" in page_of(plan)
