"""A marked paper shows its keys only once the teacher opens it, and then they count as known."""

import pytest

from mastery.engine import grading
from mastery.models import Question
from tests.mastery.school import Learner, choice, classroom, open_for_review
from tests.support import Agent, decide

pytestmark = pytest.mark.django_db


def tab(learner):
    """Without the panel, which repeats what the agent was told."""
    return learner.html("?view=review").partition("<main")[2].partition("</main>")[0]


def sat_exam():
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    ada.fill(recall=1)
    ada.agent.ok("submit_exam")
    return ada


def test_keys_show_only_while_the_teacher_has_that_paper_open():
    ada = Learner(classroom(gate=8))
    ada.sit(recall=2)
    open_for_review(ada.room, "exam")
    assert ada.agent("review_paper").status != "ok"
    open_for_review(ada.room, "sitting")
    assert "Which buoy" not in ada.html("?view=review")
    first = ada.agent.ok("review_paper").data["items"][0]
    assert first["key"] == grading.key(ada.row(1).item)
    page = tab(ada)
    assert (page.count("Which buoy"), page.count("Right answer:")) == (16, 2)
    assert Learner(ada.room, "bo").agent("review_paper").status != "ok"

    ada.page.ok("start_sitting")
    assert ada.agent("review_paper").status != "ok"
    assert "paint" not in ada.html("?view=review")
    ada.page.ok("submit_exam", leave_blank=True)
    teacher = Agent(ada.room.teacher, ada.room.document)
    teacher.ok("set_paper_review", module="part-1", paper="sitting", open=False)
    assert "review_paper" not in ada.agent.tools()
    assert "paint" not in tab(ada)


def test_a_reviewed_question_is_on_no_later_paper():
    ada = Learner()
    ada.sit(recall=2)
    open_for_review(ada.room, "sitting")
    ada.agent.ok("review_paper")
    ada.teacher.ok("override_gate", decision="extra_sitting", reason="Another go.")
    assert ada.page("start_sitting").status == "refused"
    ada.room.course.exam_size = 10
    ada.room.course.save()
    ada.be_let_through().agent.ok("start_exam")
    sitting, exam = ({e.question for e in paper.items} for paper in ada.agent.state.papers)
    assert (len(exam), sitting & exam) == (10, set())


def test_a_review_that_costs_the_retake_asks_the_learner_first():
    ada = sat_exam()
    open_for_review(ada.room, "exam")
    parked = ada.agent("review_paper")
    assert "buoy" not in parked.model_dump_json() + ada.html("?view=review")
    decide(parked, approve=False)
    assert "start_exam" in ada.agent.tools()
    decide(ada.agent("review_paper"))
    assert "start_exam" not in ada.agent.tools()
    assert "Right answer:" in tab(ada)


def test_a_key_that_was_mended_since_the_marking_is_said_to_be():
    ada = sat_exam()
    open_for_review(ada.room, "exam")
    place = next(n for n, e in enumerate(ada.agent.state.papers[0].items) if e.mark.right)
    row = Question.objects.get(servings__number=place + 1)
    row.item = choice(row.item.stem.removeprefix("Which buoy marks ")[:-1], 0, shift=1)
    row.save()
    decide(ada.agent("review_paper"))
    page = tab(ada)
    assert page.count("The key has changed") == 1
    assert page.count("amber paint") == 3
