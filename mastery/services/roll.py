"""Who is in a class, read without their records."""

import re
from dataclasses import dataclass
from typing import Literal

from mastery.engine import labels
from mastery.models import Classroom, Enrolment
from mastery.models.classes import handle_of
from mastery.services import enrolling

_HANDLE = re.compile(r"\blearner-([0-9]{1,9})\b")

Status = Literal["joined", "not joined", "record deleted", "removed"]


@dataclass(frozen=True, slots=True)
class Entry:
    status: Status
    pk: int
    """Of the enrolment, or of the invitation for someone who has not joined."""
    name: str
    username: str
    student_id: str
    login: str
    email: str
    section: str

    @property
    def handle(self) -> str:
        return "" if self.status == "not joined" else handle_of(self.pk)

    @property
    def gate_label(self) -> str:
        return labels.gate(self.status)


def enrolled(classroom: Classroom) -> list[Entry]:
    """Everyone who ever joined, by name."""
    present = set(enrolling.present(classroom).values_list("pk", flat=True))
    rows = classroom.enrolments.learners().values_list(
        *("pk", "document", "name", "user__first_name", "user__last_name", "user__username"),
        *("student_id", "login", "email", "user__email", "section"),
    )
    found = []
    for pk, document, name, first, last, username, number, login, email, own, section in rows:
        gone: Status = "removed" if document else "record deleted"
        name = name or f"{first} {last}".strip() or username
        status = "joined" if pk in present else gone
        found.append(Entry(status, pk, name, username, number, login, email or own, section))
    return sorted(found, key=lambda each: each.name.casefold())


def invited(classroom: Classroom) -> list[Entry]:
    found = [
        Entry("not joined", each.invitation_id, each.invitation.note, "", **each.details)
        for each in enrolling.absent(classroom)
    ]
    return sorted(found, key=lambda each: each.name.casefold())


def expected(classroom: Classroom) -> list[Entry]:
    """Those who belong in the marks. Those with no record come last."""
    kept = [each for each in enrolled(classroom) if each.status != "removed"]
    everyone = [*kept, *invited(classroom)]
    return sorted(everyone, key=lambda each: (each.status != "joined", each.name.casefold()))


def sections(classroom: Classroom) -> list[str]:
    holders = (classroom.enrolments.all(), classroom.seats.all(), classroom.dates.all())
    names = (rows.order_by().values_list("section", flat=True).distinct() for rows in holders)
    return sorted({name for each in names for name in each if name})


def by_handle(classroom: Classroom, handle: str) -> Enrolment | None:
    found = _HANDLE.fullmatch(handle.strip().lower())
    return enrolling.present(classroom).filter(pk=found[1]).first() if found else None
