"""What an adviser reads. These replies are about other people, so none stays in the call log."""

from functools import partial
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import (
    Answer,
    Call,
    Input,
    Next,
    PageNumber,
    Refusal,
    WhichPage,
    paginate_lines,
    untrusted,
)
from planner.replies import advising, wording
from planner.replies.outline import outline
from planner.services.caseloads import Student, caseload, find_student, matching
from planner.services.demand import Demand, demand_of
from planner.services.submissions import PlanReview
from planner.state import PlanState
from planner.workbench import CASELOAD, planner

adviser_action = partial(
    planner.action, writes=False, roles=[CASELOAD], private=True, text_says_all=True
)
Username = Annotated[
    str, Field(min_length=1, max_length=150, description="The student's username, as listed.")
]


class WhichStudents(Input):
    query: Annotated[str, Field(max_length=150, description="Part of a name or username.")] = ""
    waiting: Annotated[bool, Field(description="True lists only plans that wait for review.")] = (
        False
    )
    page: PageNumber = 1


class WhichStudent(Input):
    student: Username
    page: PageNumber = 1


class Advised(BaseModel):
    student: str
    name: str
    risk: str
    """closed, due, broken, unknown, conditional, no_plan, undeclared or none."""
    current: bool
    reasons: list[str]
    submission: str | None
    """waiting, approved or returned."""
    submitted_version: int | None


class Caseload(BaseModel):
    total: int
    not_current: int
    students: list[Advised]


@adviser_action(gettext_lazy("List the caseload"), untrusted=True)
def list_caseload(call: Call[PlanState], args: WhichStudents) -> Answer[Caseload]:
    """List the adviser's students, the most pressing first: a declared track closed, a last safe
    moment this term, a plan that breaks a rule. Each says whether a plan waits for review, and
    says so if its check is not current."""
    students = matching(call.once(caseload), args.query, waiting=args.waiting)
    page = paginate_lines(list(map(_line, students)), args.page, wording.PAGE_CHARACTERS)
    shown = students[page.span]
    data = Caseload(
        total=len(students),
        not_current=sum(not each.current for each in students),
        students=list(map(_advised, shown)),
    )
    head = _("Students: %(total)d. Not current: %(not_current)d.") % dict(data)
    steps = [Next(tool="review_plan", arguments={"student": s.username}) for s in shown if s.plan]
    return Answer("\n".join([head, *page.items, page.note]), data, steps[:1])


def _line(student: Student) -> str:
    labels = f"{advising.risk_labels()[student.risk]}; {advising.approval_label(student)}."
    who = f"{student.username} {untrusted(student.name)}:"
    return wording.clip(" ".join([who, labels, *advising.reasons(student)]))


def _advised(student: Student) -> Advised:
    plan = student.plan
    return Advised(
        student=student.username,
        name=student.name,
        risk=student.risk.name.lower(),
        current=student.current,
        reasons=advising.reasons(student),
        submission=plan.submission_status if plan else None,
        submitted_version=plan.submitted_version if plan else None,
    )


def review_of(student: Student) -> PlanReview:
    if student.plan is None:
        raise Refusal.of("no_plan", _("This student has no plan."), _("Ask them to start one."))
    return PlanReview.of(student.plan.id)


@adviser_action(gettext_lazy("Review a plan"), untrusted=True)
def review_plan(call: Call[PlanState], args: WhichStudent) -> Answer[Advised]:
    """Read the plan of one student in the caseload: its risk, what was submitted and approved,
    what has changed since, its waivers and what-ifs, and then its courses."""
    student = find_student(call, args.student)
    review = review_of(student)
    lines = [
        *advising.submission_lines(review),
        *advising.broken_rules(review, review.state),
        *advising.waiver_lines(review),
        *(line for changes in advising.later_changes(review) for line in changes.lines()),
        _("The plan as it is now:"),
        *outline(review.state),
    ]
    steps = []
    if review.waiting:
        arguments = {"student": student.username, "version": review.waiting.version}
        why = _("Only if the adviser wants to approve it.")
        steps.append(Next(tool="decide_plan", arguments=arguments | {"approve": True}, why=why))
    return Answer(wording.paged(_line(student), lines, args.page), _advised(student), steps)


@adviser_action(gettext_lazy("Show next term's demand"))
def course_demand(call: Call[PlanState], args: WhichPage) -> Answer[Demand]:
    """For each course of next term: how many of the caseload's students plan it, and how many
    would lose a declared track if it were full or cancelled."""
    demand = demand_of([each.plan for each in call.once(caseload) if each.plan])
    line = _("%(term)s, %(course)s: %(planned)d plan it, and %(would_lose)d would lose a track.")
    several = len({each.catalogue for each in demand.courses}) > 1
    lines = [(f"{c.catalogue}, " if several else "") + line % dict(c) for c in demand.courses]
    page = paginate_lines(lines, args.page, wording.PAGE_CHARACTERS)
    demand.courses = demand.courses[page.span]
    return Answer("\n".join([*advising.demand_notes(demand), *page.items, page.note]), demand)
