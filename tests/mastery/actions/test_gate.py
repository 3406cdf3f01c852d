"""The gate, the interview, the exam and the debrief."""

from datetime import timedelta
from fractions import Fraction
from itertools import permutations, product
from math import prod

import pytest

from mastery.engine import odds
from tests.mastery.school import TEACH_BACK, Learner, classroom, rubric
from tests.support import decide, rules

SHUT = {
    *("get_learner_state", "get_current_context", "get_lesson_brief", "navigate_to_anchor"),
    *("log_coaching_note", "get_current_question", "submit_answer", "get_hint"),
    *("request_next_action", "prescribe_drill", "score_rubric", "set_lesson_aim", "set_focus"),
    "get_due_reviews",
}
OPEN = SHUT | {"advance_module", "start_exam"}
TESTING = {"get_exam_status", "submit_exam"}

pytestmark = pytest.mark.django_db


def test_the_roster_follows_the_gate_and_replies_announce_it():
    ada = Learner(classroom(modules=2))
    assert set(ada.agent.tools()) == SHUT
    ada.page.ok("start_sitting")
    assert set(ada.agent.tools()) == TESTING
    ada.fill(recall=1, transfer=1)
    appeared = ada.agent.ok("submit_exam").text.partition("now exist")[2]
    assert "advance_module" in appeared
    assert "start_exam" in appeared
    assert set(ada.agent.tools()) == OPEN
    ada.agent.ok("start_exam")
    assert set(ada.agent.tools()) == TESTING
    ada.agent.ok("submit_exam")
    assert set(ada.agent.tools()) == OPEN | {"get_exam_debrief", "compose_debrief"}
    ada.agent.ok("advance_module")
    assert "2.0" in ada.agent.ok("get_current_question").text
    assert set(ada.agent.tools()) == SHUT


def test_a_high_average_does_not_open_it_and_sittings_are_never_mixed():
    ada = Learner(classroom(gate=12))
    assert ada.sit(recall=2).data["right"] == 14
    ada.sit(transfer=2)
    assert ada.gate == "shut"
    ada.sit(recall=1, connections=1, application=1, transfer=1)
    assert ada.gate == "open"
    served = [item.question for item in ada.agent.state.paper_items()]
    assert len(set(served)) == 48


def test_sittings_are_spaced_and_capped_and_then_go_to_the_teacher(clock):
    ada = Learner(classroom(gate=16, wait=60))
    for _ in range(2):
        ada.page.ok("start_sitting")
        ada.page.ok("submit_exam", leave_blank=True)
        assert rules(ada.page("start_sitting")) == ["too_soon"]
        clock.move(timedelta(hours=1))
    ada.page.ok("start_sitting")
    ada.page.ok("submit_exam", leave_blank=True)
    clock.move(timedelta(hours=1))
    assert rules(ada.page("start_sitting")) == ["no_sittings_left"]
    assert ada.route == "teacher"


def test_an_item_is_spent_when_served():
    ada = Learner(classroom(gate=7))
    ada.page.ok("start_sitting")
    assert ada.page.ok("submit_exam", leave_blank=True).data["right"] == 0
    assert rules(ada.page("start_sitting")) == ["too_few_items"]


def test_only_the_learner_can_give_up_a_sitting():
    ada = Learner()
    ada.page.ok("start_sitting")
    assert rules(ada.agent("submit_exam")) == ["unfinished"]
    asked = ada.agent("submit_exam", leave_blank=True)
    assert asked.status == "awaiting_approval"
    assert ada.agent.state.paper is not None
    assert decide(asked).data["right"] == 0
    assert ada.agent.state.paper is None


def test_an_interview_can_never_open_a_gate():
    ada = Learner(classroom(gate=8))
    assert set(ada.teach_back().data["kept"].values()) == {0}
    ada.sit(recall=2)
    judged = ada.teach_back()
    assert "recall 2 (clamped from 4)" in judged.text
    assert ada.gate == "shut"


def test_an_interview_confirms_a_gate():
    ada = Learner()
    ada.sit()
    assert len(ada.agent.ok("request_next_action").data["teach_back"]) == 4
    assert ada.teach_back(3).data["outcome"] == "confirmed"
    assert ada.route == "advance"


def test_a_held_gate_waits_for_the_teacher_whatever_the_agent_or_learner_does():
    ada = Learner(classroom(gate=8))
    ada.sit()
    ada.page.ok("write_teach_back", **TEACH_BACK)
    scores = rubric()
    scores[1]["score"] = 2
    assert "advance_module" in ada.agent.ok("score_rubric", scores=scores).text.partition("went")[2]
    assert rules(ada.agent("score_rubric", scores=rubric())) == ["held"]
    ada.page.ok("erase_record", scope="progress")
    assert (ada.gate, ada.route) == ("held", "teacher")
    assert ada.be_let_through().gate == "open"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"lesson_quote": "The Moon raises a single bulge of water"}, "not a passage"),
        ({"lesson_quote": "bulges"}, "not a passage"),
        ({"lesson_quote": "Which buoy marks practice recall"}, "from a question"),
        ({"learner_words": "The Moon and the Sun pull the water."}, "not what the learner typed"),
        ({"dimension": "transfer"}, "missing or repeated"),
    ],
)
def test_a_score_needs_the_learners_words_and_the_lessons(change, said):
    ada = Learner()
    ada.agent.ok("get_current_question")
    reply = ada.teach_back(**change)
    assert reply.status == "refused"
    assert said in reply.text


def test_a_learner_with_no_agent_completes_the_course():
    ada = Learner()
    ada.sit()
    assert "so is the course" in ada.page.ok("advance_module").text
    assert ada.route == "finished"


def test_the_debrief_takes_the_agents_order_and_refuses_what_the_record_does_not_show():
    ada = Learner()
    ada.answer(False)
    ada.be_let_through().agent.ok("start_exam")
    ada.fill(recall=1)
    ada.agent.ok("submit_exam")
    ids = [scene["id"] for scene in ada.agent.ok("get_exam_debrief").data["scenes"]]
    assert ids == ["practice", "unrepaired:one-bulge", "exam", "teacher", "ahead"]
    for scene, narration in [
        ("repaired:one-bulge", ""),
        ("unrepaired:one-bulge", "You have mastered this."),
        ("exam", "You scored 100."),
        ("exam", "Nine right!"),
        ("exam", "A perfect paper."),
        ("exam", "The spring-season myth tripped you."),
    ]:
        reply = ada.agent("compose_debrief", scenes=[{"scene": scene, "narration": narration}])
        assert rules(reply) == ["unsupported_claim"], narration
    script = [{"scene": "exam", "narration": "Three of four: well done."}]
    played = ada.agent.ok("compose_debrief", scenes=script).data["scenes"]
    assert (played[0]["id"], len(played)) == ("exam", 5)
    assert "Three of four: well done." in ada.html()


def test_the_odds_are_the_published_ones():
    chances = [float(odds.pass_chance([[p] * 12] * 4)) for p in (0.25, 0.6, 0.9)]
    assert chances == pytest.approx([0.0000199, 0.145, 0.993], rel=0.003)


def test_the_odds_for_unequal_items_match_counting_every_draw():
    pool = [Fraction(1, n) for n in (1, 2, 2, 3, 4, 5)]
    draws = list(permutations(pool, 4))
    counted = sum(
        prod(p if right else 1 - p for p, right in zip(draw, rights, strict=True))
        for draw in draws
        for rights in product((0, 1), repeat=4)
        if sum(rights) >= 3
    )
    assert odds.pass_chance([pool]) == counted / len(draws)
