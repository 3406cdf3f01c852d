"""A teacher's gates, dates and extensions, as learners then meet them."""

from datetime import UTC, datetime, timedelta
from math import comb

import pytest

from mastery.engine import grading
from mastery.models import Question
from mastery.services import enrolling, marks
from tests.mastery.school import Learner, classroom, one_of_each_type
from tests.support import Agent, rules

pytestmark = pytest.mark.django_db

QUIZ = {"module": "part-1", "size": 10, "overall": True, "pass_mark": 7, "minutes": 15}


@pytest.fixture
def room(clock):
    clock.time = datetime(2031, 3, 1, 12, tzinfo=UTC)
    return classroom(modules=2)


@pytest.fixture
def teacher(room):
    return Agent(room.teacher, room.document)


def sit(learner, misses):
    learner.page.ok("start_sitting")
    missed = [item.dimension for item in learner.agent.state.paper.items[:misses]]
    learner.fill(**{each: missed.count(each) for each in missed})
    return learner.agent.ok("submit_exam")


def allowed(learner):
    paper = learner.agent.state.papers[-1]
    return round((paper.deadline - paper.started) / timedelta(minutes=1))


def test_a_ten_question_quiz_has_exact_odds_and_passes_at_its_mark(room, teacher):
    exact = sum(comb(10, n) * 0.25**n * 0.75 ** (10 - n) for n in range(7, 11))
    assert teacher.ok("gate_odds", **QUIZ).data["guesser"] == pytest.approx(exact)
    assert room.course.modules.first().gate_size == 16
    assert "only 1 of its 3 sittings" in teacher.ok("set_gate", **QUIZ).text
    ada, bo = Learner(room), Learner(room, "bo")
    assert (sit(ada, 3).data["gate"], sit(bo, 4).data["gate"]) == ("open", "shut")
    assert (len(ada.agent.state.papers[0].items), allowed(ada)) == (10, 15)
    assert "had 6 of 10 right, and needed 7" in bo.html()
    assert ada.teach_back().data["outcome"] == "confirmed"
    teacher.ok("set_gate", module="part-1", pass_mark=5)
    assert bo.gate == "shut"


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({"size": 10, "pass_mark": 2}, "gate_size"),
        ({"pass_mark": 5}, "pass_mark"),
        ({"size": 10, "overall": True}, "pass_mark"),
    ],
)
def test_a_gate_that_makes_no_sense_is_refused(teacher, settings, rule):
    assert rules(teacher("set_gate", module="part-1", **settings)) == [rule]


def test_only_a_teacher_of_the_course_sets_its_gates(room, teacher):
    Agent(room.teacher, room.course.document).ok("set_gate", module="part-1", minutes=20)
    room.course.teachers.clear()
    assert rules(teacher("set_gate", module="part-1", minutes=30)) == ["not_author"]


def test_part_credit_counts_in_the_exam_and_survives_a_regrade(site_db, room, teacher):
    module = room.course.modules.first()
    module.questions.filter(pool="exam").delete()
    for _ in range(4):
        Question.objects.create(module=module, pool="exam", item=one_of_each_type()[0])
    teacher.ok("set_gate", module="part-1", part_credit=True, marked_by="exam")
    ada = Learner(room).be_let_through()
    ada.agent.ok("start_exam")
    for place in range(1, 5):
        key = grading.right_response(ada.row(place).item, ada.row(place).seed)
        ada.page.ok("answer_item", item=place, answer=key[: 1 + (place == 1)])
    assert "1 of 4 right. With part credit: 2.5 of 4." in ada.agent.ok("submit_exam").text
    teacher.ok("set_gate", module="part-1", part_credit=False)
    assert ada.teacher.ok("regrade_record").data["changed"] == 0
    assert marks.mark(ada.agent.state, room.course.modules.first()).percent == 62.5


def test_dates_bind_each_section_in_the_time_zone_of_the_class(room, teacher, clock):
    ada, bo = Learner(room), Learner(room, "bo")
    enrolling.enrol(room, bo.user, section="B")
    teacher.ok("set_module_dates", module="part-1", opens="2031-03-02T09:00", due="2031-03-03")
    teacher.ok("edit_class", time_zone="Asia/Seoul")
    reply = teacher.ok("set_module_dates", module="part-1", section="B", opens="2031-03-01")
    assert "B: Opens: 2031-03-01 00:00 KST. Due: 2031-03-03 23:59 KST." in reply.text
    assert rules(ada.page("start_sitting")) == ["not_open"]
    assert rules(ada.be_let_through().agent("start_exam")) == ["not_open"]
    bo.page.ok("start_sitting")
    clock.move(timedelta(hours=12))
    ada.agent.ok("start_exam")


