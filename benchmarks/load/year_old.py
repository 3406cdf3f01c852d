"""People on year-old documents of real size. This runs inside a site, through `Site.python`."""

from collections.abc import Callable, Iterator

from benchmarks.aged import learners, lessons, plans, rotas
from handrail.accounts.models import User
from handrail.history.models import Document

Seat = tuple[User, Document]
STAFF_A_ROTA = 50
"""So that 100 people fill two rotas. The other ten on each are away."""


def _copies(first: Document, copy: Callable[[Document], Document], role: str) -> Iterator[Seat]:
    document = first
    while True:
        yield document.members.get(role=role).user, document
        document = copy(first)


def _students() -> Iterator[Seat]:
    return _copies(plans.build(), plans.copy, "owner")


def _staff() -> Iterator[Seat]:
    while True:
        rota = rotas.build()
        for member in rota.members.filter(role="staff").order_by("pk")[:STAFF_A_ROTA]:
            yield member.user, rota


def _learners() -> Iterator[Seat]:
    return _copies(learners.build(learners.classroom()), learners.copy, "learner")


def _teachers() -> Iterator[Seat]:
    return _copies(lessons.build(), lessons.copy, "owner")


KINDS = {"student": _students, "staff": _staff, "learner": _learners, "teacher": _teachers}
