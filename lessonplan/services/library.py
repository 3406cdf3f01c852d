"""Listing and searching a teacher's plans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.functional import cached_property

from handrail.accounts.models import User
from handrail.history.models import Document, Member
from lessonplan.engine.lesson_numbers import covers, in_title
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.standards import key
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan

_LESSON = re.compile(r"(?<![\d/~,-])(\d{1,3})\s*차시")


@dataclass
class LibraryEntry:
    document: Document
    archived: bool

    @cached_property
    def state(self) -> PlanState:
        return lessonplan.stream.state_of(self.document)

    @cached_property
    def plan(self) -> LessonPlan:
        return self.state.record()

    @property
    def file_names(self) -> set[str]:
        """The files that its lines were imported from."""
        marks = (mark for _, line in self.state.every_line() for mark in line.marks)
        return {mark.source.name for mark in marks if mark.source and mark.by == "import"}

    def matches(self, query: str) -> bool:
        """By its title, its header, its standards, or the name of the file that it came from."""
        parts = [self.document.title, *self.state.header.values.values(), *self.file_names]
        words = " ".join(key(str(part)) for part in [*parts, *self.plan.standards])
        lessons = (int(number) for number in _LESSON.findall(query))
        others = _LESSON.sub(" ", query).split()
        return all(map(self._is_lesson, lessons)) and all(key(word) in words for word in others)

    def _is_lesson(self, lesson: int) -> bool:
        """3차시 finds 3, 3/11 and 2~3, and not 13차시."""
        titled = in_title(self.document.title, None)
        return covers(self.plan.lesson_number, lesson) or bool(titled and lesson in titled.lessons)


def plans_of(user: User, *, everything: bool = False) -> Iterator[LibraryEntry]:
    """The teacher's own plans, latest first. `everything` adds shared and archived ones."""
    members = Member.objects.filter(user=user, document__workbench=lessonplan.name)
    if not everything:
        members = members.filter(role=lessonplan.owner_role, hidden=False, document__archived=False)
    for member in members.select_related("document").order_by("-document__updated_at", "-document"):
        yield LibraryEntry(member.document, member.hidden or member.document.archived)
