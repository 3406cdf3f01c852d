"""A marked paper with its keys, once the teacher allows it. The page and the tools share it."""

from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Viewer, untrusted
from mastery.engine import grading, labels, presentation, rekeying
from mastery.engine.comments import comments_on
from mastery.engine.questions import Question
from mastery.engine.record import Paper, PaperItem, Record
from mastery.models import PaperReview, Serving
from mastery.services import delivery
from mastery.services.context import RecordContext


@dataclass(frozen=True)
class OpenPaper:
    number: int
    """Its place among the record's papers, counted from 1."""
    paper: Paper
    title: str


class ReviewedItem(BaseModel):
    item: int
    outcome: str
    question: presentation.Variant
    given: list[str] = []
    key: list[str] = []
    comments: list[str] = []
    explanation: str = ""
    note: str = ""

    @property
    def outcome_label(self) -> str:
        return labels.outcome(self.outcome)

    def __str__(self) -> str:
        shown = self.question
        parts = {
            _("Options:"): [each.text for each in shown.options],
            _("Answer given:"): self.given,
            _("Right answer:"): self.key,
            _("Feedback:"): [*self.comments, *filter(None, [self.explanation])],
        }
        lines = [f"{name} {untrusted('; '.join(texts))}" for name, texts in parts.items() if texts]
        head = f"{self.item}. ({self.outcome_label}) {untrusted(shown.stem)}"
        return "\n".join(filter(None, [head, *lines, self.note]))


def open_papers(context: RecordContext) -> list[OpenPaper]:
    """Those that the learner may review now, oldest first."""
    papers = enumerate(context.record.papers, 1)
    marked = [(n, each) for n, each in papers if each.ended and not each.lost_its_marks]
    opened = context.viewer.cached(_opened) if marked else set()
    return [
        OpenPaper(number, paper, _title(context, paper))
        for number, paper in marked
        if (paper.module, paper.kind) in opened
    ]


def _opened(viewer: Viewer[Record]) -> set[tuple[int, str]]:
    rows = PaperReview.objects.filter(classroom=RecordContext(viewer).enrolment.classroom_id)
    return set(rows.values_list("module", "kind"))


def _title(context: RecordContext, paper: Paper) -> str:
    module = context.syllabus.module(paper.module)
    number = context.record.begun(paper.kind, paper.module).index(paper) + 1
    return f"{module.title if module else ''}: {labels.paper(paper.kind)} {number}"


def items(context: RecordContext, paper: Paper) -> list[ReviewedItem]:
    servings = context.viewer.document.servings.filter(number__in=[e.serving for e in paper.items])
    rows = {row.number: row for row in delivery.with_questions(servings)}
    return [_item(place, each, rows[each.serving]) for place, each in enumerate(paper.items, 1)]


def _item(place: int, item: PaperItem, row: Serving) -> ReviewedItem:
    found = ReviewedItem(item=place, outcome=item.outcome, question=row.shown)
    response = next(iter(row.responses), None)
    if response:
        found.given = list(grading.grade(row.item, row.seed, response).given)
    if item.outcome == "cancelled" or row.question is None or row.question.cancelled:
        found.note = _("The teacher withdrew this question, so it has no right answer.")
        return found
    question = _with_todays_key(row, response)
    found.key = grading.key(question, row.seed)
    found.explanation = presentation.explanation(question, row.seed)
    if response:
        found.comments = comments_on(question, row.seed, response, in_full=True)
        if item.mark and grading.grade(question, row.seed, response).right != item.mark.right:
            found.note = _("The key has changed since this was marked. Ask the teacher to regrade.")
    return found


def _with_todays_key(row: Serving, response: list[str] | None) -> Question:
    """As marking does, it falls back on the key as served."""
    assert row.question
    with suppress(rekeying.Changed, grading.BadResponse):
        question = rekeying.rekeyed(row.item, row.question.item, row.seed)
        if response:
            grading.grade(question, row.seed, response)
        # The worked answer that was served may argue for a key that has since been mended.
        if grading.key(question, row.seed) != grading.key(row.item, row.seed):
            return question.model_copy(update={"explanation": ""})
        return question
    return row.item
