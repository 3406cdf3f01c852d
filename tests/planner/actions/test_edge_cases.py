"""Faults that other planners have shipped, each put to the tools on a small catalogue."""

from itertools import permutations

import pytest

from planner.engine.catalogue import Group, Track
from planner.engine.rules import AllOf, AnyOf, Corequisite, CourseCount, Prerequisite
from tests.planner.small import add, course, plan_on
from tests.support import rules

pytestmark = pytest.mark.usefixtures("site_db")


def test_a_pattern_counts_each_match_and_never_the_course_itself():
    earlier = [course(code) for code in ("JS101", "JS102", "JS201")]
    plan = plan_on([*earlier, course("JS400", CourseCount(3, ("JS*",)))])
    add(plan, JS101=1, JS102=1)
    refusal = plan("add_course", course="JS400", term=3)
    assert rules(refusal) == ["prerequisite"]
    assert "1 short" in refusal.text
    add(plan, JS201=2, JS400=3)


@pytest.mark.parametrize("term", [1, 3])
def test_one_check_does_not_hide_another_in_any_year(term):
    plan = plan_on([course("A"), course("B", Prerequisite("A"), terms=("S2",))])
    assert rules(plan("add_course", course="B", term=term)) == ["term_offered", "prerequisite"]


@pytest.mark.parametrize(
    ("p1", "m2", "status"), [(1, 2, "ok"), (1, 1, "ok"), (1, 3, "refused"), (2, 2, "refused")]
)
def test_a_corequisite_is_not_a_prerequisite(p1, m2, status):
    rule = AllOf((Prerequisite("P1"), Corequisite("M2")))
    plan = plan_on([course("P1"), course("M2"), course("P2", rule)])
    add(plan, P1=p1, M2=m2)
    assert plan("add_course", course="P2", term=2).status == status


def test_one_course_does_not_fill_two_requirements():
    groups = Group("Core", 0, (("M231",),), count=1), Group("More", 0, (("M*",),), count=2)
    plan = plan_on(map(course, ["M231", "M250", "M260"]), Track("T", "Maths", groups))
    add(plan, M231=1, M250=1)
    audit = plan.ok("audit_track", track="T").data["audit"]
    assert not audit["complete"]
    assert sum(each["need"] - each["have"] for each in audit["requirements"]) == 1


@pytest.mark.parametrize("order", list(permutations("XY")))
def test_a_course_goes_where_it_is_needed_in_any_order_of_entry(order):
    groups = Group("Humanities", 4, (("X",), ("Y",))), Group("Arts", 4, (("X",),))
    plan = plan_on(map(course, "XY"), Track("T", "Breadth", groups))
    add(plan, **dict.fromkeys(order, 1))
    audit = plan.ok("audit_track", track="T").data["audit"]
    assert audit["complete"]
    assert [each["courses"] for each in audit["requirements"]] == [["Y"], ["X"]]


def test_and_or_structure_is_kept():
    rule = AllOf(tuple(AnyOf(tuple(map(Prerequisite, codes))) for codes in ("AB", "CDE")))
    plan = plan_on([*map(course, "ABCDE"), course("X", rule)])
    add(plan, A=1, B=1)
    assert "still needs C or D or E." in plan("add_course", course="X", term=2).text
    plan.ok("swap_course", course="A", replacement="D")
    add(plan, X=2)


def test_transfer_credit_counts_everywhere_but_in_a_terms_load():
    track = Track("T", "Maths", (Group("Core", 4, (("MATH1",),)),))
    plan = plan_on([course("MATH1"), course("MATH2", Prerequisite("MATH1"))], track)
    plan.ok("record_transfer", course="MATH1")
    state = plan.ok("add_course", course="MATH2", term=1).data
    assert (state["credits"], state["terms"][0]["credits"]) == (8, 4)
    assert plan.ok("audit_track", track="T").data["audit"]["complete"]


@pytest.mark.parametrize("relation", ["equivalents", "excludes"])
def test_a_renamed_course_meets_old_rules_only_if_the_catalogue_says_so(relation):
    renamed = course("MA2001", **{relation: ("MA1101R",)})
    plan = plan_on([renamed, course("D", Prerequisite("MA1101R"))], use_equivalents=True)
    add(plan, MA2001=1)
    reply = plan("add_course", course="D", term=2)
    assert (reply.status == "ok") == (relation == "equivalents")
    assert ("The catalogue has no MA1101R" in reply.text) == (relation == "excludes")
