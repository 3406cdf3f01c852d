"""What an adviser decides. Each decision waits for a card, since an agent can also use the page."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from handrail.changes import announce
from planner.actions.arguments import CourseName
from planner.actions.caseload import Username, adviser_action, review_of
from planner.engine.rules import Assumed, leaves
from planner.models import Grant, PlanSubmission
from planner.replies import advising
from planner.replies.outline import outline
from planner.services.caseloads import card_title, find_student
from planner.services.context import PlanContext
from planner.services.grants import Waiver, Waives, owners
from planner.services.lookup import find_course, squash
from planner.services.submissions import PlanReview
from planner.state import PlanState


class Decision(Input):
    student: Username
    version: Annotated[int, Field(ge=1, description="The version that was submitted and read.")]
    approve: Annotated[bool, Field(description="False sends the plan back to the student.")]
    note: Annotated[str, Field(max_length=500, description="For the student to read.")] = ""


class Decided(BaseModel):
    version: int
    status: str


class Granting(Input):
    student: Username
    course: CourseName
    waives: Annotated[
        Waives,
        Field(description="Its prerequisites, the course itself, or one condition: a permission."),
    ] = "prerequisites"
    condition: Annotated[
        str, Field(max_length=2000, description="The condition's words, if the course has several.")
    ] = ""
    withdraw: Annotated[bool, Field(description="True takes a grant back.")] = False


class Granted(BaseModel):
    course: str
    granted: bool


@adviser_action(gettext_lazy("Decide on a plan"), writes=True, approval=True)
def decide_plan(call: Call[PlanState], args: Decision) -> Answer[Decided]:
    """Approve the version of a plan that a student submitted, or send it back. The adviser must
    confirm it on a card. Approving a plan grants none of its what-ifs."""
    student = find_student(call, args.student)
    review = review_of(student)
    status = PlanSubmission.Status.APPROVED if args.approve else PlanSubmission.Status.RETURNED
    waiting = review.waiting
    # The student may submit again at any moment, under another document's lock.
    still_waiting = PlanSubmission.objects.filter(status=PlanSubmission.Status.WAITING)
    if (
        waiting is None
        or waiting.version != args.version
        or not still_waiting.filter(pk=waiting.pk).update(
            status=status, adviser=call.user, decided_at=call.now, note=args.note
        )
    ):
        reason = _("That version does not wait for review.")
        raise Refusal.of("not_submitted", reason, " ".join(advising.submission_lines(review)))
    announce.changed(review.document.pk)
    words = {"version": args.version}
    note = [_("Your note: %(note)s") % {"note": args.note}] if args.note else []
    if args.approve:
        title = _("Approve version %(version)d of the plan") % words
        call.confirm(card_title(student, title), [*note, *_what_is_approved(review, waiting)])
        done = _("Version %(version)d is approved. Later changes will show against it.")
    else:
        title = _("Send back version %(version)d of the plan") % words
        call.confirm(card_title(student, title), [*note, _("The student may submit it again.")])
        done = _("Version %(version)d is sent back.")
    return Answer(done % words, Decided(version=args.version, status=status))


def _what_is_approved(review: PlanReview, waiting: PlanSubmission) -> list[str]:
    state = review.state_at(waiting)
    what_if = _("This stays only a what-if: %(what)s.")
    return [
        *advising.broken_rules(review, state),
        *(what_if % {"what": each.label} for each in review.what_ifs(state)),
        *outline(state),
    ]


@adviser_action(gettext_lazy("Grant a waiver or permission"), writes=True, approval=True)
def grant_waiver(call: Call[PlanState], args: Granting) -> Answer[Granted]:
    """Grant a student in the caseload a waiver or a permission, or take one back. The adviser must
    confirm it on a card. It holds for all that student's plans on the same catalogue."""
    student = find_student(call, args.student)
    review = review_of(student)
    if review.edition is None:
        raise Refusal.of("no_plan", _("This student has no plan."), _("Ask them to start one."))
    waiver = Waiver(args.course, args.waives, args.condition)
    if waiver not in review.granted:  # What the catalogue has dropped can still be taken back.
        waiver = _named(PlanContext.on(review.edition, review.state), args)
    words = {"what": waiver.label}
    if (waiver in review.granted) != args.withdraw:
        reason = _("Not granted: %(what)s.") if args.withdraw else _("Granted already: %(what)s.")
        raise Refusal.of("waiver", reason % words, _("Nothing is needed."))
    Grant.objects.create(
        student_id=student.id,
        adviser=call.user,
        catalogue=review.edition,
        granted=not args.withdraw,
        **waiver._asdict(),
    )
    for plan in owners().filter(user=student.id, document__workbench=call.workbench.name):
        announce.changed(plan.document_id)
    if args.withdraw:
        title, done = _("Take back a grant"), _("No longer granted: %(what)s.") % words
    else:
        title, done = _("Grant a waiver or permission"), _("Granted: %(what)s.") % words
    call.confirm(card_title(student, title), [done])
    return Answer(done, Granted(course=waiver.course, granted=not args.withdraw))


def _named(context: PlanContext, args: Granting) -> Waiver:
    course = find_course(context.catalogue, args.course)
    if args.waives != "condition":
        if args.condition:
            reason = _("A condition is given, but a wider waiver is asked for.")
            remedy = _("Waive one condition, or leave the condition out.")
            raise Invalid.of("condition", reason, remedy, field="condition")
        return Waiver(course.code, args.waives)
    texts = list(dict.fromkeys(r.text for r in leaves(course.requires) if isinstance(r, Assumed)))
    found = [text for text in texts if text == args.condition] or [
        text for text in texts if squash(args.condition) in squash(text)
    ]
    if len(found) != 1:
        reason = _("That does not name one condition of %(code)s.") % {"code": course.code}
        quoted = ", ".join(f"“{text}”" for text in texts) or _("none")
        remedy = _("Its conditions: %(conditions)s.") % {"conditions": quoted}
        raise Invalid.of("condition", reason, remedy, field="condition")
    return Waiver(course.code, "condition", found[0])
