"""Giving untagged questions a dimension and a pool, so that a new bank works at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mastery.engine.odds import PER_DIMENSION, SITTINGS
from mastery.engine.questions import DIMENSIONS

SITTING = PER_DIMENSION * len(DIMENSIONS)
MIN_PRACTICE = 4


@dataclass
class Tags:
    """A question's place in a course. Each is "" where the author has not said."""

    dimension: str = ""
    pool: str = ""
    concept: str = ""


def assign_tags(new: Sequence[Tags], existing: Iterable[Tags] = (), exam_size: int = 10) -> None:
    """Fill in each missing pool and dimension of `new`.

    The gate gets as many whole sittings as leave some practice, then the exam gets up to half of
    what is left. Each pool is drawn from all over the file, which is usually in order of topic.
    """
    have = Counter((tags.pool, tags.dimension) for tags in (*existing, *new))
    in_pool = Counter(pool for pool, _ in have.elements())
    free = [tags for tags in new if not tags.pool]
    spare = max(0, len(free) - max(0, MIN_PRACTICE - in_pool["practice"]))
    sittings = min(SITTINGS, (in_pool["gate"] + spare) // SITTING)
    gate = max(0, sittings * SITTING - in_pool["gate"])
    exam = max(0, min(exam_size - in_pool["exam"], (len(free) - gate) // 2, spare - gate))
    shares = {"practice": len(free) - gate - exam, "gate": gate, "exam": exam * bool(sittings)}
    shares["practice"] += exam - shares["exam"]
    places = sorted((n / count, pool) for pool, count in shares.items() for n in range(count))
    for tags, (_, pool) in zip(free, places, strict=True):
        tags.pool = pool
        have[pool, tags.dimension] += 1
    for tags in new:
        if not tags.dimension:
            tags.dimension = min(DIMENSIONS, key=lambda dimension: have[tags.pool, dimension])
            have[tags.pool, tags.dimension] += 1
