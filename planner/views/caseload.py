"""An adviser's page, and a student's view of advising. Both show only what is stored."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, QueryDict
from django.utils.translation import gettext as _

from handrail.actions import Viewer
from planner.replies import advising
from planner.replies.outline import outline
from planner.services import grants
from planner.services.caseloads import Student, advisers_of, caseload, main_plan_of, matching
from planner.services.catalogues import edition_of
from planner.services.context import PlanContext
from planner.services.demand import demand_of
from planner.services.payloads import Survey
from planner.services.record import record_of
from planner.services.risk import Risk
from planner.services.submissions import PlanReview
from planner.services.summary import summarise
from planner.state import PlanState
from planner.workbench import CASELOAD, planner

STUDENTS_A_PAGE = 25
RECHECK_SECONDS = 10
TONES = {
    Risk.CLOSED: "bad",
    Risk.DUE: "warn",
    Risk.BROKEN: "warn",
    Risk.CONDITIONAL: "info",
    Risk.NONE: "good",
}


def _outside_changes(viewer: Viewer[PlanState]) -> object:
    """An adviser's students, or a plan's catalogue and what an adviser has decided about it."""
    if viewer.member.role == CASELOAD:
        return viewer.once(caseload)
    revision = (edition := edition_of(viewer)) and edition.revision
    if not viewer.cached(grants.site_has_advisers):
        return revision
    submissions = viewer.document.submissions.values_list("pk", "status")
    return revision, list(submissions), viewer.once(grants.granted_to_student)


planner.outside_changes = _outside_changes
planner.recheck_seconds = lambda viewer: RECHECK_SECONDS if viewer.member.role == CASELOAD else None


def caseload_view(viewer: Viewer[PlanState], query: QueryDict) -> dict[str, Any]:
    students = viewer.once(caseload)
    values = {
        "total": len(students),
        "kickoff": _(
            "Help me with my caseload, using this page's tools. Start with list_caseload, and "
            "tell me whom to see first and why. Decide nothing until I ask."
        ),
    }
    if "student" in query:
        if student := next((each for each in students if str(each.id) == query["student"]), None):
            return values | {"view": "student", **_student(student)}
        raise Http404
    if query.get("view") == "demand":
        demand = demand_of([each.plan for each in students if each.plan])
        several = len({each.catalogue for each in demand.courses}) > 1
        notes = advising.demand_notes(demand)
        return values | {"view": "demand", "demand": demand, "notes": notes, "several": several}
    return values | {"view": "list", **_list(students, query)}


def _list(students: list[Student], query: QueryDict) -> dict[str, Any]:
    shown = matching(students, query.get("q", ""), waiting="waiting" in query)
    page = Paginator(shown, STUDENTS_A_PAGE).get_page(query.get("page"))
    counts, labels = Counter(each.risk for each in students), advising.risk_labels()
    return {
        "page": page,
        "rows": [_row(each, labels) for each in page],
        "counts": [(labels[risk], TONES.get(risk, ""), counts[risk]) for risk in sorted(counts)],
        "not_current": sum(not each.current for each in students),
    }


def _row(student: Student, labels: dict[Risk, str]) -> dict[str, Any]:
    return {
        "student": student,
        "risk": labels[student.risk],
        "tone": TONES.get(student.risk, "") if student.current else "",
        "reasons": advising.reasons(student),
        "approval": advising.approval_label(student),
    }


def _student(student: Student) -> dict[str, Any]:
    values: dict[str, Any] = {"row": _row(student, advising.risk_labels()), "student": student}
    if student.plan is None:
        return values
    review = PlanReview.of(student.plan.id)
    if review.edition:
        context = PlanContext.on(review.edition, review.state)
        values |= {"record": record_of(context), "plan": summarise(context, Survey())}
    return values | {
        **_review(review),
        "broken": advising.broken_rules(review, review.state),
        "outline": outline(review.state),
    }


def adviser_view(viewer: Viewer[PlanState]) -> dict[str, Any]:
    """The Adviser view of a student's own plan."""
    main = main_plan_of(viewer.user)
    return {
        **_review(PlanReview.own(viewer)),
        "advisers": [each.get_full_name() or each.username for each in advisers_of(viewer.user)],
        "is_main": main is not None and main.id == viewer.document.pk,
    }


def _review(review: PlanReview) -> dict[str, Any]:
    return {
        "review": review,
        "submissions": advising.submission_lines(review),
        "changes": advising.later_changes(review),
    }
