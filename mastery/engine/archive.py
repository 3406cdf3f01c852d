"""A learner's older practice, packed, with the totals that are read in its place.

Every call reads the record, so a year's answers must cost little more than a day's.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from typing import NamedTuple

from fsrs import Card
from pydantic import BaseModel, Field, TypeAdapter

from handrail.packing import compress, decompress
from mastery.engine.practice import Practice
from mastery.engine.questions import DIMENSIONS, Dimension

PRACTICE_FIRST = 2
"""How many questions of a dimension are to be solved before a sitting is advised."""


class Effort(NamedTuple):
    """The practice that is evidence, in one dimension of one module."""

    practised: int = 0
    clean: int = 0
    solved_at: tuple[datetime, ...] = ()
    """When the last `PRACTICE_FIRST` solved questions were served."""

    def plus(self, practice: Practice) -> "Effort":
        solved = sorted([*self.solved_at, practice.at]) if practice.solved else self.solved_at
        return Effort(
            self.practised + 1, self.clean + practice.clean, tuple(solved[-PRACTICE_FIRST:])
        )


class Tally(BaseModel):
    """Totals of practice. They grow with the course, and not with the number of answers."""

    served: int = 0
    answered: int = 0
    times: dict[int, int] = {}
    """By question, how often it was served."""
    places: dict[int, int] = {}
    """By question, where in the record it was last served."""
    not_clean: set[int] = set()
    """The questions that were not right at the first try, unaided, when last served."""
    solved: dict[Dimension, dict[int, int]] = {each: {} for each in DIMENSIONS}
    """Then by question."""
    efforts: dict[Dimension, dict[int, Effort]] = {each: {} for each in DIMENSIONS}
    """Then by module."""

    def effort(self, module: int, dimension: Dimension) -> Effort:
        return self.efforts[dimension].get(module, Effort())

    def about(self, questions: Collection[int]) -> "Tally":
        """Without what it holds of other questions."""

        def among(counts: dict[int, int]) -> dict[int, int]:
            return {each: counts[each] for each in questions if each in counts}

        narrowed = {
            "times": among(self.times),
            "places": among(self.places),
            "not_clean": self.not_clean.intersection(questions),
            "solved": {name: among(each) for name, each in self.solved.items()},
        }
        return self.model_copy(update=narrowed)

    def plus(self, later: Iterable[Practice]) -> "Tally":
        total = self.model_copy()
        total.times, total.places = dict(self.times), dict(self.places)
        total.not_clean = set(self.not_clean)
        total.solved = {name: dict(each) for name, each in self.solved.items()}
        total.efforts = {name: dict(each) for name, each in self.efforts.items()}
        for practice in later:
            total._add(practice)
        return total

    def _add(self, practice: Practice) -> None:
        question, dimension, module = practice.question, practice.dimension, practice.module
        self.times[question] = self.times.get(question, 0) + 1
        self.places[question] = self.served
        self.served += 1
        self.answered += bool(practice.tries)
        if practice.clean:
            self.not_clean.discard(question)
        else:
            self.not_clean.add(question)
        if practice.solved:
            self.solved[dimension][question] = self.solved[dimension].get(question, 0) + 1
        if practice.is_evidence:
            self.efforts[dimension][module] = self.effort(module, dimension).plus(practice)


@dataclass
class Entry:
    """One misconception's line in the ledger."""

    misconception: str
    card: Card
    modules: frozenset[int] = field(default_factory=frozenset)
    fired: int = 0
    repaired: bool = False
    """Since it last fired, a question that tests for it was answered rightly, unaided."""

    @property
    def due(self) -> datetime:
        return self.card.due


class Checkpoint(BaseModel):
    """The misconception ledger, replayed as far as the last archived answer."""

    until: datetime
    papers: list[int]
    """The places of the papers that ended before then, and were evidence."""
    # A cached state is dropped when its schema changes, so that names the scheduler's version.
    entries: list[Entry] = Field(description=f"fsrs {version('fsrs')}")


class Archive(BaseModel, frozen=True):
    chunks: list[str] = []
    """Oldest first. See `pack`."""
    tally: Tally = Field(default_factory=Tally)
    checkpoint: Checkpoint | None = None


_CHUNK = TypeAdapter(list[Practice])


def pack(practice: list[Practice]) -> str:
    return compress(_CHUNK.dump_json(practice))


def unpack(chunk: str) -> list[Practice]:
    return _CHUNK.validate_json(decompress(chunk))
