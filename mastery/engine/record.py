"""A learner's record in one course. Scores, the gate and the ledger are all read off it.

It holds no key, no question's text and none of the learner's words, only numbers that name rows.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from mastery.engine.archive import Archive, Effort, Tally, unpack
from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.practice import Item, Mark, Practice
from mastery.engine.questions import DIMENSIONS, Dimension

TOPIC_PREFIX = "gap:"
"""A miss that names no misconception is filed under its topic, with a key that begins so."""

Kind = Literal["sitting", "exam"]
Scores = dict[Dimension, int]
Outcome = Literal["noted", "confirmed", "held"]


class PaperItem(Item, frozen=True):
    answered: bool = False
    mark: Mark | None = None
    """None until the paper is handed in, so that nothing read meanwhile can show it."""

    @property
    def outcome(self) -> str:
        if self.mark and self.mark.right:
            return "cancelled" if self.mark.cancelled else "right"
        return "missed" if self.answered else "unanswered"


class Paper(BaseModel, frozen=True):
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
    archive: Archive = Field(default_factory=Archive)
    recent: list[Practice] = []
    """The practice that is not yet archived. The last question, if there was one, is here."""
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
        return self.recent[-1] if self.recent and self.recent[-1].is_open else None

    @property
    def practice(self) -> list[Practice]:
        """All of it, for exports and jobs. The archived part is a copy, and is slow to unpack."""
        return [*(each for chunk in self.archive.chunks for each in unpack(chunk)), *self.recent]

    def practice_backwards(self) -> Iterator[Practice]:
        """Newest first. Only as much is unpacked as is read."""
        yield from reversed(self.recent)
        for chunk in reversed(self.archive.chunks):
            yield from reversed(unpack(chunk))

    @property
    def answered(self) -> int:
        """How many practice questions were tried."""
        return self.archive.tally.answered + sum(bool(each.tries) for each in self.recent)

    def effort(self, module: int, dimension: Dimension) -> Effort:
        effort = self.archive.tally.effort(module, dimension)
        for each in self.recent:
            if (each.module, each.dimension) == (module, dimension) and each.is_evidence:
                effort = effort.plus(each)
        return effort

    def tally(self, questions: Collection[int]) -> Tally:
        """What it says of any other question is incomplete."""
        return self.archive.tally.about(questions).plus(self.recent)

    def times_practised(self, questions: Collection[int]) -> Counter[int]:
        """For these questions at least, even if the learner has since erased their progress."""
        archived = self.archive.tally.times
        times = Counter({each: archived[each] for each in questions if each in archived})
        times.update([*self.seen_before_erase, *(each.question for each in self.recent)])
        return times

    def decisions(self, module: int) -> GateDecisions:
        return self.standings.get(module) or GateDecisions()

    def taken(self, kind: Kind, module: int) -> list[Paper]:
        """The papers that used an attempt."""
        return [each for each in self.begun(kind, module) if not each.void]

    def begun(self, kind: Kind, module: int) -> list[Paper]:
        return [each for each in self.papers if (each.kind, each.module) == (kind, module)]

    def marked(self, kind: Kind, module: int) -> list[Paper]:
        return [each for each in self.taken(kind, module) if each.ended and each.counts]

    def change_paper(self, place: int, **changes: Any) -> None:
        """`place` is an index into `papers`."""
        self.papers[place] = self.papers[place].model_copy(update=changes)

    def mark_paper(self, place: int, marks: Mapping[int, Mark | None]) -> None:
        """By the items' serving numbers. The others keep their marks."""
        items = [
            each.model_copy(update={"mark": marks[each.serving]}) if each.serving in marks else each
            for each in self.papers[place].items
        ]
        self.change_paper(place, items=items)

    def paper_items(self) -> Iterator[PaperItem]:
        return (item for paper in self.papers for item in paper.items)
