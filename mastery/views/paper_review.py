"""The learner's tab of papers that are open for review."""

from dataclasses import dataclass

from django.utils.safestring import SafeString

from mastery.engine.record import Paper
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


def open_papers(context: RecordContext) -> list[ShownPaper]:
    """Newest first."""
    found = reversed(paper_review.open_papers(context))
    return [ShownPaper(context, each.number, each.paper, each.title) for each in found]
