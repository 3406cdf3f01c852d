"""The people and documents of the benchmarks. This runs inside a site, through `Site.python`."""

from collections.abc import Iterator
from copy import copy
from itertools import count, cycle, islice
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.test import Client

from benchmarks.load import year_old
from benchmarks.load.year_old import Seat
from handrail.accounts.models import User
from handrail.actions import perform, workbench_named
from handrail.history.models import CallRecord, Document
from lessonplan import demo as lessons
from lessonplan.demo import content
from mastery.models import Classroom
from mastery.services import enrolling
from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.services import catalogues
from planner.workbench import planner
from rota.demo.documents import add_cafe
from rota.demo.ward import add_ward
from rota.services.people import employees
from tests.mastery.school import classroom
from tests.rota.cast import MONDAY, SLOTS
from tests.support import decide, person

_numbers = count()


def _new(role: str) -> User:
    return person(f"{role}-{next(_numbers)}", role)


def _do(user: User, document: Document, tool: str, **arguments: Any) -> None:
    reply = perform(user, document, tool, **arguments)
    assert reply.status == "ok", reply.text


def _students() -> Iterator[Seat]:
    catalogues.store(CATALOGUE)
    picks = [{"course": course, "term": term} for course, term in FIRST_PLAN.items()]
    while True:
        user = _new("student")
        plan = planner.create(user, "Plan")
        _do(user, plan, "apply_route", courses=picks)
        yield user, plan


def _managers() -> Iterator[Seat]:
    while True:
        manager = _new("manager")
        cafe = add_cafe(manager, _new("staff"), MONDAY)
        _do(manager, cafe, "edit_roster", add=SLOTS)
        decide(perform(manager, cafe, "publish_roster"))
        yield manager, cafe


def _staff() -> Iterator[Seat]:
    """Ten to a cafe, so that they contend for its document."""
    for _, cafe in _managers():
        for row in employees(cafe):
            if row.account is None:
                row.account = cafe.members.create(user=_new("staff"), role="staff").user
                row.save()
            yield row.account, cafe


def _learners() -> Iterator[Seat]:
    room = Classroom.objects.first() or classroom()
    while True:
        user = _new("student")
        yield user, enrolling.enrol(room, user)


def _teachers() -> Iterator[Seat]:
    lessons.seed({"teacher": _new("teacher")})
    while True:
        user = _new("teacher")
        yield user, lessons.build(user, "Plan", content.UNFINISHED)


def _wards() -> Iterator[Seat]:
    while True:
        user = _new("manager")
        yield user, add_ward(user)


KINDS = {
    "student": _students,
    "manager": _managers,
    "staff": _staff,
    "learner": _learners,
    "teacher": _teachers,
    "ward": _wards,
}


def seats(kind: str, how_many: int, *, aged: bool = False) -> list[dict[str, Any]]:
    """Signed-in people, each with a document: the fields of a `Visitor`."""
    found = []
    for user, document in islice((year_old.KINDS if aged else KINDS)[kind](), how_many):
        client = Client()
        client.force_login(user)
        session = client.cookies["sessionid"].value
        found.append({"app": document.workbench, "id": document.pk, "session": session})
    return found


@transaction.atomic
def lengthen(document_id: int, events: int) -> None:
    """Repeat the last two writes, with their entries in the call log, for so many more events."""
    document = Document.objects.get(pk=document_id)
    stream = workbench_named(document.workbench).stream
    state = stream.state_of(document)
    rows = list(document.events.filter(version__gt=document.version - 2))
    calls = list(document.calls.order_by("-pk")[:2])
    assert len(rows) == 2, "Each of the two writes must be one event."
    for row in map(copy, islice(cycle(rows), events)):
        row.pk, row.version = None, document.version + 1
        stream.apply(row, state)
        stream.append(document, [row], state)
    repeats = [copy(call) for call in islice(cycle(calls), events)]
    for call in repeats:
        call.pk, call.key = None, uuid4().hex
    CallRecord.objects.bulk_create(repeats, batch_size=500)
