"""Faults that other quiz tools have shipped, each from a GIFT file to the learner's answer."""

from decimal import Decimal

import pytest

from mastery.engine import grading
from mastery.engine.questions import Number, Numeric, Question
from mastery.formats.detect import read_questions
from tests.mastery.school import Learner, classroom, practise_with


def read(gift):
    parsed = read_questions(gift.encode(), "bank.gift")
    assert parsed.skipped == parsed.problems == []
    (entry,) = parsed.entries
    return entry


@pytest.fixture
def marked(db):
    """Serves one question again and again, and gives the answers that were marked right."""

    def accepted(gift, *answers):
        room = classroom()
        practise_with(room, [read(gift).question])
        ada, found = Learner(room), []
        for answer in answers:
            options = ada.agent.ok("get_current_question").data["options"]
            given = [each["id"] for each in options if each["text"] in answer] or [answer]
            if ada.agent.ok("submit_answer", answer=given).data["correct"]:
                found.append(answer)
        return found

    return accepted


def test_an_escape_does_not_lose_the_question():
    """https://github.com/csev/gift2qti/issues/7"""
    entry = read(r"::Q1 T/F:: 1+1\=2 {T}")
    assert (entry.question.type, entry.as_json()["stem"]) == ("truefalse", "1+1=2")
    assert grading.key(entry.question) == ["True"]


def test_a_category_line_is_not_read_as_a_question():
    """https://github.com/fuhrmanator/GIFT-grammar-PEG.js/issues/36"""
    entry = read("$CATEGORY: $course$/top/Sets: Unit 4\n\nA set has an order. {F}")
    assert entry.category.endswith("Sets: Unit 4")


def test_ticking_every_box_is_not_right(marked):
    """https://github.com/studentquiz/moodle-mod_studentquiz/issues/20"""
    assert marked("Primes? {~%50%2 ~%50%3 ~4}", "2 3 4", "2", "2 3") == ["2 3"]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [("4", ["3.6", "4.4"], ["3.59", "4.44"]), ("-100", ["-110", "-90"], ["-111", "-89", "100"])],
)
def test_a_percent_tolerance_is_of_the_key(key, right, wrong):
    """https://github.com/openedx/openedx-platform/pull/3489"""
    question = Question(
        stem="?", body=Numeric(options=[Number(value=key, tolerance=Decimal(10), percent=True)])
    )
    assert [e for e in right + wrong if grading.grade(question, "seed", [e]).right] == right


def test_both_edges_of_a_tolerance_are_right(marked):
    """https://github.com/numbas/Numbas/issues/76"""
    assert marked("One? {#1.0:0.1}", "1.1", "0.9", "1.1000001") == ["1.1", "0.9"]


def test_a_minus_sign_is_kept(marked):
    """https://github.com/Submitty/Submitty/pull/12569"""
    assert marked("How far? {#-5.5:0.5}", "5.5", "-5.5", "\u22125.5") == ["-5.5", "\u22125.5"]


def test_an_imported_number_is_not_compared_as_text(marked):
    """https://github.com/Simon-Initiative/oli-torus/issues/1203"""
    assert marked("How many? {#5}", "50", "500", "5.0") == ["5.0"]


@pytest.mark.parametrize(("key", "typed"), [("don't", "don\u2019t"), ("don\u2019t", "don't")])
def test_a_curly_apostrophe_is_an_apostrophe(marked, key, typed):
    """https://github.com/h5p/h5p-blanks/issues/83"""
    assert marked(f"Shorten: do not. {{={key}}}", typed, "dont") == [typed]
