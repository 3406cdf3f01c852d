import pytest

from planner.demo import seed
from planner.models import Course
from tests.support import rules


def test_the_demo_plan_has_room_for_one_course_in_term_3_and_nothing_protected(student):
    seed({"student": student.user})  # A second run changes nothing.
    plan = student.ok("plan_status").data
    assert [term["credits"] for term in plan["terms"]] == [30, 30, 24, 0, 0, 0]
    assert [(t["status"], t["protected_since"]) for t in plan["tracks"]] == [("open", None)] * 4
    assert student.user.memberships.count() == 1


def test_a_write_answers_with_the_resulting_state(student):
    added = student.ok("add_course", course=" num 201", term=3).text
    assert "This closed: Graphics and Animation." in added
    assert "Term 3 (Autumn), 30 of 30 credits" in added
    assert "reopened: Graphics and Animation" in student.ok("remove_course", course="Num201").text


def test_a_term_leaves_out_only_the_rare_fields_that_are_empty(student):
    term = student.ok("plan_status").data["terms"][0]
    assert " ".join(term) == "number name credits cap courses failed past summer"
    course = "code title credits problems completed exempt waived assumed"
    assert " ".join(term["courses"][0]) == course


def test_a_write_details_only_what_it_changed_and_keeps_every_position(student):
    reply = student.ok("add_course", course="NUM-201", term=3)
    whole = student.ok("plan_status").data
    assert ("Term 1" in reply.text, reply.next) == (False, [])
    for name, changed in [("terms", 2), ("tracks", 0)]:
        for at, (given, full) in enumerate(zip(reply.data[name], whole[name], strict=True)):
            assert given.items() <= full.items()
            assert (given == full) is (at == changed)
    assert "Term 3 (Autumn), 24 of 30" in student.ok("remove_course", course="NUM-201").text


def test_an_audit_gives_its_graph_only_when_asked(student):
    assert student.ok("audit_track", track="DATA").data["graph"] is None
    assert student.ok("audit_track", track="DATA", graph=True).data["graph"]["edges"]


def test_add_course_gives_every_fault_at_once(student):
    Course.objects.create(
        catalogue_id=student.state.catalogue,
        code="BAD-1",
        title="Breaks every rule",
        credits=12,
        terms=["Spring"],
        requires={"course": "ML-301"},
        excludes=["PROG-101"],
    )
    student.ok("protect_track", track="graphics")
    before = student.state
    reply = student("add_course", course="BAD-1", term=3)
    assert rules(reply) == ["term_offered", "prerequisite", "credit_cap", "exclusion", "protection"]
    assert all(fault["remedy"] for fault in reply.data["faults"])
    assert student.state == before


def test_a_refused_course_is_offered_the_first_term_where_it_fits(student):
    (step,) = student("add_course", course="TEST-202", term=3).next
    assert step.arguments == {"course": "TEST-202", "term": 4}
    student.ok(step.tool, **step.arguments)


def test_a_course_stays_while_another_depends_on_it(student):
    reply = student("remove_course", course="DISC-101")
    assert rules(reply) == ["depended_on"]
    student.ok("remove_course", course="ALGO-201")
    student.ok("remove_course", course="DISC-101")
    assert rules(student("remove_course", course="DISC-101")) == ["not_planned"]


def test_a_wrong_name_or_term_gets_the_right_ones(student):
    for tool, arguments, hint in [
        ("add_course", {"course": "NUM-210", "term": 3}, "are: NUM-201 (Numerical Methods)"),
        ("what_this_closes", {"course": "geometry"}, "are: GEOM-201"),
        ("protect_track", {"track": "Grafics"}, "are: GRAPHICS (Graphics and Animation)"),
        ("add_course", {"course": "NUM-201", "term": 7}, "1 to 6"),
    ]:
        reply = student(tool, **arguments)
        assert reply.status == "invalid"
        assert hint in reply.text


def test_search_finds_by_code_or_title_and_says_where_a_course_fits(student):
    def codes(**arguments):
        return [c["code"] for c in student.ok("search_courses", **arguments).data["courses"]]

    assert codes(query="gfx") == ["GFX-202", "GFX-301"]
    assert codes(query="LEARNING deep") == ["ML-302"]
    assert codes(query="gfx", term=4, track="graphics") == ["GFX-202"]
    assert "Fits term 3, 5." in student.ok("search_courses", query="num 201").text
    assert "NUM-201" in student.ok("search_courses", query="numericl").text


@pytest.mark.parametrize(
    ("course", "track", "blocking"),
    [
        ("NUM-201", "Graphics and Animation", "GEOM-201"),
        ("GEOM-201", "Data and Machine Learning", "NUM-201"),
    ],
)
def test_each_side_of_the_demos_fork_closes_the_other(student, course, track, blocking):
    before = student.state
    reply = student.ok("what_this_closes", course=course)
    [closed] = reply.data["closed"]
    assert (reply.data["term"], closed["name"]) == (3, track)
    assert blocking in closed["courses"]
    assert track in reply.text
    assert blocking in reply.text
    assert student.state == before


def test_what_this_closes_refuses_a_pick_that_the_rules_forbid(student):
    assert rules(student("what_this_closes", course="GFX-202", term=4)) == ["prerequisite"]


def test_an_open_track_comes_with_a_schedule_that_add_course_accepts(student):
    reply = student.ok("plan_status", track="graphics and  animation")
    assert "Term 3: GEOM-201" in reply.text
    for course, term in sorted(reply.data["tracks"][0]["schedule"].items(), key=lambda s: s[1]):
        student.ok("add_course", course=course, term=term)
    assert "already finish it" in student.ok("plan_status", track="GRAPHICS").text
