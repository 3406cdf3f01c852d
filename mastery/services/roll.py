"""Who is in a class, read without their records."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    distinction: str = ""
    """What tells them from someone else of their name. Blank if there is nobody else."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.distinction})" if self.distinction else self.name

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
    return sorted(_told_apart(found), key=lambda each: each.name.casefold())


def invited(classroom: Classroom) -> list[Entry]:
    found = [
        Entry("not joined", each.invitation_id, each.invitation.note, "", **each.details)
        for each in enrolling.absent(classroom)
    ]
    return sorted(found, key=lambda each: each.name.casefold())


def expected(classroom: Classroom) -> list[Entry]:
    """Those who belong in the marks. Those with no record come last."""
    kept = [each for each in enrolled(classroom) if each.status != "removed"]
    everyone = _told_apart([*kept, *invited(classroom)])
    return sorted(everyone, key=lambda each: (each.status != "joined", each.name.casefold()))


def sections(classroom: Classroom) -> list[str]:
    holders = (classroom.enrolments.all(), classroom.seats.all(), classroom.dates.all())
    names = (rows.order_by().values_list("section", flat=True).distinct() for rows in holders)
    return sorted({name for each in names for name in each if name})


def spellings(classroom: Classroom, names: Iterable[str]) -> dict[str, str]:
    """The section that each name means, whatever its case and spacing.

    That is the class's own spelling, or for a new section the commonest one among `names`.
    """
    known, given = sections(classroom), [name for name, _count in Counter(names).most_common()]
    first = {_section_key(name): name for name in reversed([*known, *given])}
    return {name: name if name in known else first[_section_key(name)] for name in given}


def _section_key(name: str) -> str:
    """Spaces count only between digits, where "1 12" is not "11 2"."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return re.sub(r"(?<!\d) | (?!\d)", "", folded)


def _told_apart(entries: list[Entry]) -> list[Entry]:
    by_name = defaultdict(list)
    for each in entries:
        by_name[each.name.casefold()].append(each)
    return [_among(each, by_name[each.name.casefold()]) for each in entries]


def _among(entry: Entry, namesakes: list[Entry]) -> Entry:
    if len(namesakes) == 1:
        return entry
    for field in ("student_id", "email", "login", "section", "username"):
        values = [getattr(each, field) for each in namesakes]
        if (own := getattr(entry, field)) and values.count(own) == 1:
            return replace(entry, distinction=own)
    return entry


def by_handle(classroom: Classroom, handle: str) -> Enrolment | None:
    found = _HANDLE.fullmatch(handle.strip().lower())
    return enrolling.present(classroom).filter(pk=found[1]).first() if found else None
