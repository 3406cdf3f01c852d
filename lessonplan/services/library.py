"""Listing and searching a teacher's plans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from handrail.accounts.models import User
from handrail.history.models import Document
from lessonplan.engine.lesson_numbers import covers, in_title
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.standards import key
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan

_LESSON = re.compile(r"(?<![\d/~,-])(\d{1,3})\s*차시")


@dataclass
class LibraryEntry:
    document: Document
    state: PlanState

    @cached_property
    def plan(self) -> LessonPlan:
        return self.state.record()

    def matches(self, query: str) -> bool:
        """By its title, its header, its standards, or the name of the file that it came from."""
        marks = (mark for _, line in self.state.every_line() for mark in line.marks)
        sources = {mark.source.name for mark in marks if mark.source and mark.by == "import"}
        parts = [self.document.title, *self.state.header.values.values(), *sources]
        words = " ".join(key(str(part)) for part in [*parts, *self.plan.standards])
        lessons = (int(number) for number in _LESSON.findall(query))
        others = _LESSON.sub(" ", query).split()
        return all(map(self._is_lesson, lessons)) and all(key(word) in words for word in others)

    def _is_lesson(self, lesson: int) -> bool:
        """3차시 finds 3, 3/11 and 2~3, and not 13차시."""
        titled = in_title(self.document.title, None)
        return covers(self.plan.lesson_number, lesson) or bool(titled and lesson in titled.lessons)


def plans_of(user: User, *, shared: bool = False) -> Iterator[LibraryEntry]:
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
        yield LibraryEntry(document, lessonplan.stream.state_of(document))
