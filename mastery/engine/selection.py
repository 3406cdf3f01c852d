"""Choosing which questions to serve. Nothing here can see a key."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random

from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.questions import DIMENSIONS, Dimension
from mastery.engine.record import Record


@dataclass(frozen=True)
class Candidate:
    question: int
    dimension: Dimension
    concept: str
    probes: frozenset[str]
    template: bool = False


def parts(pool: Sequence[Candidate], rule: Rule) -> list[list[Candidate]]:
    return rule.parts(pool, lambda each: each.dimension)


def shortage(record: Record, pool: Sequence[Candidate], rule: Rule, *, repeats: bool) -> bool:
    """Whether some part of a sitting cannot be filled."""
    usable = unknown(record, pool) if repeats else unseen(record, pool)
    return any(len(part) < rule.part_size for part in parts(usable, rule))


def sitting(
    record: Record,
    pool: Sequence[Candidate],
    random: Random,
    *,
    repeats: bool,
    rule: Rule = STANDARD,
) -> list[Candidate]:
    ranked = _least_served(record, pool if repeats else unseen(record, pool), random)
    drawn = [each for part in parts(ranked, rule) for each in part[: rule.part_size]]
    return random.sample(drawn, len(drawn))


def exam(record: Record, pool: Sequence[Candidate], size: int, random: Random) -> list[Candidate]:
    """The least seen items, spread evenly over the dimensions."""
    columns = _by_dimension(_least_served(record, pool, random))
    drawn = [each for each in chain.from_iterable(zip_longest(*columns)) if each][:size]
    return random.sample(drawn, len(drawn))


def practice_order(record: Record, pool: Iterable[Candidate]) -> list[Candidate]:
    """New questions first, from the dimension with the fewest solved; then those once missed."""
    candidates = list(pool)
    tally = record.tally(mine := {each.question for each in candidates})
    solved = {name: sum(each.get(n, 0) for n in mine) for name, each in tally.solved.items()}

    def rank(each: Candidate) -> tuple[bool, bool, int]:
        if (place := tally.places.get(each.question)) is None:
            return False, False, solved[each.dimension]
        return True, each.question not in tally.not_clean or place == tally.served - 1, place

    return sorted(candidates, key=rank)


def unseen(record: Record, pool: Sequence[Candidate]) -> list[Candidate]:
    seen = _times_served(record, pool)
    return [each for each in unknown(record, pool) if each.template or not seen[each.question]]


def unknown(record: Record, pool: Sequence[Candidate]) -> list[Candidate]:
    """Without those whose keys the learner saw in a review. No paper may hold one of those."""
    known = {item.question for paper in record.papers if paper.reviewed for item in paper.items}
    return [each for each in pool if each.question not in known]


def _least_served(record: Record, pool: Sequence[Candidate], random: Random) -> list[Candidate]:
    seen, pool = _times_served(record, pool), unknown(record, pool)
    return sorted(random.sample(pool, len(pool)), key=lambda each: seen[each.question])


def _times_served(record: Record, pool: Sequence[Candidate]) -> Counter[int]:
    times = record.times_practised([each.question for each in pool])
    times.update(each.question for each in record.paper_items())
    return times


def _by_dimension(ranked: Sequence[Candidate]) -> list[list[Candidate]]:
    return [[each for each in ranked if each.dimension == dimension] for dimension in DIMENSIONS]
