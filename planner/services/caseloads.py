"""An adviser's students, each with the plan that stands for them and what is known of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADVISER
from handrail.actions import Invalid, Viewer, nearest
from handrail.history.models import CallRecord, Document, Member, Origin
from planner.models import PlanSubmission
from planner.services import assessments, grants
from planner.services.lookup import squash
from planner.services.risk import Findings, Risk
from planner.state import PlanState
from planner.workbench import CASELOAD


class MainPlan(NamedTuple):
    """The plan that a student submitted last or, if none, changed last."""

    id: int
    student: int
    version: int
    updated_at: datetime
    current: bool
    """Whether `risk` and `result` hold for the plan, its catalogue and the term as they are now."""
    catalogue: int | None
    risk: int | None
    result: str | None
    submission: int | None
    submission_status: str | None
    submitted_version: int | None

    @property
    def findings(self) -> Findings | None:
        return Findings.model_validate_json(self.result) if self.result else None


@dataclass(frozen=True)
class Student:
    id: int
    username: str
    name: str
    plan: MainPlan | None

    @property
    def risk(self) -> Risk:
        return Risk(self.plan.risk or Risk.UNKNOWN) if self.plan else Risk.NO_PLAN

    @property
    def current(self) -> bool:
        return self.plan is None or self.plan.current

    @property
    def is_waiting(self) -> bool:
        return bool(self.plan and self.plan.submission_status == PlanSubmission.Status.WAITING)


def students_of(adviser: User) -> QuerySet[User]:
    """All that an adviser may see starts here. Without the site role, they have no students."""
    return User.objects.filter(
        advisers__adviser=adviser, advisers__adviser__groups__name=ADVISER, is_active=True
    )


def advisers_of(student: User) -> QuerySet[User]:
    return User.objects.filter(advisees__student=student, groups__name=ADVISER, is_active=True)


def main_plans(students: QuerySet[User]) -> dict[int, MainPlan]:
    """By student. Each counts once, however many copies they have made."""
    owned = grants.owners().filter(user__in=students).values("document")
    latest = PlanSubmission.objects.filter(document=OuterRef("pk")).order_by("-pk")[:1]
    rows = (
        assessments.plans()
        .filter(pk__in=owned)
        .values_list(
            *("pk", "student", "version", "updated_at", "current"),
            *("assessment__catalogue", "assessment__risk", "assessment__result"),
            *(Subquery(latest.values(name)) for name in ("pk", "status", "version")),
        )
    )
    # A student may be a second owner of another's plan, which does not make it theirs.
    wanted = set(students.values_list("pk", flat=True))
    found = sorted(map(MainPlan._make, rows), key=lambda p: (p.submission or 0, p.updated_at, p.id))
    return {plan.student: plan for plan in found if plan.student in wanted}


def caseload(viewer: Viewer[PlanState]) -> list[Student]:
    """The most pressing first. Take it through `viewer.once`."""
    students = students_of(viewer.user)
    plans = main_plans(students)
    found = [
        Student(pk, username, f"{first} {last}".strip() or username, plans.get(pk))
        for pk, username, first, last in students.values_list(
            "pk", "username", "first_name", "last_name"
        )
    ]
    found.sort(key=lambda s: (s.risk, not s.is_waiting, s.name.casefold(), s.id))
    if viewer.origin == Origin.ASSISTANT:  # Its model is told no name and no username.
        return [replace(each, username=handle(each.id), name=handle(each.id)) for each in found]
    return found


def handle(student_id: int) -> str:
    """No username can have this form."""
    return f"student#{student_id}"


def matching(students: Iterable[Student], query: str, *, waiting: bool) -> list[Student]:
    wanted = squash(query)
    return [
        each
        for each in students
        if (each.is_waiting or not waiting)
        and (not wanted or wanted in squash(each.name) or wanted in squash(each.username))
    ]


def find_student(viewer: Viewer[PlanState], username: str) -> Student:
    """The refusal is the same for another adviser's student as for nobody."""
    students = {each.username: each for each in viewer.once(caseload)}
    if username in students:
        return students[username]
    reason = _("Your caseload has no such student.")
    near = ", ".join(nearest(username, students)) or _("none")
    remedy = _("The nearest are: %(names)s.") % {"names": near}
    raise Invalid.of("unknown_student", reason, remedy, message=reason, field="student")


def card_title(student: Student, title: str) -> str:
    """It ends with the username, by which `forget` finds the card."""
    return f"{title}: {student.name} ({student.username})"


def forget(user: User) -> None:
    """For an erasure: their own caseload's document, and advisers' cards about them."""
    caseloads = Member.objects.filter(role=CASELOAD)
    Document.objects.filter(pk__in=caseloads.filter(user=user).values("document")).delete()
    calls = CallRecord.objects.filter(document__in=caseloads.values("document"))
    for known_as in (user.username, handle(user.pk)):
        calls.filter(approval__shown__contains=f'({known_as})"').delete()


def main_plan_of(student: User) -> MainPlan | None:
    return main_plans(User.objects.filter(pk=student.pk)).get(student.pk)
