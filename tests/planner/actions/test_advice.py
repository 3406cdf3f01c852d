"""Routes, ways out and the student's record, on the demo's plan."""

import pytest

from tests.support import rules


def status(student, track):
    tracks = student.ok("plan_status").data["tracks"]
    return next(each["status"] for each in tracks if each["code"] == track)


def test_each_way_out_of_the_fork_opens_graphics_and_closes_what_it_says(student):
    version = student.ok("add_course", course="NUM-201", term=3).version
    reply = student.ok("explain_infeasibility", track="Graphics and Animation")
    blocker, ways = reply.data["blocker"], reply.data["ways"]
    assert (blocker["course"], blocker["rule"]) == ("GEOM-201", "credit_cap")
    assert "The list is complete" in reply.text
    prices = {way["text"]: (way["credits"], way["terms"], way["closes"]) for way in ways}
    assert prices["Move DB-201 to term 4."] == (0, 0, [])
    assert prices["Swap NUM-201 for GEOM-201."] == (6, 0, ["DATA"])
    assert prices["Overload term 3, to 36 credits."] == (6, 0, [])
    assert prices["Add a summer term after term 2."] == (0, 1, [])
    for way in ways:
        for call in way["calls"]:
            tracks = student.ok(call["tool"], **call["arguments"]).data["tracks"]
        assert [t["code"] for t in tracks if t["status"] != "open"] == way["closes"], way["text"]
        student.ok("undo_to", version=version)


def test_a_requirement_comes_with_its_chain_and_earliest_term(student):
    found = student.ok("explain_requirement", course="ANIM-302").data
    assert (found["earliest_term"], found["proved_earliest"]) == (6, True)
    assert found["chain"] == {"GEOM-201": 3, "GFX-202": 4, "GFX-301": 5}


def test_options_stand_side_by_side(student):
    options = [{"course": "NUM-201", "term": 3}, {"course": "GEOM-201", "term": 3}]
    text = student.ok("compare_options", options=options).text
    assert "NUM-201 in term 3 closes (1): Graphics" in text
    assert "GEOM-201 in term 3 keeps open what another option closes (1): Graphics" in text


@pytest.mark.parametrize("objective", ["fewest_credits", "soonest_finish", "evenest_load"])
def test_a_route_changes_nothing_until_taken_and_one_undo_reverses_it(student, objective):
    before = student.state.terms
    route = student.ok("plan_for_track", track="GRAPHICS", objective=objective)
    assert (route.data["status"], route.data["closes"]) == ("optimal", ["DATA"])
    assert student.state.terms == before
    student.ok("apply_route", courses=route.data["courses"])
    assert student.ok("audit_track", track="GRAPHICS").data["audit"]["complete"]
    student.ok("undo_to", version=route.version)
    assert student.state.terms == before


def test_no_write_and_no_proposal_goes_through_a_protected_track(student):
    route = student.ok("plan_for_track", track="GRAPHICS").data["courses"]
    student.ok("add_course", course="ETH-201", term=4)
    student.ok("protect_track", track="DATA")
    assert student.ok("plan_for_track", track="GRAPHICS").data["status"] == "infeasible"
    for reply in (
        student("apply_route", courses=route),
        student("move_course", course="ETH-201", term=3),
        student("set_term", term=4, credit_cap=6),
        student("set_plan", terms=5),
    ):
        assert rules(reply) == ["protection"]


def test_tracks_are_protected_together_or_each_on_its_own(student):
    student.ok("protect_track", track="GRAPHICS")
    assert rules(student("protect_track", track="DATA", together=True)) == ["tracks_not_together"]
    student.ok("protect_track", track="DATA")
    student.ok("move_course", course="DB-201", term=4)
    student.ok("protect_track", track="DATA", together=True)
    assert rules(student("move_course", course="DB-201", term=3)) == ["protection_together"]


def test_a_failure_takes_out_what_needed_it_and_the_course_can_be_retaken(student):
    assert "ALGO-201" in student.ok("record_result", course="PROG-102", result="failed").text
    assert "ALGO-201" not in student.state.courses
    assert status(student, "GRAPHICS") == "closed"
    student.ok("add_course", course="PROG-102", term=3)


def test_a_failure_that_closes_a_protected_track_is_recorded_and_says_so(student):
    student.ok("protect_track", track="GRAPHICS")
    assert "is now closed" in student.ok("record_result", course="PROG-102", result="failed").text
    assert status(student, "GRAPHICS") == "closed"


def test_a_term_off_closes_a_track_and_the_last_safe_moment_says_so(student):
    assert "take GEOM-201 by term 3" in student.ok("list_deadlines").text
    assert "This closed: Graphics" in student.ok("set_term", term=4, credit_cap=0).text
