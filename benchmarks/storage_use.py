"""What people do in `benchmarks.storage`, and how its result is weighed.

Each generator sets up its document, and then yields before every step.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count, cycle
from pathlib import Path
from random import Random
from typing import Any
from uuid import uuid4

from celery import current_app
from django.db import connection, transaction
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions import Reply, Status, workbench_named
from handrail.actions.run import run
from handrail.db import batches
from handrail.history.models import Document, Origin
from handrail.server import retention, storage
from lessonplan import demo as lessons
from lessonplan.demo import content
from lessonplan.workbench import lessonplan
from mastery.services import enrolling
from planner.demo import college
from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.services import catalogues
from planner.workbench import planner
from rota.demo.documents import add_cafe
from tests.mastery.school import classroom, response
from tests.planner.small import read_unsw
from tests.rota.cast import MONDAY, SLOTS
from tests.support import decide, person

WORDS = ("물", "얼음", "수증기", "관찰", "모둠", "실험", "결과", "발표", "예상", "비교", "기록")
SAVES_A_BOX = 15


def prepare() -> None:
    current_app.conf.CELERY_TASK_ALWAYS_EAGER = True
    batches.REST_FACTOR = 0  # Nobody else is writing.
    storage.prepare()
    connection.connection.execute("PRAGMA synchronous=OFF")
    catalogues.store(CATALOGUE)


@dataclass
class Size:
    """Bytes by table: as they are, and as pruning would leave them a month on."""

    stored: Counter[str]
    pruned: Counter[str]

    @classmethod
    def now(cls) -> "Size":
        stored = _bytes()
        with transaction.atomic():
            retention.prune(timezone.now() + retention.KEPT_FOR + timedelta(days=1))
            pruned = _bytes()
            transaction.set_rollback(True)
        return cls(stored, pruned)

    def __sub__(self, other: "Size") -> "Size":
        return Size(self.stored - other.stored, self.pruned - other.pruned)


def _bytes() -> Counter[str]:
    found: Counter[str] = Counter()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            names = [row[1] for row in cursor.execute(f'PRAGMA table_info("{table}")').fetchall()]
            total = " + ".join(f'total(length(CAST("{name}" AS BLOB)))' for name in names)
            found[table] = int(cursor.execute(f'SELECT {total} FROM "{table}"').fetchone()[0])
    return found


def _caller(user: User, document: Document) -> Callable[..., Any]:
    workbench = workbench_named(document.workbench)

    def call(tool: str, /, **arguments: Any) -> Any:
        body, key = json.dumps(arguments, ensure_ascii=False), str(uuid4())
        reply: Reply = run(
            workbench, document.pk, tool, body, user=user, origin=Origin.PAGE, key=key
        )
        if reply.status == Status.AWAITING_APPROVAL:
            reply = decide(reply)
        assert reply.status == Status.OK, f"{tool}: {reply.text}"
        return reply.data

    return call


def _planning() -> Iterator[None]:
    """Nearly every change leads to a new plan, for which workers must search again."""
    student = person("planning", "student")
    call = _caller(student, planner.create(student, "Plan"))
    call("apply_route", courses=[{"course": c, "term": term} for c, term in FIRST_PLAN.items()])
    dice = Random(1)
    for term in cycle((4, 5, 6)):
        yield
        call("set_term", term=term, credit_cap=dice.randint(18, 29))
        call("plan_status")
        call("what_this_closes", course="NUM-201", term=3)


def _rostering() -> Iterator[None]:
    manager, worker = person("rostering", "manager"), person("working", "staff")
    cafe = add_cafe(manager, worker, MONDAY)
    call, as_staff = _caller(manager, cafe), _caller(worker, cafe)
    for week in count():
        yield
        ahead = timedelta(weeks=2 * week)  # The same roster twice running would break rest rules.
        call("set_period", start=str(MONDAY + ahead))
        call(
            "edit_roster",
            add=[s | {"date": str(date.fromisoformat(s["date"]) + ahead)} for s in SLOTS],
        )
        call("inspect_schedule")
        call("publish_roster")
        as_staff("my_shifts")


def _learning() -> Iterator[None]:
    student, dice = person("learning", "student"), Random(1)
    record = enrolling.enrol(classroom(), student)
    call = _caller(student, record)
    while True:
        yield
        served = record.servings.get(number=call("get_current_question")["question"])
        call("submit_answer", answer=response(served, dice.random() < 0.75))


def _typing() -> Iterator[None]:
    teacher, dice = person("typing", "teacher"), Random(1)
    lessons.seed_plans(teacher)
    plan = lessons.build(teacher, "Plan", content.UNFINISHED)
    call = _caller(teacher, plan)
    for field in cycle(("topic", "place")):
        text = ""
        for _ in range(SAVES_A_BOX):
            yield
            header = lessonplan.open(teacher, plan.pk).state.header
            text = f"{text} {dice.choice(WORDS)}".strip()
            call("write_field", line=header.id, field=field, text=text, base=header.text(field))


def first_plan(unsw: Path | None) -> Size:
    catalogue = read_unsw([unsw]).catalogue if unsw else college.COLLEGE
    courses = ("COMP1511", "MATH1131", "ECON1101") if unsw else ("CS 101", "ENGL 101", "ECON 101")
    edition, student = catalogues.store(catalogue), person("starting", "student")
    call = _caller(student, planner.create(student, "Plan"))
    before = Size.now()
    call("choose_catalogue", catalogue=str(edition))
    for course in courses:
        call("add_course", course=course, term=1)
    return Size.now() - before


USES: dict[str, tuple[str, int, Callable[[], Iterator[None]]]] = {
    "planner": ("changes", 5, _planning),
    "rota": ("rosters", 3, _rostering),
    "mastery": ("answers", 100, _learning),
    "lessonplan": ("saves", 30, _typing),
}
