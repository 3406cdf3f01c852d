"""Declared tracks: the one audit, and routes that finish them all."""

import pytest
from django.utils import timezone

from planner.engine.catalogue import Catalogue, Degree, Group, TermDates, Track, is_placeholder
from planner.engine.rules import Assumed, Prerequisite
from planner.services import catalogues
from planner.workbench import planner
from tests.planner.small import CALENDAR, add, course, page_of, plan_on, read_unsw
from tests.support import Agent, person, rules, shared

pytestmark = pytest.mark.usefixtures("site_db")


def track(code, count, codes, kind="major"):
    return Track(code, code.title(), (Group("Core", 4 * count, tuple((c,) for c in codes)),), kind)


def route_of(plan, **arguments):
    found = plan.ok("plan_for_track", **arguments).data["courses"]
    return {each["course"]: each["term"] for each in found}


def with_major_and_minor(limit, minor="ABC"):
    tracks = track("MAJOR", 2, "AB"), track("MINOR", 2, minor, "minor"), track("OTHER", 1, "D")
    degrees = {"BA": Degree("BA", "Arts", max_shared_credits=limit)}
    plan = plan_on(map(course, "ABCD"), *tracks, degrees=degrees)
    plan.ok("set_plan", degree="BA")
    plan.ok("declare_track", track="MAJOR")
    return plan, plan.ok("declare_track", track="MINOR")


def test_one_audit_covers_all_that_is_declared_within_the_limit_on_sharing():
    plan, _reply = with_major_and_minor(4)
    add(plan, A=1, B=1)
    reply = plan.ok("audit_track", track="MINOR")
    assert reply.text.startswith("Major together with Minor is not complete")
    assert "4 of the 4 credits that may be shared" in reply.text
    assert route_of(plan).keys() == route_of(plan, track="MAJOR").keys() == {"C"}
    assert route_of(plan, track="OTHER").keys() == {"C", "D"}
    assert route_of(plan, track="OTHER", alone=True).keys() == {"D"}
    plan.ok("apply_route", track="MAJOR")
    assert plan.ok("audit_track").data["audit"]["complete"]
    assert "4 of the 4 credits that may be shared" in page_of(plan, "view=track&track=MINOR")


def test_declaring_what_cannot_be_finished_together_says_so():
    plan, reply = with_major_and_minor(0, minor="AB")
    assert "no schedule finishes all that is declared" in reply.text
    assert "At most 0 credits" in plan.ok(reply.next[0].tool, **reply.next[0].arguments).text
    assert rules(plan("declare_track", track="MINOR")) == ["declaration"]
    for code in ("MINOR", "MAJOR"):
        plan.ok("declare_track", track=code, withdraw=True)
    assert rules(plan("audit_track")) == ["nothing_given"]


def test_the_audit_tells_earned_in_progress_planned_and_unverified_apart():
    courses = [*map(course, "ABCE"), course("D", Assumed("an audition"))]
    plan = plan_on(courses, track("MAJOR", 5, "ABCDE"))
    add(plan, A=1, E=1, B=2, C=3, D=3)
    plan.ok("record_result", course="A", result="completed")
    plan.ok("set_plan", current_term=2)
    text = plan.ok("audit_track", track="MAJOR").text
    assert "Earned: A. In progress: B. Planned: C. Unverified: D; E." in text
    assert "Credits: Earned 4; In progress 4; Planned 4; Unverified 8." in text


def test_a_route_does_not_go_back_to_what_a_later_course_has_made_pointless():
    chain = [course("A"), course("B", Prerequisite("A")), course("C", Prerequisite("B"))]
    others = [course("Y"), course("Z", Prerequisite("Y"))]
    plan = plan_on([*chain, *others], track("MAJOR", 2, "ABCZ"), track("ALL", 3, "ABC"))
    plan.ok("record_transfer", course="C")
    assert route_of(plan, track="MAJOR").keys() == {"Y", "Z"}
    assert route_of(plan, track="ALL").keys() == {"A", "B"}


def test_spare_room_is_held_by_placeholders_until_real_courses_replace_them():
    courses = [course("A"), *(course(f"MED{number}") for number in range(12))]
    plan = plan_on(courses, track("MAJOR", 1, "A"), degrees={"BA": Degree("BA", "Arts", 12)})
    plan.ok("set_plan", degree="BA")
    plan.ok("apply_route", track="MAJOR")
    assert plan.state.terms == {"A": 1, "PLACEHOLDER": 1, "PLACEHOLDER#2": 1}
    assert "only if this holds: a real elective" in plan.ok("audit_track", track="MAJOR").text
    assert rules(plan("record_result", course="PLACEHOLDER", result="completed")) == ["placeholder"]
    plan.ok("swap_course", course="PLACEHOLDER", replacement="MED1")
    plan.ok("swap_course", course="PLACEHOLDER#2", replacement="MED2")
    assert plan.ok("audit_track", track="MAJOR").text.startswith("The plan completes Major.")


def test_computer_science_at_unsw_keeps_every_readable_rule_and_answers_in_one_page():
    catalogue = read_unsw([shared("planner/unsw2022")]).catalogue
    catalogues.store(catalogue)
    owner = person("owner", "student")
    plan = Agent(owner, planner.create(owner, "Plan"))
    plan.ok("set_plan", degree="3778")
    plan.ok("declare_track", track="COMPA1")
    assert "Still short" in plan.ok("audit_track").text
    assert "prerequisite" in rules(plan("add_course", course="COMP4920", term=3))
    assert "This plan's degree is" in plan("add_course", course="COMP4961", term=9).text

    route = route_of(plan)
    before = [code for code, term in route.items() if term < route["COMP4920"]]
    assert {"COMP2511", "COMP2911"} & set(before)
    assert sum(6 if is_placeholder(code) else catalogue.credits(code) for code in before) >= 96
    assert not {"COMP4961", "COMP4962", "COMP4963"} & route.keys()
    assert {code[:4] for code in route if not is_placeholder(code)} <= {"COMP", "MATH", "ENGG"}
    assert any(map(is_placeholder, route))

    plan.ok("apply_route", courses=[{"course": c, "term": t} for c, t in route.items()])
    audit, status = plan.ok("audit_track").text, plan.ok("plan_status").text
    assert audit.startswith("The plan completes Computer Science")
    assert "only if this holds" in audit.split(". ")[0]
    assert "Requirements met:" in audit
    assert "Tracks: " in status
    assert "is open only if this holds" in status


def test_importing_a_degree_again_keeps_its_limit_on_sharing():
    with_major_and_minor(4)
    again = Catalogue("Small", {}, {}, CALENDAR, 12, 4, degrees={"BA": Degree("BA", "Arts")})
    assert catalogues.store(again).degrees.get().max_shared_credits == 4


def test_where_terms_have_dates_they_say_what_is_in_progress():
    dates = TermDates("S1", "01-01", "06-30"), TermDates("S2", "07-01", "12-31")
    plan = plan_on(map(course, "ABC"), track("MAJOR", 3, "ABC"), term_dates=dates)
    today = timezone.localdate()
    now = 3 + (today.month > 6)
    plan.ok("set_plan", terms=6)
    add(plan, A=now - 1, B=now, C=now + 1)
    plan.ok("set_plan", start_year=today.year - 1)
    stages = plan.ok("audit_track", track="MAJOR").data["stages"]
    assert stages == {"A": "unverified", "B": "in_progress"}
