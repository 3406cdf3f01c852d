"""Dealing an untagged bank, and naming the gate's parts after its topics."""

from collections import Counter
from random import Random

import pytest

from mastery.engine import topics
from mastery.engine.questions import DIMENSIONS
from mastery.engine.tagging import Demand, Tags, assign_tags


def dealt(sizes, **demand):
    bank = [Tags(concept=name) for name, size in sizes.items() for _ in range(size)]
    assign_tags(bank, [], Demand(**demand))
    return bank


def names(bank):
    found = topics.names((each.dimension, each.concept) for each in bank if each.pool == "gate")
    return found and list(found.values())


@pytest.mark.parametrize(
    ("total", "demand", "pools"),
    [
        (12, {}, (12, 0, 0)),
        (20, {}, (4, 16, 0)),
        (30, {}, (10, 16, 4)),
        (58, {}, (19, 32, 7)),
        (200, {}, (142, 48, 10)),
        (30, {"sitting": 10}, (10, 20, 0)),
        (58, {"practice": 50}, (29, 19, 10)),
        (58, {"practice": 10}, (6, 48, 4)),
        (58, {"practice": 100}, (58, 0, 0)),
    ],
)
def test_practice_gets_a_third_or_the_share_that_was_chosen(total, demand, pools):
    counts = Counter(each.pool for each in dealt({"": total}, **demand))
    assert (counts["practice"], counts["gate"], counts["exam"]) == pools


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"A": 17, "B": 12, "C": 16, "D": 13}, ["A", "B", "C", "D"]),
        ({"A": 30, "B": 28}, ["A (1)", "A (2)", "B (1)", "B (2)"]),
        ({"A": 42, "B": 9, "C": 7}, ["A (1)", "A (2)", "A (3)", "B + C"]),
        ({"A": 58}, None),
    ],
)
def test_each_part_is_named_after_its_topics(sizes, expected):
    assert names(dealt(sizes)) == expected


def test_parts_that_mix_every_topic_are_not_named_after_any():
    assert topics.names((part, name) for part in DIMENSIONS for name in "AB") is None


def test_whatever_the_bank_chosen_tags_stand_and_the_gate_is_even():
    random = Random(1)
    for _ in range(300):
        sizes = {f"T{n}": random.randint(1, 30) for n in range(random.randint(1, 9))}
        bank = dealt(sizes, practice=random.choice([None, 5, 40, 90]))
        gate = [sum((e.pool, e.dimension) == ("gate", part) for e in bank) for part in DIMENSIONS]
        assert max(gate) - min(gate) <= 1, sizes
        more = [
            Tags(random.choice(["", *DIMENSIONS]), random.choice(["", "", "gate", "exam"]), "T0")
            for _ in range(random.randint(0, 40))
        ]
        chosen = [(each.dimension, each.pool) for each in more]
        assign_tags(more, random.choice([bank, []]), Demand())
        for each, (dimension, pool) in zip(more, chosen, strict=True):
            assert each.dimension in ([dimension] if dimension else DIMENSIONS)
            assert each.pool in ([pool] if pool else ["practice", "gate", "exam"])
