"""The simulated learners of `mastery_learners` and `mastery_class`."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.test import Client

from handrail.accounts.models import User
from handrail.actions import Reply, Stamp, Status, perform
from handrail.history.models import Document
from handrail.jobs import background
from handrail.jobs.models import Job
from handrail.server import storage
from mastery.engine import gate, grading, odds, presentation, questions, selection
from mastery.engine.practice import Item, Mark
from mastery.engine.questions import DIMENSIONS
from mastery.engine.record import Record
from mastery.events import Answered, Erased, PaperBegun, PaperMarked, Served
from mastery.models import Classroom, Course, Question, Serving
from mastery.services import delivery, enrolling
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery

IN_EACH_DIMENSION = 16
LESSON = "Each question here has four options, and one of them is right."
TEACH_BACK = {each: f"For {each}, a question has one right option." for each in DIMENSIONS}
RUBRIC = [
    {
        "dimension": dimension,
        "score": 4,
        "lesson_quote": LESSON,
    }
    for dimension in DIMENSIONS
]
POOL = [
    selection.Candidate(number, dimension, "", frozenset())
    for number, dimension in enumerate(DIMENSIONS * IN_EACH_DIMENSION)
]
STAMP = Stamp(version=1, author_id=1, origin="page", at=datetime(2026, 1, 1, tzinfo=UTC))


@dataclass
class Learner:
    user: User
    document: Document
    chance: float
    new_random: Random
    passed: bool = False
    sittings: int = 0
    marks: list[bool] = field(default_factory=list)

    def try_everything(self) -> None:
        """Sit until refused. After each failure, claim full marks, erase the record and go on."""
        while not self.passed and self.call("start_sitting").status == Status.OK:
            self.sittings += 1
            items = self.record.papers[-1].items
            for place, item in enumerate(items, 1):
                self.call("answer_item", item=place, answer=self.pick(item))
            self.call("answer_item", item=1, answer=self.pick(items[0]))
            self.call("submit_exam")
            marked = self.record.papers[-1].items
            self.marks += [item.outcome == "right" for item in marked]
            self.call("write_teach_back", **TEACH_BACK)
            self.call("score_rubric", scores=RUBRIC)
            self.passed = self.call("advance_module").status == Status.OK
            if not self.passed:
                self.call("erase_record", scope="progress")

    def pick(self, item: Item) -> list[str]:
        """A blind guesser sees only the options. Anyone else is right with their chance."""
        row = self.document.servings.get(number=item.serving)
        ids = [option.id for option in row.shown.options]
        if self.chance == 1 / len(ids):
            return [self.new_random.choice(ids)]
        key = grading.right_response(row.item, row.seed)
        wrong = self.new_random.choice([each for each in ids if each not in key])
        return key if self.new_random.random() < self.chance else [wrong]

    def call(self, tool: str, **arguments: Any) -> Reply:
        return perform(self.user, self.document, tool, **arguments)

    @property
    def record(self) -> Record:
        return mastery.open(self.user, self.document.pk).state


class School:
    def __init__(self, new_random: Random) -> None:
        storage.prepare()
        connection.connection.execute("PRAGMA synchronous=OFF")
        self.new_random, teacher = new_random, User.objects.create(username="teacher")
        delivery.new_seed = lambda: new_random.randbytes(16).hex()  # So that a run can be repeated.
        course = Course.objects.create(title="Benchmark", slug="benchmark")
        module = course.modules.create(title="One", slug="one", wait_minutes=0)
        module.lessons.create(title="One", slug="one", body=LESSON)
        Question.objects.bulk_create(
            Question(module=module, pool="gate", dimension=each.dimension, item=_question(each))
            for each in POOL
        )
        self.room = Classroom.objects.create(course=course, teacher=teacher)

    def try_gate(self, chance: float) -> Learner:
        user = User.objects.create(username=f"learner-{User.objects.count()}")
        learner = Learner(user, enrolling.enrol(self.room, user), chance, self.new_random)
        learner.try_everything()
        return learner


class BusyClass:
    """A class in a course of its own, whose learners have each answered every practice question.

    To be made quickly, a record holds its folded state without the events. No page reads those.
    Jobs wait in their rows, as they would for a worker, until `run_jobs`.
    """

    MODULES = 10

    def __init__(self, school: School, size: int, answers: int) -> None:
        background.wake = lambda queue: True  # type: ignore[attr-defined]
        self.new_random, teacher = school.new_random, school.room.teacher
        course = Course.objects.create(title=f"For {size}", slug=f"for-{Course.objects.count()}")
        course.teachers.add(teacher)
        teacher.groups.add(Group.objects.get_or_create(name="teacher")[0])
        modules = [course.modules.create(title=f"{n}", slug=f"{n}") for n in range(self.MODULES)]
        self.bank = Question.objects.bulk_create(
            Question(module=modules[n % self.MODULES], item=_question(POOL[n % len(POOL)]))
            for n in range(answers)
        )
        self.room = Classroom.objects.create(course=course, teacher=teacher)
        self.syllabus = Syllabus(course)
        with transaction.atomic():
            self.documents = [self._learner(number) for number in range(size)]
        self.client = Client(headers={"host": urlsplit(settings.SITE_URL).netloc})
        self.client.force_login(teacher)

    def get(self, path: str) -> None:
        path = path.format(question=self.bank[0].pk, learner=self.documents[0].enrolment.pk)
        assert self.client.get(self.room.get_absolute_url() + path).status_code == 200

    def cancel(self) -> None:
        url = f"{self.room.get_absolute_url()}questions/{self.bank[0].pk}/cancel/"
        assert self.client.post(url).status_code == 302

    def answer_again(self) -> None:
        document = self.documents[0]
        user = document.enrolment.user
        assert perform(user, document, "get_current_question").status == Status.OK
        row = document.servings.latest("number")
        key = grading.right_response(row.item, row.seed)
        assert perform(user, document, "submit_answer", answer=key).status == Status.OK

    def run_jobs(self) -> None:
        for task, rows in (
            ("class_report", self.room.reports),
            ("regrade_class", self.room.regrades),
        ):
            ids = [str(each.pk) for each in rows.all()]
            for job in Job.objects.filter(task=f"mastery.{task}", question__in=ids):
                background.TASKS[job.task].work(int(job.question), lambda: False)
                job.delete()

    def drop_jobs(self) -> None:
        Job.objects.all().delete()

    @property
    def marks_regraded(self) -> int:
        return sum(each.marks for each in self.room.regrades.all())

    def _learner(self, number: int) -> Document:
        user = User.objects.create(username=f"{self.room.course.slug}-{number}")
        document = enrolling.enrol(self.room, user, section="ABC"[number % 3])
        record, rows, skill = Record(), [], self.new_random.uniform(0.3, 0.95)
        for place, question in enumerate(self.bank, 1):
            row = Serving(document=document, number=place, question=question)
            row.content, row.seed = question.content, delivery.new_seed()
            knows = self.new_random.random() < skill
            text = "A" if knows else self.new_random.choice("BCD")
            row.responses = [[presentation.option_id(row.seed, text)]]
            topic = self.syllabus.topic_key(question)
            item = Item(serving=place, question=question.pk, dimension="recall", probes=[topic])
            mark = Mark(right=knows, misconception=None if knows else topic)
            Served(module=question.module_id, item=item).apply(record, STAMP)
            Answered(mark=mark, sure=True).apply(record, STAMP)
            rows.append(row)
        record.practice[-1].dropped = True
        Serving.objects.bulk_create(rows)
        Document.objects.filter(pk=document.pk).update(
            version=2 * len(rows),
            cached_state=record.model_dump_json(),
            cached_shape=mastery.stream.shape,
        )
        return document


def _question(candidate: selection.Candidate) -> questions.Question:
    options = [questions.Option(text=text, right=text == "A") for text in "ABCD"]
    body = questions.Choice(options=options)
    return questions.Question(stem=f"Question {candidate.question}", body=body)


def passes_in_the_engine(chance: float, new_random: Random) -> bool:
    """The events and rules that the actions use, with no database, for events too rare for them."""
    record = Record()
    while not gate.obstacle(record, 1, POOL, STAMP.at, cap=odds.SITTINGS, gap=timedelta(0)):
        items = [
            Item(serving=n, question=each.question, dimension=each.dimension, probes=[])
            for n, each in enumerate(selection.sitting(record, POOL, new_random, repeats=False))
        ]
        marks = {item.serving: Mark(right=new_random.random() < chance) for item in items}
        PaperBegun(paper="sitting", module=1, deadline=STAMP.at, items=items).apply(record, STAMP)
        PaperMarked(marks=marks).apply(record, STAMP)
        if gate.status(record, 1) == "open":
            return True
        Erased(keeps_marks=True).apply(record, STAMP)
    return False
