"""The audit calls a track complete only when it is."""

import pytest

from planner.engine.catalogue import Degree, Group, Track
from planner.engine.rules import Assumed
from planner.models import Course
from planner.services import catalogues
from planner.workbench import planner
from tests.planner.small import add, course, page_of, plan_on, read_unsw
from tests.support import Agent, person, shared

pytestmark = pytest.mark.usefixtures("site_db")


def group(title, credits, codes, count=0):
    return Group(title, credits, tuple((code,) for code in codes), count)


def audit(plan, track="T"):
    return plan.ok("audit_track", track=track).data["audit"]


@pytest.fixture
def in_a_degree():
    minor = Track("MIN", "Accounting", (group("Core", 4, "A"),), "minor")
    major = Track("MAJ", "Computing", (group("Core", 4, "Z"),))
    degrees = {"BSC": Degree("BSC", "Science", 8)}
    plan = plan_on(map(course, "ABZ"), minor, major, degrees=degrees)
    plan.ok("set_plan", degree="BSC")
    return plan


def test_the_audit_opens_on_a_major(in_a_degree):
    assert '<option value="MAJ" selected>' in page_of(in_a_degree, "view=track")


def test_a_minor_and_enough_credits_do_not_make_a_degree(in_a_degree):
    add(in_a_degree, A=1, B=1)
    found = audit(in_a_degree, "MIN")
    unmet = [each["title"] for each in found["requirements"] if not each["met"]]
    assert (found["complete"], unmet) == (False, ["A major, which the degree requires"])


def test_a_route_to_a_minor_takes_a_major_too(in_a_degree):
    assert in_a_degree.ok("plan_for_track", track="MIN").data["tracks"] == ["MIN", "MAJ"]
    in_a_degree.ok("apply_route", track="MIN")
    assert set(in_a_degree.state.courses) == {"A", "Z"}
    assert audit(in_a_degree, "MIN")["complete"]


def test_computer_science_at_unsw_opens_on_its_default_major():
    catalogues.store(read_unsw([shared("planner/unsw2022")]).catalogue)
    user = person("student", "student")
    plan = Agent(user, planner.create(user, "Plan"))
    plan.ok("set_plan", degree="3778")
    assert '<option value="COMPA1" selected>' in page_of(plan, "view=track")
    route = plan.ok("plan_for_track", track="ACCTA2").data
    assert route["tracks"] == ["ACCTA2", "COMPA1"]
    assert "COMP1511" in {each["course"] for each in route["courses"]}


@pytest.mark.parametrize("edited", ["B", "A"], ids=["counted", "needed by a counted one"])
def test_a_course_that_breaks_its_prerequisite_completes_nothing(edited):
    plan = plan_on(map(course, "ABX"), Track("T", "Track", (group("Core", 4, "B"),)))
    add(plan, A=1, B=2)
    for code, needs in {"B": "A", edited: "X"}.items():
        row = Course.objects.get(code=code)
        row.requires = {"course": needs}
        row.save()
    found = audit(plan)
    assert not found["complete"]
    assert "still needs X" in found["problems"][0]
    assert "The plan completes it" not in page_of(plan, "view=track")
    assert "only if" in plan.ok("plan_status", track="T").text


def test_completion_on_an_assumption_says_so_first():
    plan = plan_on([course("A", Assumed("By audition"))], Track("T", "T", (group("G", 4, "A"),)))
    add(plan, A=1)
    assert "only if" in plan.ok("audit_track", track="T").text.splitlines()[0]


@pytest.mark.parametrize("core", [group("Core", 0, "AB", 2), group("Core", 8, "AB")])
def test_a_waived_course_meets_the_core_and_no_elective_credits(core):
    plan = plan_on(map(course, "ABCD"), Track("T", "T", (group("Electives", 4, "ACD"), core)))
    plan.ok("record_waiver", course="A", waives="course")
    add(plan, B=1)
    found = [(each["courses"], each["met"]) for each in audit(plan)["requirements"]]
    assert found == [([], False), (["A", "B"], True)]


def test_a_waived_elective_must_be_made_up():
    plan = plan_on(map(course, "ABC"), Track("T", "T", (group("Electives", 8, "ABC"),)))
    plan.ok("record_waiver", course="A", waives="course")
    assert plan.ok("plan_for_track", track="T").data["credits"] == 8
