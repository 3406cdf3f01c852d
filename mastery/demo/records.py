"""A class for each demo course. The student's records are new; invented classmates have begun."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.hashers import make_password

from handrail.accounts.models import User
from handrail.actions.run import perform_or_raise
from handrail.history.models import Document
from mastery.engine import grading
from mastery.engine.practice import Item
from mastery.engine.questions import Dimension
from mastery.engine.record import Record
from mastery.models import Classroom, Course
from mastery.services import enrolling
from mastery.workbench import mastery

CLASSMATES: dict[str, tuple[list[bool], dict[Dimension, int] | None]] = {
    # Whether each try in practice is right, and how many items of a sitting are missed.
    "A": ([True, False, True], {"transfer": 1}),
    "B": ([False, True], {"connections": 1, "application": 2, "transfer": 3}),
    "C": ([False, False, True, False, False], None),
}


def start_classes(courses: Sequence[Course], teacher: User, student: User) -> None:
    rooms = [
        Classroom.objects.get_or_create(course=course, teacher=teacher, title=f"Demo class {n}")[0]
        for n, course in enumerate(courses, 1)
    ]
    for room in rooms:
        room.course.teachers.add(teacher)
        enrolling.enrol(room, student)
    for letter, (tries, misses) in CLASSMATES.items():
        user, is_new = User.objects.get_or_create(
            username=f"demo-learner-{letter.lower()}",
            defaults={"is_demo": True, "password": make_password(None)},
        )
        if is_new:
            classmate = Classmate(user, enrolling.enrol(rooms[0], user, f"Demo learner {letter}"))
            for right in tries:
                classmate.practise(right)
            if misses is not None:
                classmate.sit(misses)


@dataclass
class Classmate:
    user: User
    document: Document

    def practise(self, right: bool) -> None:
        self._do("get_current_question")
        self._do("submit_answer", answer=self._response(self._record.recent[-1], right))

    def sit(self, misses: Mapping[Dimension, int]) -> None:
        self._do("start_sitting")
        left = Counter(misses)
        for place, item in enumerate(self._record.papers[-1].items, 1):
            left[item.dimension] -= 1
            if answer := self._response(item, left[item.dimension] < 0):
                self._do("answer_item", item=place, answer=answer)
        self._do("submit_exam", leave_blank=True)

    @property
    def _record(self) -> Record:
        return mastery.open(self.user, self.document.pk).state

    def _response(self, item: Item, right: bool) -> list[str]:
        row = self.document.servings.get(number=item.serving)
        key = grading.right_response(row.item, row.seed)
        if right:
            return key
        if row.item.type in ("single", "multi", "truefalse"):
            others = sorted(row.shown.options, key=lambda option: option.text)
            return [option.id for option in others if option.id not in key][:1]
        return key[::-1] if row.item.type in ("ordering", "matching") else ["0"] * len(key)

    def _do(self, tool: str, **arguments: Any) -> None:
        perform_or_raise(self.user, self.document, tool, **arguments)
