"""A student's side of advising: submitting a plan, and reading what came of it."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input, Refusal, Viewer, When, WhichPage, untrusted
from handrail.changes import announce
from handrail.history.models import Member
from planner.actions.arguments import HAS_CATALOGUE, read_action, write_action
from planner.models import PlanSubmission
from planner.replies import advising, wording
from planner.services import grants
from planner.services.caseloads import advisers_of
from planner.services.submissions import PlanReview
from planner.state import PlanState
from planner.workbench import CASELOAD, planner


class ApprovalStatus(BaseModel):
    submission: str | None
    """Of the latest: waiting, approved or returned."""
    submitted_version: int | None
    approved_version: int | None
    what_ifs: list[str]


planner.caveat = grants.what_if_note
ADVISED = When[PlanState](
    lambda viewer: viewer.cached(grants.site_has_advisers),
    gettext_lazy("This site has no advisers."),
)


@write_action(gettext_lazy("Submit to my adviser"), roles=["owner"], when=[HAS_CATALOGUE, ADVISED])
def submit_plan(call: Call[PlanState], args: Input) -> Answer[ApprovalStatus]:
    """Put the plan, as it is now, before the student's adviser for approval. It replaces a version
    that still waits, and makes this the plan that the adviser sees. It can still be changed."""
    _check_student(call)
    document = call.document
    if not document.version:
        raise Refusal.of("empty_plan", _("The plan is empty."), _("Add a course first."))
    waiting = PlanSubmission.objects.filter(student=call.user, status=PlanSubmission.Status.WAITING)
    waiting.delete()
    document.submissions.create(student=call.user, version=document.version)
    for caseload in Member.objects.filter(role=CASELOAD, user__in=advisers_of(call.user)):
        announce.changed(caseload.document_id)
    review = PlanReview.own(call)
    return Answer(" ".join(advising.submission_lines(review)), _status(review))


def _check_student(viewer: Viewer[PlanState]) -> None:
    first = grants.owners().filter(document=viewer.document).first()
    if first != viewer.member:
        reason = _("Only the student who started a plan can submit it.")
        raise Refusal.of("not_the_student", reason, _("Make a copy of your own."))
    if not advisers_of(viewer.user).exists():
        reason = _("No adviser has been assigned to you.")
        raise Refusal.of("no_adviser", reason, _("Ask the registrar for one."))


@read_action(
    gettext_lazy("Show the plan's approval"),
    roles=["owner"],
    when=[HAS_CATALOGUE, ADVISED],
    untrusted=True,
)
def approval_status(call: Call[PlanState], args: WhichPage) -> Answer[ApprovalStatus]:
    """Say which version of the plan was submitted or approved, the adviser's note, what has changed
    since, and which waivers and permissions are granted or only what-ifs."""
    review = PlanReview.own(call)
    note = review.latest.note if review.latest else ""
    unused = _("Granted, but not recorded in this plan yet: %(what)s.")
    lines = [
        *([_("The adviser's note: %(note)s") % {"note": untrusted(note)}] if note else []),
        *advising.waiver_lines(review),
        *(unused % {"what": each.label} for each in review.unused_grants),
        *(line for changes in advising.later_changes(review) for line in changes.lines()),
    ]
    head = " ".join(advising.submission_lines(review))
    return Answer(wording.paged(head, lines, args.page), _status(review))


def _status(review: PlanReview) -> ApprovalStatus:
    latest, approved = review.latest, review.approved
    return ApprovalStatus(
        submission=latest.status if latest else None,
        submitted_version=latest.version if latest else None,
        approved_version=approved.version if approved else None,
        what_ifs=[each.label for each in review.what_ifs()],
    )
