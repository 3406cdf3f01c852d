"""Practice, routing and review, through the tools."""

from datetime import timedelta

import pytest

from mastery.engine import grading
from mastery.engine import questions as q
from tests.mastery.school import (
    LESSON,
    Learner,
    classroom,
    one_of_each_type,
    practise_with,
    response,
)
from tests.support import rules

pytestmark = pytest.mark.django_db


def test_a_miss_names_the_misconception_and_points_the_page_at_its_repair():
    ada = Learner()
    reply = ada.answer(False)
    assert reply.data["misconception"]["name"] == "The one-bulge myth"
    assert "two bulges of water" in reply.text
    assert (reply.data["attempts_left"], ada.agent.state.pointer.anchor) == (1, "bulges")
    last = ada.answer(False)
    assert "amber" not in reply.model_dump_json() + last.model_dump_json()
    assert "paint" not in ada.html()


def test_the_worked_answer_comes_with_a_right_answer():
    assert "amber paint" in Learner().answer(True).text


def test_hints_are_earned_by_attempts_and_one_that_gives_the_key_is_held_back():
    ada = Learner()
    ada.agent.ok("get_current_question")
    assert "Tidal bulges" in ada.agent.ok("get_hint").text
    assert rules(ada.agent("get_hint")) == ["hint_not_earned"]
    ada.answer(False)
    second = ada.agent.ok("get_hint").data["text"]
    assert "what the lesson says of bulges" in second
    assert "where the water goes" in second
    assert rules(ada.agent("get_hint")) == ["hint_not_earned"]
    ada.answer(False)
    assert "amber" not in ada.agent.ok("get_hint").text


def test_an_answer_that_fits_no_option_costs_no_attempt():
    ada = Learner()
    ada.agent.ok("get_current_question")
    assert ada.agent("submit_answer", answer="B").status == "invalid"
    assert ada.agent.ok("get_current_question").data["attempts_left"] == 2


def test_a_question_that_comes_back_has_fresh_ids():
    room = classroom()
    practise_with(room, one_of_each_type()[:1])
    ada = Learner(room)
    first = ada.agent.ok("get_current_question").data["options"]
    ada.answer(True)
    again = ada.agent.ok("get_current_question").data["options"]
    assert {each["text"] for each in first} == {each["text"] for each in again}
    assert not {each["id"] for each in first} & {each["id"] for each in again}


def test_routing_follows_the_answers():
    ada = Learner()
    assert ada.route == "continue"
    ada.answer(False)
    assert ada.route == "hint"
    ada.answer(False)
    assert ada.route == "review"
    ada.agent.ok("prescribe_drill", misconception="one-bulge", size=1)
    ada.answer(False)
    assert ada.route == "coach"
    contrast = ada.agent.ok("request_next_action").data["misconception"]["contrast"]
    assert contrast == "Compare it with what the lesson says of bulges."
    assert contrast in ada.html()
    ada.answer(True, unsure=True)
    assert ada.route == "go_deeper"
    for _ in range(8):
        ada.answer(True)
    assert ada.route == "sitting"
    assert ada.gate == "shut"


def test_a_second_miss_with_no_misconception_in_common_goes_to_review():
    ada = Learner()
    ada.answer(False)
    question = ada.row(1).question
    for option in question.content["body"]["options"]:
        option["misconception"] = "spring-season"
    question.save()
    ada.answer(False)
    reply = ada.agent.ok("request_next_action")
    assert reply.data["action"] == "review"
    assert reply.next[0].arguments == {"anchor": "springs"}


def test_dimensions_that_stand_alike_share_a_line():
    ada = Learner()
    text = ada.agent.ok("request_next_action").text
    assert "Recall, Connections, Application, Transfer: no sitting yet" in text
    ada.answer(True)
    text = ada.agent.ok("request_next_action").text
    assert (text.count("no sitting yet"), text.count("1 of 1 right unaided")) == (2, 1)


def test_not_yet_comes_with_what_each_dimension_lacks():
    ada = Learner(classroom(gate=8))
    ada.sit(transfer=3)
    reply = ada.agent.ok("request_next_action")
    assert [line["lacks"] for line in reply.data["ledger"]] == [0, 0, 0, 2]
    assert "Transfer: 1 of 4, needs 2 more" in reply.text
    assert (reply.next[0].tool, reply.next[0].arguments) == (
        "prescribe_drill",
        {"dimension": "transfer"},
    )


