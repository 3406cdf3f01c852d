"""The odds of any gate, part credit, and item statistics, each against a second method."""

from fractions import Fraction
from itertools import permutations, product
from math import prod, sqrt

import pytest

from mastery.engine import grading, item_statistics, odds, part_credit, presentation
from mastery.engine import questions as q
from mastery.engine.gate_rule import STANDARD, Rule
from tests.mastery.school import one_of_each_type


@pytest.mark.parametrize(("size", "mark", "sittings"), [(2, 1, 2), (2, 2, 2), (3, 2, 1), (1, 1, 3)])
def test_the_odds_of_any_rule_match_counting_every_draw(size, mark, sittings):
    pool = [Fraction(1, n) for n in (2, 3, 4, 4)] + [Fraction(0)]
    draws, starts = list(permutations(pool, size * sittings)), range(0, size * sittings, size)
    counted = sum(
        prod(p if right else 1 - p for p, right in zip(draw, rights, strict=True))
        for draw in draws
        for rights in product((0, 1), repeat=size * sittings)
        if any(sum(rights[start : start + size]) >= mark for start in starts)
    )
    rule = Rule(size=size, pass_mark=mark, overall=True)
    assert odds.pass_chance([pool], sittings, rule) == counted / len(draws)


def test_an_overall_mark_keeps_the_share_of_right_answers():
    assert STANDARD.as_overall() == Rule(size=16, pass_mark=12, overall=True)


def ids(*texts):
    return [presentation.option_id("seed", text) for text in texts]


@pytest.mark.parametrize(
    ("ticked", "share"),
    [("ab", 1), ("a", "1/2"), ("abc", "2/3"), ("ac", "1/6"), ("abcde", 0), ("cd", 0)],
)
def test_wrong_ticks_cancel_right_ones(ticked, share):
    options = [q.Option(text=text, right=text in "ab") for text in "abcde"]
    question = q.Question(stem="Which?", body=q.Choice(type="multi", options=options))
    assert part_credit.share(question, "seed", ids(*ticked)) == Fraction(share)


def test_pairs_steps_and_gaps_each_earn_their_share():
    questions = {each.type: each for each in one_of_each_type()}
    for kind, question in questions.items():
        key = grading.right_response(question, "seed")
        assert part_credit.share(question, "seed", key) == 1
        if kind in ("matching", "ordering", "cloze"):
            half = [key[0], "no"] if kind == "cloze" else [key[1], key[0], *key[2:]]
            assert part_credit.share(question, "seed", half) == Fraction(1, 2)


def test_discrimination_equals_the_textbook_point_biserial_formula():
    """(M1 - M0) / s * sqrt(pq), on each learner's total without the item."""
    table = ["1111", "1110", "1101", "1010", "0100", "0001"]
    learners = [{item: mark == "1" for item, mark in enumerate(row)} for row in table]
    # Item 0: the rest scores are 3 2 2 1 | 1 1, so M1 = 2, M0 = 1, s² = 5/9 and pq = 2/9.
    # Item 3: they are 3 2 0 | 3 2 1, so M1 = 5/3, M0 = 2, s² = 41/36 and pq = 1/4.
    found = item_statistics.discriminations(learners)
    assert found[0] == pytest.approx((2 - 1) / sqrt(5 / 9) * sqrt(2 / 9))
    assert found[3] == pytest.approx((5 / 3 - 2) / sqrt(41 / 36) * sqrt(1 / 4))


def test_there_is_no_discrimination_without_enough_learners_or_variety():
    assert item_statistics.discriminations([{1: bool(n % 2), 2: n > 1} for n in range(4)]) == {}
    assert item_statistics.discriminations([{1: True, 2: n > 1} for n in range(9)]) == {}
