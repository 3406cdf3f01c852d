"""A regrade follows an edited question, and says where it cannot."""

import re

import pytest

from mastery.engine import questions as q
from mastery.models import Question
from tests.mastery.school import Learner, classroom, practise_with

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(site_db):
    """She chose the right answer to a question whose key is wrong."""
    options = [q.Option(text=text, right=text == "Nucleus") for text in ("Nucleus", "Mitocondria")]
    room = classroom()
    practise_with(room, [q.Question(stem="What makes ATP?", body=q.Choice(options=options))])
    ada = Learner(room)
    shown = ada.agent.ok("get_current_question").data["options"]
    ada.agent.ok("submit_answer", answer=[e["id"] for e in shown if e["text"] == "Mitocondria"])
    return ada


def edit(ada, answers):
    form = {"stem": "What makes ATP?", "answers": answers, "dimension": "recall"}
    form |= {"pool": "practice", "module": ada.row(1).question.module_id}
    return ada.teacher.client.post(ada.row(1).question.get_absolute_url(), form, follow=True).text


def questions(ada):
    return ada.teacher.client.get(ada.room.get_absolute_url() + "questions/").text


def regraded(ada):
    ada.teacher.client.post(ada.room.get_absolute_url() + "regrade/")
    return ada.agent.state.practice[0].tries[0]


def test_moving_a_key_and_mending_its_typo_marks_those_who_chose_it_right(ada):
    said = "Those who chose “Mitocondria” count as having chosen “Mitochondria”."
    assert said in edit(ada, "- [x] Mitochondria\n- [ ] Nucleus")
    assert said in questions(ada)
    assert regraded(ada).right


def test_an_answer_that_todays_key_does_not_fit_is_named_and_the_teacher_settles_it(ada):
    edit(ada, "- [ ] Nucleus\n- [x] The powerhouse")
    page = questions(ada)
    assert "1 cannot be regraded" in page
    assert not regraded(ada).right
    url = re.search(r'action="([^"]+/same/[^"]+)"', page)[1]
    ada.teacher.client.post(url, {"old": "Mitocondria", "new": "Nucleus"})
    assert not regraded(ada).right
    ada.teacher.client.post(url, {"old": "Mitocondria", "new": "The powerhouse"})
    assert "cannot be regraded" not in questions(ada)
    assert regraded(ada).right


def test_an_answered_question_is_cancelled_and_not_deleted(ada):
    pk = ada.row(1).question_id
    page = ada.teacher.client.post(ada.row(1).question.get_absolute_url() + "delete/")
    assert "Cancel the question instead" in page.text
    assert Question.objects.filter(pk=pk).exists()


def test_a_question_that_was_deleted_counts_against_nobody_after_a_regrade(ada):
    ada.row(1).question.delete()
    page = questions(ada)
    assert "What makes ATP?" in page
    assert "would change 1 mark," in page
    assert regraded(ada).cancelled