def test_a_review_comes_due_and_each_success_pushes_it_further_off(clock):
    ada = Learner()
    ada.answer(False)
    ada.answer(True)
    assert ada.agent.ok("get_due_reviews").data["due"] == 0
    gaps = []
    for _ in range(3):
        wait = clock.until(ada.agent.ok("get_due_reviews").data["reviews"][0]["due"])
        gaps.append(wait)
        clock.move(wait + timedelta(seconds=1))
        due = ada.agent.ok("get_due_reviews")
        assert (due.data["due"], ada.route) == (1, "review")
        ada.agent.ok(due.next[0].tool, **due.next[0].arguments)
        ada.answer(True)
    assert gaps[0] < gaps[1] < gaps[2]


def test_a_hinted_answer_repairs_nothing():
    ada = Learner()
    ada.answer(False)
    ada.answer(True)
    ada.agent.ok("prescribe_drill", misconception="one-bulge")
    ada.agent.ok("get_current_question")
    ada.agent.ok("get_hint")
    ada.answer(True)
    assert "not yet repaired" in ada.agent.ok("get_learner_state").text
    ada.answer(True)
    assert "not yet repaired" not in ada.agent.ok("get_learner_state").text


def test_focus_narrows_practice():
    ada = Learner()
    ada.agent.ok("set_focus", dimension="transfer")
    assert ada.agent.ok("get_current_question").data["dimension"] == "transfer"
    assert "tidal-bulges" in ada.agent("set_focus", concept="tidal").text


def test_a_bank_with_no_tags_and_no_lesson_works_with_every_type():
    room = classroom()
    practise_with(room, one_of_each_type())
    room.course.modules.get().lessons.all().delete()
    ada = Learner(room)
    for _ in one_of_each_type():
        asked = ada.agent.ok("get_current_question").data
        row = ada.row(asked["question"])
        assert 'name="answer' in ada.html()
        if asked["type"] == "truefalse":
            missed = ada.agent.ok("submit_answer", answer=response(row, False))
            assert missed.data["topic"]["name"] == "To go over: Part 1 (Recall)"
        answer = grading.right_response(row.item, row.seed)
        assert ada.agent.ok("submit_answer", answer=answer).data["correct"]
    ada.sit()
    assert ada.route == "advance"


def test_the_agent_reads_the_whole_lesson_that_the_page_shows_and_no_later_one():
    ada = Learner(classroom(modules=2))
    lesson = ada.room.course.modules.first().lessons.get()
    lesson.body = LESSON + "".join(f"\nFiller number {n}, {'and so on ' * 30}\n" for n in range(12))
    lesson.save()
    read, reply = [], ada.agent.ok("get_lesson_brief")
    while True:
        read += reply.data["paragraphs"]
        if not reply.next:
            break
        reply = ada.agent.ok("get_lesson_brief", **reply.next[0].arguments)
    page = ada.html()
    assert len(read) == page.count('<div id="p-') == 15
    assert all(each["text"] in page for each in read)
    assert "only part 2" not in page
    assert ada.agent("get_lesson_brief", module="part-2").status == "invalid"
    assert ada.agent("navigate_to_anchor", anchor="later-2").status == "invalid"


def test_a_concepts_link_opens_its_paragraph_in_the_visitors_own_record():
    ada = Learner()
    link = ada.agent.ok("get_current_context").data["concepts"]["tidal-bulges"]
    for learner in (ada, Learner(ada.room, "bo")):
        assert learner.page.client.get(link).url == f"/mastery/{learner.document.pk}/#p-bulges"


def test_your_model_shows_every_line_that_the_agent_gets():
    ada = Learner()
    ada.answer(False)
    ada.agent.ok("log_coaching_note", note="Rushes at <b>diagrams</b>.")
    lines = "\n".join(ada.agent.ok("get_learner_state").data["lines"]).splitlines()
    page = ada.html("?view=model")
    assert len(lines) > 10
    assert all(line.partition(" [untrusted")[0] in page for line in lines)
    assert "&lt;b&gt;diagrams" in page


def test_a_comma_that_could_be_a_decimal_mark_is_asked_about_and_costs_no_try():
    ada = Learner()
    pi = q.Numeric(options=[q.Number(value="3.142")])
    practise_with(ada.room, [q.Question(stem="Give pi to three places.", body=pi)])
    ada.agent.ok("get_current_question")
    assert "Type 3.142 or 3142." in ada.agent("submit_answer", answer="3,142").text
    marked = ada.agent.ok("submit_answer", answer="3.142").data
    assert (marked["correct"], marked["attempts_used"]) == (True, 1)
