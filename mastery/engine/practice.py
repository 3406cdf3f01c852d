"""The questions that a learner was given, and their marks."""

from datetime import datetime

from pydantic import BaseModel, Field

from mastery.engine.questions import Dimension

TRIES = 2


class Mark(BaseModel):
    right: bool
    misconception: str | None = None
    cancelled: bool = False
    """The question was withdrawn. On a paper it counts as right, and it is evidence of nothing."""
    credit: float = Field(default=0, exclude_if=lambda credit: not credit)
    """The share of a mark that a miss earned, in an exam that gives part credit."""


class Try(Mark):
    at: datetime
    hinted: bool
    sure: bool


class Item(BaseModel):
    """A question that the learner was given. `serving` is the number of its `Serving` row."""

    serving: int
    question: int
    dimension: Dimension
    probes: list[str]
    """The misconceptions that a wrong answer to it could show."""


class Practice(Item):
    module: int
    at: datetime
    tries: list[Try] = []
    hints: int = 0
    """The highest level of hint that was given."""
    dropped: bool = False

    @property
    def solved(self) -> bool:
        return any(each.right for each in self.tries)

    @property
    def is_open(self) -> bool:
        return not (self.dropped or self.solved) and len(self.tries) < TRIES

    @property
    def tries_left(self) -> int:
        return TRIES - len(self.tries) if self.is_open else 0

    @property
    def is_evidence(self) -> bool:
        return bool(self.tries) and not self.tries[0].cancelled

    @property
    def clean(self) -> bool:
        """Right at the first try, with no hint."""
        return bool(self.tries) and self.tries[0].right and not self.tries[0].hinted