def test_a_learner_goes_on_once_a_module_is_due_and_an_extension_brings_them_back(
    room, teacher, clock
):
    ada, bo = Learner(room), Learner(room, "bo")
    for module in ("part-1", "part-2"):
        teacher.ok("set_module_dates", module=module, due=f"2031-03-0{module[-1]}T12:10")
    bo.page.ok("start_sitting")
    clock.move(timedelta(minutes=20))
    bo.fill()
    assert bo.agent.ok("submit_exam").data["gate"] == "open"
    assert "Module 2 of 2" in ada.agent.ok("get_learner_state").text
    assert teacher.ok("class_progress").data["gates"] == {"past due": 1, "open": 1}
    clock.move(timedelta(days=1))
    assert rules(ada.page("start_sitting")) == ["past_due"]
    hers = {"learner": ada.document.enrolment.handle}
    assert rules(teacher("give_extension", **hers, module="part-1", due="2031-03-01")) == [
        "not_later"
    ]
    teacher.ok("give_extension", **hers, module="part-1", due="2031-03-05")
    teacher.ok("set_extra_time", **hers, percent=50)
    ada.page.ok("start_sitting")
    assert (ada.agent.state.paper.module, allowed(ada)) == (room.course.modules.first().pk, 68)
    assert rules(bo.page("start_sitting")) == ["past_due"]
    ada.fill(recall=4)
    assert "Module 2 of 2" in ada.agent.ok("submit_exam").text
    again = teacher.ok("give_extension", **hers, module="part-1", due="2031-03-06")
    assert "no sitting left" in again.text


@pytest.mark.parametrize(
    ("dates", "rule"),
    [
        ({"due": "03/04/2031"}, "date"),
        ({"due": "2031-02-30"}, "date"),
        ({"due": "2031-03-09T02:30"}, "date"),
        ({"opens": "2031-03-05", "due": "2031-03-04"}, "due_first"),
        ({"due": "2031-03-04", "section": "Z"}, "unknown_section"),
    ],
)
def test_bad_dates_are_refused(room, teacher, dates, rule):
    teacher.ok("edit_class", time_zone="America/Chicago")
    assert rules(teacher("set_module_dates", module="part-1", **dates)) == [rule]
    assert not room.dates.exists()


def test_an_agent_sees_learners_by_handle_only(room, teacher):
    ada = Learner(room, "lovelace")
    enrolling.enrol(room, ada.user, "Ada Byron", student_id="S1815", email="ada@example.org")
    enrolling.invite(room, "Mary Somerville")
    ada.sit(recall=4)
    handle = ada.document.enrolment.handle
    replies = [
        *map(teacher.ok, ("get_class", "class_progress", "question_statistics")),
        teacher.ok("learner_answers", learner=handle),
        teacher.ok("set_extra_time", learner=handle, percent=25),
    ]
    said = " ".join(each.model_dump_json() for each in replies)
    assert f"{handle}: Shut, sittings: 1, best sitting: 12 of 16." in said
    for private in ("lovelace", "Byron", "S1815", "example.org", "Somerville"):
        assert private not in said
    assert rules(ada.agent("class_progress")) == ["role"]
    stranger = Learner(classroom("other", teacher="t2"), "cy").document.enrolment.handle
    assert rules(teacher("learner_answers", learner=stranger)) == ["unknown_learner"]


def test_a_quiz_can_have_no_exam(room, teacher):
    assert rules(teacher("set_gate", module="part-1", has_exam=False, marked_by="exam")) == [
        "no_exam"
    ]
    ada = Learner(room)
    ada.sit()
    url = ada.document.get_absolute_url()
    assert "You can take the exam" in ada.page.client.get(url).text
    assert "It has no exam." in teacher.ok("set_gate", module="part-1", has_exam=False).text
    assert "ake the exam" not in ada.page.client.get(url).text
    assert ada.agent("start_exam").status != "ok"
    ada.agent.ok("advance_module")


def test_the_page_offers_no_exam_once_it_is_due(room, teacher):
    ada = Learner(room)
    ada.sit()
    teacher.ok("set_module_dates", module="part-1", due="2020-01-01")
    assert "ake the exam" not in ada.page.client.get(ada.document.get_absolute_url()).text


def test_a_learner_with_no_sitting_left_is_not_told_not_yet(room, teacher):
    reply = teacher.ok("set_gate", module="part-1", sittings=1, size=4, pass_mark=1)
    assert "Each learner gets their own draw of 4" in reply.text
    ada = Learner(room)
    ada.sit(recall=1)
    assert (
        "<strong>Not passed.</strong>" in ada.page.client.get(ada.document.get_absolute_url()).text
    )
