"""Assigning students to advisers."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADVISER
from handrail.files import BadValue, Problem, UnusableFile
from handrail.history.models import Document, Member
from planner.formats.caseload_table import CaseloadRow, CaseloadTable
from planner.models import Advisee
from planner.workbench import CASELOAD, planner

BATCH_SIZE = 500


@dataclass(frozen=True)
class Assignment:
    student: User
    advisers: set[User]
    former: set[User]
    """The advisers whom the student has now, and would lose."""
    is_change: bool


class _Accounts:
    """The active accounts, by username and by email address, in any letter case."""

    def __init__(self) -> None:
        self.by_id = User.objects.only("username", "email", "is_active").in_bulk()
        self._advisers = set(User.objects.filter(groups__name=ADVISER).values_list("pk", flat=True))
        self._named: defaultdict[str, set[User]] = defaultdict(set)
        for user in self.by_id.values():
            for name in (user.username, user.email) if user.is_active else ():
                self._named[name.casefold()].add(user)

    def find(self, name: str) -> User:
        if not name:
            raise BadValue(_("It names no student."))
        found = self._named[name.casefold()]
        found = {user for user in found if user.username == name} or found
        if len(found) == 1:
            return next(iter(found))
        several = _("Several accounts go by “%(name)s”: give the exact username.")
        unknown = _("No active account has the username or email address “%(name)s”.")
        raise BadValue((several if found else unknown) % {"name": name[:60]})

    def advisers_in(self, row: CaseloadRow, student: User) -> set[User]:
        if not (advisers := set(map(self.find, row.advisers))):
            raise BadValue(_("It names no adviser."))
        if student in advisers:
            raise BadValue(_("Nobody can be their own adviser."))
        for adviser in advisers:
            if adviser.pk not in self._advisers:
                sentence = _("%(name)s does not have the role Adviser: give it to them first.")
                raise BadValue(sentence % {"name": adviser})
        return advisers


def prepare(table: CaseloadTable) -> tuple[list[Assignment], list[Problem]]:
    """A student with a faulty row is left as they are, so that a typo takes no adviser away."""
    accounts, problems = _Accounts(), list(table.skipped)
    wanted: defaultdict[User, set[User]] = defaultdict(set)
    faulty = set()
    for row in table.rows:
        student = None
        try:
            student = accounts.find(row.student)
            wanted[student] |= accounts.advisers_in(row, student)
        except BadValue as error:
            problems.append(Problem(row.where, str(error)))
            faulty.add(student)
    now: defaultdict[int, set[User]] = defaultdict(set)
    for student_id, adviser_id in Advisee.objects.values_list("student", "adviser"):
        now[student_id].add(accounts.by_id[adviser_id])
    found = [
        Assignment(user, advisers, now[user.pk] - advisers, advisers != now[user.pk])
        for user, advisers in wanted.items()
        if user not in faulty
    ]
    if not found:
        raise UnusableFile.because(problems)
    return found, problems


def changes(assignments: Collection[Assignment]) -> dict[int, list[int]]:
    """What `assign` takes."""
    return {a.student.pk: [one.pk for one in a.advisers] for a in assignments if a.is_change}


@transaction.atomic
def assign(advisers_of: Mapping[int, Collection[int]]) -> None:
    """Give each of these students exactly these advisers. Other students keep theirs."""
    students = list(advisers_of)
    for start in range(0, len(students), BATCH_SIZE):
        Advisee.objects.filter(student__in=students[start : start + BATCH_SIZE]).delete()
    rows = [Advisee(student_id=s, adviser_id=a) for s in students for a in advisers_of[s]]
    Advisee.objects.bulk_create(rows, batch_size=BATCH_SIZE)
    equipped = set(Member.objects.filter(role=CASELOAD).values_list("user", flat=True))
    for adviser in sorted({row.adviser_id for row in rows} - equipped):
        document = Document.objects.create(workbench=planner.name, title=_("Caseload"))
        document.members.create(user_id=adviser, role=CASELOAD)
