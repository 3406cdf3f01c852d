"""A teacher's own plans, taken together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from handrail.accounts.models import User
from handrail.history.models import Document
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.standards import key
from lessonplan.state import Sheet
from lessonplan.workbench import lessonplan


@dataclass
class Shelved:
    document: Document
    sheet: Sheet

    @cached_property
    def plan(self) -> LessonPlan:
        return self.sheet.record()

    def matches(self, query: str) -> bool:
        """By its title, its header, its standards, or the name of the file that it came from."""
        marks = (mark for _, line in self.sheet.every_line() for mark in line.marks)
        sources = {mark.source.name for mark in marks if mark.source and mark.by == "import"}
        parts = [self.document.title, *self.sheet.header.values.values(), *sources]
        words = " ".join(key(str(part)) for part in [*parts, *self.plan.standards])
        return all(key(word) in words for word in query.split())


def plans_of(user: User, *, shared: bool = False) -> Iterator[Shelved]:
    """The latest first. With `shared`, also those that colleagues have shared."""
    roles = lessonplan.roles if shared else [lessonplan.owner_role]
    documents = Document.objects.filter(
        workbench=lessonplan.name,
        archived=False,
        members__user=user,
        members__role__in=roles,
        members__hidden=False,
    )
    for document in documents.order_by("-updated_at", "-pk"):
        yield Shelved(document, lessonplan.stream.state_of(document))
