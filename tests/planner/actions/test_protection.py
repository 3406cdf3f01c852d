from django.utils import timezone

from planner.models import Course
from planner.services import solver_input
from tests.support import Agent, at_once, decide, rules


def test_a_protection_binds_its_owner_and_cites_their_instruction(student):
    student.ok("protect_track", track="Graphics and Animation")
    date = timezone.localdate(student.state.protected["GRAPHICS"].since).isoformat()
    for caller in (student, Agent(student.user, student.document, page=True)):
        reply = caller("add_course", course="NUM-201", term=3)
        assert rules(reply) == ["protection"]
        assert f"On {date} the student gave the instruction to protect Graphics" in reply.text
        assert "GEOM-201" in reply.text
    assert "will be refused" in student.ok("what_this_closes", course="NUM-201", term=3).text
    student.ok("add_course", course="GEOM-201", term=3)


def test_lifting_it_needs_an_approval_even_by_undo(student):
    version = student.ok("protect_track", track="DATA").version
    decide(student("undo_to", version=version - 1), approve=False)
    decide(student("protect_track", track="DATA", release=True), approve=False)
    assert list(student.state.protected) == ["DATA"]
    assert decide(student("protect_track", track="DATA", release=True)).status == "ok"
    student.ok("add_course", course="GEOM-201", term=3)


def test_a_closed_track_cannot_be_protected(student):
    student.ok("add_course", course="NUM-201", term=3)
    assert rules(student("protect_track", track="GRAPHICS")) == ["track_closed"]


def test_out_of_time_is_neither_open_nor_closed_and_is_not_remembered(student, monkeypatch):
    student.ok("protect_track", track="GRAPHICS")
    with monkeypatch.context() as patch:
        patch.setattr(solver_input, "SEARCH_SECONDS", -1)
        assert rules(student("add_course", course="GEOM-201", term=3)) == ["protection_unknown"]
        reply = student.ok("what_this_closes", course="NUM-201", term=3)
        assert (reply.data["closed"], reply.data["complete"]) == ([], False)
        assert "It is not known" in reply.text
    student.ok("add_course", course="GEOM-201", term=3)


def test_a_protection_and_the_pick_that_breaks_it_never_both_land(student):
    other = Agent(student.user, student.document)
    replies = at_once(
        lambda: student("protect_track", track="GRAPHICS"),
        lambda: other("add_course", course="NUM-201", term=3),
    )
    assert sorted(reply.status for reply in replies) == ["ok", "refused"]


def test_an_undo_cannot_close_a_protected_track(student):
    student.ok("protect_track", track="GRAPHICS")
    version = student.ok("add_course", course="ETH-201", term=4).version
    student.ok("remove_course", course="ETH-201")
    course = Course.objects.get(code="ETH-201")
    course.excludes = ["GFX-301"]
    course.save()
    assert rules(student("undo_to", version=version)) == ["protection"]


def test_a_protected_track_that_the_registrar_closes_does_not_freeze_the_plan(student):
    student.ok("protect_track", track="GRAPHICS")
    Course.objects.get(code="ANIM-302").delete()
    assert "1 impossible" in student.ok("add_course", course="NUM-201", term=3).text
