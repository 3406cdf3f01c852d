"""Learners and teachers are told only what the bank and the record bear out."""

import pytest
from django.utils.html import strip_tags

from mastery.engine import interview
from mastery.engine import questions as q
from mastery.models import Lesson, Question
from tests.mastery.school import TEACH_BACK, Learner, classroom, practise_with, rubric
from tests.support import rules

pytestmark = pytest.mark.django_db

BANANAS = {
    "recall": "Bananas are yellow and they grow in large bunches.",
    "connections": "A banana goes well with ice cream, because both are sweet.",
    "application": "I would peel the banana first, and then slice it into water.",
    "transfer": "Monkeys like to eat bananas, and so do many other animals.",
}


def ordinary(*options):
    """A learner in an imported bank: no lesson, no concepts and dealt dimensions."""
    room = classroom()
    options = options or (q.Option(text="Lima", right=True), q.Option(text="Quito"))
    practise_with(room, [q.Question(stem="Capital of Peru?", body=q.Choice(options=options))])
    room.course.modules.update(title="en_geography")
    Question.objects.update(tagged=False, concept=None)
    Lesson.objects.all().delete()
    return Learner(room)


def test_dimensions_that_an_import_dealt_are_named_nowhere():
    ada = ordinary()
    said = [ada.agent.ok(tool).text for tool in ("get_current_question", "get_hint")]
    said += [ada.answer(False).text, ada.sit(recall=2).text]
    said += [ada.agent.ok(tool).text for tool in ("request_next_action", "get_learner_state")]
    teacher = ada.teacher.client
    pages = [ada.html(), ada.html("?view=model")]
    pages += [teacher.get(each.get_absolute_url()).text for each in (ada.room, ada.document)]
    shown = [strip_tags(page.partition("<main")[2].partition("</main>")[0]) for page in pages]
    assert "fell short in Part 1" in shown[0]
    assert all("only groups of questions" in page for page in shown)
    assert [text for text in said + shown if "recall" in text.lower()] == []
    assert "gap:" not in "".join(shown)


@pytest.mark.parametrize(
    ("comment", "is_shown"), [("That is in Ecuador.", True), ("No, it is Lima.", False)]
)
def test_a_miss_shows_the_banks_feedback_unless_it_gives_the_key(comment, is_shown):
    ada = ordinary(
        q.Option(text="Lima", right=True, feedback="Well done."),
        q.Option(text="Quito", feedback=comment),
    )
    assert (comment in ada.answer(False).text) == (comment in ada.html()) == is_shown
    assert "Well done." not in ada.html()
    assert "misconception behind it" not in ada.html()
    assert "lesson" not in ada.agent.ok("get_hint").text
    assert "Well done." in ada.answer(True).text


def test_a_typed_miss_shows_the_feedback_of_the_answer_that_it_matches():
    room = classroom()
    options = [q.Number(value="7"), q.Number(value="49", right=False, feedback="Take the root.")]
    practise_with(room, [q.Question(stem="Solve it.", body=q.Numeric(options=options))])
    ada = Learner(room)
    ada.agent.ok("get_current_question")
    comments = [ada.agent.ok("submit_answer", answer=[n]).data.get("comment") for n in ("8", "49")]
    assert comments == [None, "Take the root."]


def test_two_tries_at_one_question_show_a_misconception_once():
    ada = Learner()
    ada.answer(False)
    ada.answer(False)
    assert ada.route == "review"
    assert "has shown before" not in ada.html()
    assert "shown 1×" in ada.agent.ok("get_learner_state").text


def test_an_exam_that_borrows_questions_says_so_to_the_learner_and_the_teacher():
    ada = Learner().be_let_through()
    said = "6 of the exam's 10 come from the gate and practice"
    assert "too few exam questions" not in ada.html()
    ada.room.course.exam_size = 10
    ada.room.course.save()
    for page in (ada.html(), ada.teacher.client.get(ada.room.get_absolute_url()).text):
        assert said in page.replace("&#x27;", "'")
    assert said in ada.agent.ok("start_exam").text


def test_a_teach_back_is_only_what_the_learner_typed_about_the_lesson():
    ada = Learner()
    ada.sit()
    made_up = rubric(learner_words=TEACH_BACK["recall"])
    assert rules(ada.agent("score_rubric", scores=made_up)) == ["learner_words"]
    assert rules(ada.agent("write_teach_back", **TEACH_BACK)) == ["withheld"]
    assert rules(ada.page("write_teach_back", **BANANAS)) == ["off_topic"] * 4
    copied = TEACH_BACK | {"recall": "A narrowing bay squeezes the incoming water"}
    assert rules(ada.page("write_teach_back", **copied)) == ["learner_words"]
    ada.page.ok("write_teach_back", **TEACH_BACK)
    assert TEACH_BACK["transfer"] in ada.agent.ok("get_learner_state").text
    assert ada.agent.ok("score_rubric", scores=made_up).data["outcome"] == "confirmed"


@pytest.mark.parametrize(
    ("words", "flaws"),
    [
        ("달이 바닷물을 끌어당겨서 지구 양쪽이 부풀고 밀물이 됩니다.", []),
        ("바나나는 노랗고 달콤해서 원숭이들이 정말 좋아합니다.", ["off_topic"]),
    ],
)
def test_a_korean_teach_back_is_held_to_its_lesson_too(words, flaws):
    lesson = ["달의 인력은 지구의 양쪽에서 바닷물이 부풀게 한다. 이것이 밀물이다."]
    assert [each.rule for each in interview.flaws_in_words({"recall": words}, lesson)] == flaws
