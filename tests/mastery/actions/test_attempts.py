"""How many sittings and exams a learner has, and what erasing and the teacher do to them."""

from datetime import timedelta

import pytest

from handrail.actions import Stamp
from mastery.engine import gate
from mastery.events import Erased
from tests.mastery.school import Learner, classroom
from tests.mastery.views.test_classes import marks, missed_questions
from tests.support import rules

pytestmark = pytest.mark.django_db


def left(learner):
    return learner.agent.ok("get_learner_state").data["sittings_left"]


def fail(learner):
    learner.page.ok("start_sitting")
    learner.page.ok("submit_exam", leave_blank=True)


def allow(learner):
    learner.teacher.ok("override_gate", decision="extra_sitting", reason="Was unwell.")


@pytest.mark.parametrize(("in_each", "possible"), [(3, 0), (4, 1), (7, 1), (8, 2), (16, 3)])
def test_the_sittings_left_are_those_that_can_be_sat(in_each, possible):
    ada = Learner(classroom(gate=in_each))
    for sat in range(possible):
        assert left(ada) == possible - sat
        fail(ada)
    assert left(ada) == 0
    assert ada.page("start_sitting").status == "refused"


def test_an_extra_sitting_is_one_sitting_at_once_and_says_that_questions_repeat():
    ada = Learner(classroom(gate=4, wait=60))
    assert "that you have not seen" in ada.html()
    fail(ada)
    allow(ada)
    assert left(ada) == 1
    assert "seen some of them before" in ada.html()
    fail(ada)
    assert left(ada) == 0
    assert rules(ada.page("start_sitting")) == ["too_few_items"]


def test_an_extra_sitting_adds_to_those_left_and_lifts_one_wait():
    ada = Learner(classroom(gate=8, wait=60))
    fail(ada)
    allow(ada)
    assert left(ada) == 2
    fail(ada)
    assert (left(ada), rules(ada.page("start_sitting"))) == (1, ["too_soon"])


def test_erasing_progress_keeps_a_passed_gate_and_the_marks_through_a_regrade(site_db):
    ada = Learner()
    ada.sit(recall=1)
    ada.agent.ok("start_exam")
    ada.fill(recall=1)
    ada.agent.ok("submit_exam")
    before = marks(ada.room)
    ada.page.ok("erase_record", scope="progress")
    assert ada.teacher.ok("regrade_record").data["changed"] == 0
    assert (ada.gate, marks(ada.room)) == ("open", before)
    assert missed_questions(ada)[0].responses


def test_an_erasure_stored_by_the_first_release_still_clears_the_marks(clock):
    ada = Learner()
    ada.sit()
    record = ada.agent.state
    Erased.model_validate({}).apply(record, Stamp(99, 1, "page", clock.time))
    assert gate.status(record, record.papers[0].module) == "shut"
    assert record.papers[0].lost_its_marks


def test_the_teacher_gives_an_exam_more_time_after_its_time_is_up(clock):
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    clock.move(timedelta(hours=1))
    assert ada.agent.ok("get_exam_status").data["seconds_left"] == 0
    assert ada.page("extend_paper", minutes=7, reason="I want it.").http_status == 403
    ada.teacher.ok("extend_paper", minutes=7, reason="The site was down.")
    assert ada.agent.ok("get_exam_status").data["seconds_left"] == 420
    ada.fill()
    ada.agent.ok("submit_exam")
    assert "Your exam: 4 of 4 right." in ada.html()


@pytest.mark.parametrize("handed_in", [True, False])
def test_a_voided_exam_is_no_attempt_and_no_first_mark(handed_in, clock):
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    clock.move(timedelta(hours=1))
    if handed_in:
        ada.agent.ok("submit_exam")
    assert "ran out of time" in ada.teacher.client.get(ada.room.get_absolute_url()).text
    ada.teacher.ok("void_paper", paper=1, reason="The site was down.")
    assert rules(ada.teacher("void_paper", paper=1, reason="Again.")) == ["unknown_paper"]
    ada.agent.ok("start_exam")
    ada.fill(recall=1)
    ada.agent.ok("submit_exam")
    (row,) = marks(ada.room)
    assert (row["exam_first"], row["exams"]) == ("3", "1")


def test_a_voided_sitting_can_be_sat_again_at_once_even_in_a_small_bank():
    ada = Learner(classroom(wait=60))
    fail(ada)
    ada.teacher.ok("void_paper", paper=1, reason="The site was down.")
    assert left(ada) == 1
    fail(ada)
    assert left(ada) == 0
