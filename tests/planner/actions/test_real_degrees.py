import pytest

from planner import demo
from planner.engine.catalogue import Degree, Group, Maximum, Meeting, Track
from planner.engine.rules import Assumed, Prerequisite, Year
from planner.services import catalogues
from tests.planner.small import add, course, plan_on, read_unsw
from tests.support import Agent, person, rules, shared

pytestmark = pytest.mark.usefixtures("site_db")


def needing(*codes):
    return Track("T", "Track", (Group("Core", 4 * len(codes), tuple((c,) for c in codes)),))


def test_a_repeatable_course_counts_as_often_as_it_may_be_taken():
    plan = plan_on([course("CHOIR", repeats=2)], Track("T", "T", (Group("G", 8, (("CHOIR",),)),)))
    add(plan, CHOIR=1)
    add(plan, CHOIR=2)
    assert plan.ok("audit_track", track="T").data["audit"]["complete"]
    assert rules(plan("add_course", course="CHOIR", term=3)) == ["already_planned"]


def test_classes_that_overlap_cannot_share_a_term():
    starts = {"A": 540, "B": 570, "C": 600}
    plan = plan_on(course(c, meetings=(Meeting(0, at, at + 60),)) for c, at in starts.items())
    add(plan, A=1, C=1)
    assert rules(plan("add_course", course="B", term=1)) == ["clash", "clash"]


def test_standing_holds_a_course_back_until_a_waiver_lifts_it():
    plan = plan_on([course("A", Year(2))])
    assert plan.ok("explain_requirement", course="A").data["earliest_term"] == 3
    plan.ok("record_waiver", course="A")
    add(plan, A=1)
    assert rules(plan("record_waiver", course="A", withdraw=True)) == ["depended_on"]


def test_a_degree_adds_its_core_total_and_maximum_to_the_track():
    core, most = Group("Ethics", 4, (("E",),)), Maximum("Level 1", 4, ("L1*",))
    degrees = {"BSC": Degree("BSC", "Science", 16, (core,), (most,))}
    plan = plan_on(map(course, ["A", "E", "L1A", "L1B", "Z"]), needing("A"), degrees=degrees)
    plan.ok("set_plan", degree="Science")
    add(plan, L1A=1)
    assert rules(plan("add_course", course="L1B", term=1)) == ["maximum"]
    plan.ok("apply_route", track="T")
    assert set(plan.state.courses) == {"A", "E", "L1A", "Z"}


def test_each_answer_quotes_the_assumption_that_it_leans_on():
    plan = plan_on([course("A", Assumed("By audition"))], needing("A"))
    for tool in ("plan_status", "plan_for_track", "explain_infeasibility"):
        assert "By audition" in plan.ok(tool, track="T").text, tool
    for tool in ("explain_requirement", "what_this_closes"):
        assert "By audition" in plan.ok(tool, course="A").text, tool
    assert "By audition" in plan.ok("add_course", course="A", term=1).text
    assert "By audition" in plan.ok("audit_track", track="T").text


def test_a_track_that_is_only_too_long_is_not_called_impossible():
    chain = [course(f"C{n}", Prerequisite(f"C{n - 1}") if n else None) for n in range(5)]
    plan = plan_on(chain, needing("C4"))
    text = plan.ok("plan_status").text
    assert "1 needing a longer plan" in text
    assert "impossible" not in text.lower()
    assert "Extend the plan to 5 terms" in plan.ok("explain_infeasibility", track="T").text


def test_the_demo_has_a_unsw_plan_within_one_degree_once_that_is_imported():
    catalogues.store(read_unsw([shared("planner/unsw2022")]).catalogue)
    user = person("student", "student")
    demo.seed({"student": user})
    plan = Agent(user, user.memberships.get(document__title=demo.UNSW_TITLE).document)
    assert plan.state.terms == demo.UNSW_PLAN
    assert "0 open, 38 open only on conditions, 0 closed, 5 imp" in plan.ok("plan_status").text
    assert "Chemistry" in plan.ok("what_this_closes", course="CHEM1811", term=1).text
