"""Giving untagged questions a part of the gate and a pool, so that a new bank works at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mastery.engine import topics
from mastery.engine.gate_rule import STANDARD
from mastery.engine.odds import SITTINGS
from mastery.engine.questions import DIMENSIONS

MIN_PRACTICE = 4


@dataclass
class Tags:
    """A question's place in a course. Each is "" where the author has not said."""

    dimension: str = ""
    pool: str = ""
    concept: str = ""


@dataclass(frozen=True)
class Demand:
    """What a module wants of its questions."""

    exam: int = 10
    sittings: int = SITTINGS
    sitting: int = STANDARD.size
    """How many questions a sitting has."""
    practice: int | None = None
    """The percentage for practice, if the teacher chose one."""


def assign_tags(new: Sequence[Tags], existing: Iterable[Tags], demand: Demand) -> None:
    """Fill in each missing dimension and pool of `new`."""
    placed = [*existing]
    shares = _shares([*placed, *new], demand)
    _assign_parts(new, placed, -(-shares["gate"] // len(DIMENSIONS)) + 1)
    _assign_pools([*placed, *new], shares)


def _shares(questions: Sequence[Tags], demand: Demand) -> dict[str, int]:
    """How many questions each pool should have in all.

    Practice gets a third at least, unless that leaves no sitting. The gate gets as many whole
    sittings as the rest can fill, and the exam what is left, up to its size. Any more go to
    practice, or to the gate if the teacher has set practice's share.
    """
    have, total = Counter(each.pool for each in questions), len(questions)
    sitting = demand.sitting
    if demand.practice is None:
        practice = max(MIN_PRACTICE, min(round(total / 3), total - sitting - have["exam"]))
    else:
        practice = max(1, (total * demand.practice + 50) // 100)
    practice = min(max(practice, have["practice"]), have["practice"] + have[""])
    room = total - practice - have["exam"]
    gate = max(have["gate"], min(demand.sittings, room // sitting) * sitting)
    exam = max(have["exam"], min(demand.exam * bool(gate), total - practice - gate))
    if demand.practice is not None:
        gate = total - practice - exam
    return {"gate": gate, "exam": exam, "practice": total - gate - exam}


def _assign_parts(new: Sequence[Tags], placed: list[Tags], smallest: int) -> None:
    """By topic. Beside questions that have their parts, a new one joins its topic's smallest."""
    placed = [*placed, *(each for each in new if each.dimension)]
    free = [each for each in new if not each.dimension]
    if not placed:
        placed = [each for each in free if each.pool in ("", "gate")]
        is_one_pool = all(each.pool for each in placed)
        parts = topics.parts([each.concept for each in placed], smallest - is_one_pool)
        for each, part in zip(placed, parts, strict=True):
            each.dimension = part
    homes = {(each.concept, each.dimension) for each in placed}
    sizes = Counter((each.pool in ("", "gate"), each.dimension) for each in placed)
    for each in free:
        if not each.dimension:
            for_gate = each.pool in ("", "gate")
            own = [part for part in DIMENSIONS if each.concept and (each.concept, part) in homes]
            each.dimension = min(own or DIMENSIONS, key=lambda part: sizes[for_gate, part])
            sizes[for_gate, each.dimension] += 1


def _assign_pools(questions: Sequence[Tags], shares: dict[str, int]) -> None:
    """The gate is filled evenly from the parts, and the exam from those with most to spare."""
    have = Counter((each.pool, each.dimension) for each in questions)
    for pool in ("gate", "exam"):
        for _question in range(shares[pool] - sum(have[pool, part] for part in DIMENSIONS)):
            part = min(
                (part for part in DIMENSIONS if have["", part]),
                key=lambda part: (have[pool, part] * (pool == "gate"), -have["", part]),
            )
            have[pool, part] += 1
            have["", part] -= 1
    have.subtract((each.pool, each.dimension) for each in questions if each.pool)
    for part in DIMENSIONS:
        free = _by_topic([e for e in questions if e.dimension == part and not e.pool])
        counts = {
            "practice": have["", part],
            "gate": have["gate", part],
            "exam": have["exam", part],
        }
        places = sorted(
            (n / count, order, pool)
            for order, (pool, count) in enumerate(counts.items())
            for n in range(count)
        )
        for each, (_place, _order, pool) in zip(free, places, strict=True):
            each.pool = pool


def _by_topic(questions: Sequence[Tags]) -> list[Tags]:
    """Grouped by topic, so that pools which take turns each get some of every topic."""
    rank = {name: n for n, name in enumerate(dict.fromkeys(each.concept for each in questions))}
    return sorted(questions, key=lambda each: rank[each.concept])
