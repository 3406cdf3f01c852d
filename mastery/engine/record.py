"""A learner's record in one course. Scores, the gate and the ledger are all read off it.

It holds no key, no question's text and none of the learner's words, only numbers that name rows.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.questions import DIMENSIONS, Dimension

TRIES = 2
TOPIC_PREFIX = "gap:"
"""A miss that names no misconception is filed under its topic, with a key that begins so."""

Kind = Literal["sitting", "exam"]
Scores = dict[Dimension, int]
Outcome = Literal["noted", "confirmed", "held"]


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


class PaperItem(Item):
    answered: bool = False
    mark: Mark | None = None
    """None until the paper is handed in, so that nothing read meanwhile can show it."""

    @property
    def outcome(self) -> str:
        if self.mark and self.mark.right:
            return "cancelled" if self.mark.cancelled else "right"
        return "missed" if self.answered else "unanswered"


class Paper(BaseModel):
    """A sitting or an exam."""

    kind: Kind
    module: int
    started: datetime
    deadline: datetime
    items: list[PaperItem]
    rule: Rule = STANDARD
    """A sitting is judged by the rule that it began under."""
    part_credit: bool = False
    ended: datetime | None = None
    counts: bool = True
    """A paper that no longer counts has still used up its items and one of the attempts."""
    void: bool = False
    """The teacher voided it. It does not count, and it used no attempt."""
    forgotten: bool = False
    """The learner has since erased their progress. Its marks stand, but no misconception does."""
    reviewed: bool = False
    """The learner has been shown its keys."""

    @property
    def lost_its_marks(self) -> bool:
        """In release 0.1.0, erasing progress also cleared the marks."""
        return self.ended is not None and not any(item.mark for item in self.items)

    @property
    def scores(self) -> Scores:
        found = dict.fromkeys(DIMENSIONS, 0)
        for item in self.items:
            found[item.dimension] += bool(item.mark and item.mark.right)
        return found

    @property
    def total(self) -> int:
        return sum(self.scores.values())

    @property
    def points(self) -> float:
        """The right answers, and any part credit."""
        return round(self.total + sum(item.mark.credit for item in self.items if item.mark), 2)

    @property
    def sizes(self) -> Scores:
        return {name: sum(item.dimension == name for item in self.items) for name in DIMENSIONS}

    @property
    def passed(self) -> bool:
        return self.rule.passes(self.scores)


class Interview(BaseModel):
    at: datetime
    given: Scores
    kept: Scores
    outcome: Outcome


class GateDecisions(BaseModel):
    """What interviews and the teacher have decided about one module's gate."""

    interview: Interview | None = None
    held: bool = False
    opened_by_teacher: bool = False
    extra_sittings: int = 0
    without_waiting: int = 0
    """How many of the next sittings the teacher has freed from the wait."""


class Focus(BaseModel):
    concept: str | None = None
    dimension: Dimension | None = None

    def takes(self, concept: str, dimension: Dimension) -> bool:
        return self.concept in (None, concept) and self.dimension in (None, dimension)


class Pointer(BaseModel):
    """The paragraph that the page shows. It scrolls there whenever `version` changes."""

    anchor: str
    version: int


class Record(BaseModel):
    completed: list[int] = []
    practice: list[Practice] = []
    papers: list[Paper] = []
    standings: dict[int, GateDecisions] = {}
    seen_before_erase: list[int] = []
    drill: list[int] = []
    focus: Focus = Focus()
    pointer: Pointer | None = None
    debrief_of: int | None = None
    """The module whose debrief is on show."""
    sealed_at: int = 0
    """The version at which the latest paper began."""

    @property
    def paper(self) -> Paper | None:
        """The sitting or exam that is under way."""
        return self.papers[-1] if self.papers and self.papers[-1].ended is None else None

    @property
    def question(self) -> Practice | None:
        """The practice question that is waiting for an answer."""
        return self.practice[-1] if self.practice and self.practice[-1].is_open else None

    def decisions(self, module: int) -> GateDecisions:
        return self.standings.get(module) or GateDecisions()

    def taken(self, kind: Kind, module: int) -> list[Paper]:
        """The papers that used an attempt."""
        return [each for each in self.begun(kind, module) if not each.void]

    def begun(self, kind: Kind, module: int) -> list[Paper]:
        return [each for each in self.papers if (each.kind, each.module) == (kind, module)]

    def marked(self, kind: Kind, module: int) -> list[Paper]:
        return [each for each in self.taken(kind, module) if each.ended and each.counts]

    def practised(self, module: int) -> list[Practice]:
        return [each for each in self.practice if each.module == module and each.is_evidence]

    def paper_items(self) -> Iterator[PaperItem]:
        return (item for paper in self.papers for item in paper.items)
