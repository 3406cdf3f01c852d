"""A learner in the last of ten modules, with the answers that they gave on the way."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from uuid import uuid4

from django.db import transaction

from benchmarks.aged.copies import copy_past, copy_rows
from benchmarks.aged.past import YEAR, Past, moments, past_of, someone
from handrail.accounts.models import User
from handrail.history.models import Document
from mastery import events
from mastery.engine import presentation, questions, selection
from mastery.engine.practice import Item, Mark
from mastery.models import Classroom, Course, Module, Question, Serving
from mastery.services import delivery, enrolling
from mastery.services.syllabus import Syllabus

MODULES, MYTHS_A_MODULE = 10, 4
IN_EACH_DIMENSION = {"practice": 15, "gate": 12, "exam": 2}
RIGHT = 0.75
LESSON = "Each question here has four options, and one of them is right."


@transaction.atomic
def classroom() -> Classroom:
    """The right option's text is always "A"."""
    course = Course.objects.create(title="A year", slug=uuid4().hex, exam_size=4)
    for n in range(1, MODULES + 1):
        module = course.modules.create(title=f"Part {n}", slug=f"part-{n}", position=n)
        module.lessons.create(title=f"Part {n}", slug=f"lesson-{n}", body=f"{LESSON} {{#p{n}}}")
        myths = [f"myth-{n}-{m}" for m in range(MYTHS_A_MODULE)]
        for myth in myths:
            course.misconceptions.create(name=myth, slug=myth, anchor=f"p{n}")
        Question.objects.bulk_create(
            Question(module=module, pool=pool, dimension=dimension, item=item)
            for pool, size in IN_EACH_DIMENSION.items()
            for dimension in questions.DIMENSIONS
            for m in range(size)
            for item in [_question(f"{pool} {dimension} {n}.{m}", myths[m % len(myths)])]
        )
    course.teachers.add(teacher := someone("teacher"))
    return Classroom.objects.create(title="Form 4", course=course, teacher=teacher)


def _question(label: str, myth: str) -> questions.Question:
    wrong = [questions.Option(text=text, misconception=myth) for text in "BCD"]
    body = questions.Choice(options=[questions.Option(text="A", right=True), *wrong])
    return questions.Question(stem=f"Which is {label}?", body=body, hints=("Think.", "Again."))


def build(room: Classroom, answers: int = 2000) -> Document:
    """With fewer answers than there are modules, it is new, and the teacher opened its gates."""
    user, syllabus = someone("student"), Syllabus(room.course)
    document, span = enrolling.enrol(room, user), YEAR * answers / 2000
    with past_of(document, span) as past:
        learner = _Learner(past, user, syllabus, moments(answers + MODULES, span))
        *earlier, last = syllabus.modules
        for module in earlier:
            if answers < MODULES:
                ruled = events.Ruled(module=module.pk, decision="open")
                past.call(room.teacher, "override_gate", next(learner.clock), ruled)
            else:
                learner.practise(module, answers // MODULES)
                learner.pass_a_sitting(module)
            past.call(user, "advance_module", learner.now, events.Advanced(module=module.pk))
        learner.practise(last, answers - len(earlier) * (answers // MODULES))
        Serving.objects.bulk_create(learner.rows)
    return document


@transaction.atomic
def copy(source: Document) -> Document:
    """The record of another learner in the same class."""
    user = someone("student")
    document = enrolling.enrol(source.enrolment.classroom, user)
    copy_past(source, document, source.enrolment.user, user)
    copy_rows(Serving, source, document)
    return document


class _Learner:
    def __init__(
        self, past: Past, user: User, syllabus: Syllabus, clock: Iterator[datetime]
    ) -> None:
        self.past, self.user, self.syllabus, self.clock = past, user, syllabus, clock
        self.now, self.random = next(clock), Random(1)
        self.rows: list[Serving] = []
        self.bank = Question.objects.filter(module__in=syllabus.modules).in_bulk()

    def practise(self, module: Module, answers: int) -> None:
        pool = self.syllabus.pool(module, "practice")
        for _ in range(answers):
            self.now = next(self.clock)
            if self.past.state.question is None:
                item = self._serve(self.random.choice(pool))
                self._call("get_current_question", events.Served(module=module.pk, item=item))
            mark = self._answer(self.rows[-1], right=self.random.random() < RIGHT)
            self._call("submit_answer", events.Answered(mark=mark, sure=True))

    def pass_a_sitting(self, module: Module) -> None:
        pool, deadline = self.syllabus.pool(module, "gate"), self.now + timedelta(hours=1)
        drawn = selection.sitting(self.past.state, pool, self.random, repeats=False)
        items = [self._serve(each) for each in drawn]
        begun = events.PaperBegun(paper="sitting", module=module.pk, deadline=deadline, items=items)
        self._call("start_sitting", begun)
        marks = {row.number: self._answer(row, right=True) for row in self.rows[-len(items) :]}
        for number in marks:
            self._call("answer_item", events.ItemAnswered(serving=number))
        self._call("submit_exam", events.PaperMarked(marks=marks))

    def _call(self, tool: str, event: events.base.Permanent) -> None:
        self.past.call(self.user, tool, self.now, event)

    def _serve(self, drawn: selection.Candidate) -> Item:
        question, number = self.bank[drawn.question], len(self.rows) + 1
        served = {"question": question, "content": question.content, "seed": delivery.new_seed()}
        self.rows.append(Serving(document=self.past.document, number=number, **served))
        probes = sorted(drawn.probes)
        return Item(serving=number, question=question.pk, dimension=drawn.dimension, probes=probes)

    def _answer(self, row: Serving, *, right: bool) -> Mark:
        row.responses.append([presentation.option_id(row.seed, "A" if right else "B")])
        myth = row.item.body.options[1].misconception
        return Mark(right=right, misconception=None if right else myth)
