"""Reviewing marked papers: the teacher's switches, and the learner's tab."""

from dataclasses import dataclass

from django.utils.safestring import SafeString

from mastery.engine import labels
from mastery.engine.record import Paper
from mastery.models import Classroom, Module
from mastery.replies import paper_review
from mastery.replies.paper_review import ReviewedItem
from mastery.services.context import RecordContext
from mastery.views.fields import Fields, html, inline


@dataclass(frozen=True)
class ShownItem:
    item: ReviewedItem

    @property
    def fields(self) -> Fields:
        return Fields(self.item.question)

    @property
    def given(self) -> SafeString:
        return inline("; ".join(self.item.given))

    @property
    def key(self) -> SafeString:
        return inline("; ".join(self.item.key))

    @property
    def feedback(self) -> SafeString:
        return html("\n\n".join([*self.item.comments, self.item.explanation]).strip())


@dataclass(frozen=True)
class ShownPaper:
    context: RecordContext
    number: int
    paper: Paper
    title: str

    def items(self) -> list[ShownItem]:
        """Read only when the tab is on show, and never before the review is on record."""
        found = paper_review.items(self.context, self.paper) if self.paper.reviewed else []
        return [ShownItem(each) for each in found]


def switches(classroom: Classroom, module: Module) -> list[tuple[str, str, bool]]:
    """Each kind of paper, its name, and whether it is open."""
    opened = set(classroom.paper_reviews.filter(module=module).values_list("kind", flat=True))
    return [(kind, labels.paper(kind), kind in opened) for kind in ("sitting", "exam")]


def open_papers(context: RecordContext) -> list[ShownPaper]:
    """Newest first."""
    found = reversed(paper_review.open_papers(context))
    return [ShownPaper(context, each.number, each.paper, each.title) for each in found]
