"""What a learner answered, for their teacher."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.history.models import Document
from mastery.engine import grading, labels, markup
from mastery.engine.practice import Mark
from mastery.engine.record import Record
from mastery.models import Serving
from mastery.services import delivery


@dataclass(frozen=True)
class Marked:
    serving: int
    at: datetime
    used_in: str
    marks: list[Mark]


class Try(BaseModel):
    given: str | None
    """None if it went unanswered."""
    outcome: str
    right: bool


class Answered(BaseModel):
    question: int | None
    at: datetime
    used_in: str
    stem: str
    tries: list[Try]
    key: str
    """As it was when the question was served."""


class MarkedQuestions(Sequence[Marked]):
    """Newest first. A paper under way is left out until it is handed in.

    A page of them unpacks the record only as far back as it reaches.
    """

    def __init__(self, record: Record) -> None:
        self.record = record
        self._on_papers = sorted(_on_papers(record), key=_newest_first)
        self._count = record.answered + len(self._on_papers)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Marked]:
        return merge(_in_practice(self.record), self._on_papers, key=_newest_first)

    def __getitem__(self, which: Any) -> Any:
        places = range(self._count)[which]
        if isinstance(places, int):
            return next(islice(self, places, None))
        return list(islice(self, places.start, places.stop, places.step))


def in_words(document: Document, some: Iterable[Marked]) -> list[Answered]:
    wanted = {each.serving: each for each in some}
    rows = document.servings.filter(number__in=wanted).order_by("-number")
    return [_answered(row, wanted[row.number]) for row in rows]


def given(row: Serving, attempt: int) -> str | None:
    if attempt >= len(row.responses):
        return None
    text = delivery.given(row, row.responses[attempt])
    return text if row.item.type in ("short", "numeric", "cloze") else markup.plain(text)


def _newest_first(each: Marked) -> int:
    return -each.serving


def _in_practice(record: Record) -> Iterator[Marked]:
    for each in record.practice_backwards():
        if each.tries:
            yield Marked(each.serving, each.at, _("Practice"), [*each.tries])


def _on_papers(record: Record) -> Iterator[Marked]:
    for paper in record.papers:
        kind = labels.paper(paper.kind)
        kind = _("%(kind)s, voided") % {"kind": kind} if paper.void else kind
        yield from (Marked(e.serving, paper.started, kind, [e.mark]) for e in paper.items if e.mark)


def _answered(row: Serving, found: Marked) -> Answered:
    return Answered(
        question=row.question_id,
        at=found.at,
        used_in=found.used_in,
        stem=markup.plain(row.shown.stem),
        tries=[_try(given(row, attempt), mark) for attempt, mark in enumerate(found.marks)],
        key=markup.plain("; ".join(grading.key(row.item, row.seed))),
    )


def _try(text: str | None, mark: Mark) -> Try:
    wrong = "unanswered" if text is None else "missed"
    outcome = labels.outcome("cancelled" if mark.cancelled else "right" if mark.right else wrong)
    if mark.credit:
        outcome = _("%(percent)d%% credit") % {"percent": round(100 * mark.credit)}
    return Try(given=text, outcome=outcome, right=mark.right)
