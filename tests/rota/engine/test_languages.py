import re
from random import Random

import pytest
from django.utils import translation

from rota.demo.cafe import cafe
from rota.engine.check import check
from rota.engine.rules import KINDS
from rota.engine.solve import solve
from tests.rota.engine import tiny


@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_and_its_breaches_are_in_korean_but_for_the_names_in_them(kind):
    for seed in range(8):
        random = Random(seed)
        problem = tiny.problem_with(random, kind)
        roster = tuple(each for each in tiny.cells(problem) if random.random() < 0.6)
        with translation.override("ko"):
            texts = [
                problem.rules[1].sentence(),
                *(b.text for b in check(problem, roster).breaches),
            ]
        # A page puts a name in place of a handle where no Latin letter or digit touches it.
        words = set(re.findall(r"[A-Za-z]\w*", " ".join(texts), re.ASCII))
        assert words <= {"S1", "S2", "S3", "early", "late", "night", "key"}


def test_a_receipt_is_the_same_in_any_language():
    with translation.override("ko"):
        korean = solve(cafe())
    english = solve(cafe())
    assert korean.receipt == english.receipt
    assert korean.breaches != english.breaches
