"""Submitting a plan to a reviewer.

No action decides on a submission: an agent in the reviewer's browser could call it as the page
does. views/submissions.py takes the decision, with the reviewer's password or passkey.
"""

from datetime import datetime
from typing import Annotated, Literal

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, Refusal, WhichPage, paginate_lines
from lessonplan.actions import exports
from lessonplan.engine.record import LessonPlan
from lessonplan.models import Export, SchoolForm, Submission
from lessonplan.replies import form_labels, plan_text, unreviewed
from lessonplan.replies import submissions as wording
from lessonplan.replies.readiness import assess, ready_plan
from lessonplan.services import editing, submissions
from lessonplan.state import PlanState
from lessonplan.tasks import make_file
from lessonplan.workbench import lessonplan

Status = Submission.Status


class ToWhom(Input):
    reviewer: Annotated[int, Field(ge=1, description="The reviewer's id, from list_submissions.")]
    note: Annotated[str, Field(max_length=1000, description="A note for the reviewer.")] = ""


class WhichSubmission(Input):
    submission: Annotated[int, Field(ge=1, le=2**62, description="The submission's id.")]


class ShownReviewer(BaseModel):
    id: int
    position: str


class ShownSubmission(BaseModel):
    id: int
    status: Literal["waiting", "approved", "returned", "withdrawn"]
    reviewer: int | None
    position: str
    version: int
    current: bool
    """Whether the plan and its form are still as they were submitted."""
    comments: str
    submitted_at: datetime
    decided_at: datetime | None
    url: str

    @classmethod
    def of(cls, row: Submission, digest: str) -> "ShownSubmission":
        same = ("id", "status", "position", "version", "comments", "submitted_at", "decided_at")
        return cls(
            **{name: getattr(row, name) for name in same},
            reviewer=row.reviewer_id,
            current=row.digest == digest,
            url=settings.SITE_URL + row.get_absolute_url(),
        )


class Submissions(BaseModel):
    reviewers: list[ShownReviewer]
    submissions: list[ShownSubmission]


@lessonplan.action(gettext_lazy("List the submissions"), writes=False, untrusted=True)
def list_submissions(call: Call[PlanState], args: WhichPage) -> Answer[Submissions]:
    """What was submitted for approval (결재), newest first, with each reviewer's decision and
    comments, and the reviewers to whom the plan can be submitted."""
    digest, rows = submissions.digest_of(call, assess(call).plan), submissions.of_plan(call)
    reviewers = [
        ShownReviewer(id=id, position=each.position)
        for id, each in submissions.candidates(call).items()
    ]
    lines = [_("Submissions: %(count)d.") % {"count": len(rows)}]
    lines += [line for row in rows for line in wording.lines(row, digest)]
    lines.append(_("Reviewers:") if reviewers else _no_reviewer())
    lines += [f"- {each.id}: {wording.handle(each.position, each.id)}" for each in reviewers]
    page = paginate_lines(lines, args.page, plan_text.PAGE_CHARACTERS)
    shown = [ShownSubmission.of(row, digest) for row in rows]
    data = Submissions(reviewers=reviewers, submissions=shown)
    return Answer("\n".join([*page.items, page.note]), data)


@lessonplan.action(gettext_lazy("Submit for approval"), writes=True, approval=True)
def submit_lesson_plan(call: Call[PlanState], args: ToWhom) -> Answer[ShownSubmission]:
    """Submit the plan's HWPX file, as it is now, to a reviewer for approval (결재). The teacher
    confirms it first. Later edits do not reach the reviewer. Only the reviewer, in person, can
    approve or return it."""
    plan, reviewer = ready_plan(call), _candidate(call, args.reviewer)
    digest, who = (
        submissions.digest_of(call, plan),
        wording.handle(reviewer.position, args.reviewer),
    )
    theirs = Submission.objects.filter(document=call.document, reviewer=reviewer.user)
    same = theirs.filter(digest=digest, position=reviewer.position)
    if same.filter(status__in=[Status.WAITING, Status.APPROVED]).exists():
        reason = _("This version has already been submitted to %(who)s.") % {"who": who}
        raise Refusal.of("submitted", reason, _("Submit it again once it has changed."))

    request = exports.request_for(call, plan, "hwpx")
    # The file never changes, so it holds no reviewer's name, which may have to be erased.
    request.awaiting = reviewer.position
    file = Export.objects.get(pk=call.compute(make_file, request).export)
    form = SchoolForm.objects.get(pk=request.form) if request.form else None
    note = editing.tidy(args.note)
    replaced = theirs.filter(status=Status.WAITING).update(status=Status.WITHDRAWN)
    title = _("Submit the plan to %(who)s") % {"who": who}
    call.confirm(title, _card(call, plan, file, note, replaces=bool(replaced)))
    row = Submission.objects.create(
        document=call.document,
        title=call.document.title,
        version=call.document.version,
        digest=digest,
        author=call.user,
        note=note,
        name=file.name,
        content=file.content,
        unplaced=file.unplaced,
        request=request.model_dump_json(),
        form_content=form.content if form else b"",
        form_mapping=form.stored_mapping if form else "",
        reviewer=reviewer.user,
        position=reviewer.position,
    )
    text = _("It was submitted to %(who)s, and waits for their decision.") % {"who": who}
    step = Next(tool="list_submissions", why=_("Later, to read the decision."))
    return Answer(text, ShownSubmission.of(row, digest), [step])


@lessonplan.action(gettext_lazy("Withdraw the submission"), writes=True)
def withdraw_submission(call: Call[PlanState], args: WhichSubmission) -> Answer[ShownSubmission]:
    """Take back a submission that still waits. The reviewer can then no longer open it."""
    rows = Submission.objects.filter(document=call.document, pk=args.submission)
    if not rows.filter(status=Status.WAITING).update(status=Status.WITHDRAWN):
        reason = _("That submission does not wait for a decision.")
        remedy = _("Only one that still waits can be withdrawn.")
        raise Invalid.of("submission", reason, remedy, next=[Next(tool="list_submissions")])
    digest = submissions.digest_of(call, assess(call).plan)
    shown = ShownSubmission.of(rows.defer(*Submission.FILES).get(), digest)
    return Answer(_("The submission was withdrawn."), shown)


def _no_reviewer() -> str:
    return _(
        "There is no reviewer yet. An admin can name the school's reviewers, or you can share "
        "the plan with a colleague who may comment."
    )


def _candidate(call: Call[PlanState], id: int) -> submissions.Candidate:
    found = submissions.candidates(call)
    if id in found:
        return found[id]
    reason = _("The plan cannot be submitted to that person.")
    ids = {"ids": ", ".join(map(str, list(found)[:30]))}
    remedy = _("The reviewers are: %(ids)s.") % ids if found else _no_reviewer()
    step = Next(tool="list_submissions")
    raise Invalid.of("reviewer", reason, remedy, message=reason, field="reviewer", next=[step])


def _card(
    call: Call[PlanState], plan: LessonPlan, file: Export, note: str, *, replaces: bool
) -> list[str]:
    form = {"form": file.form_name or form_labels.BUILT_IN}
    lines = [
        _("They get %(name)s as it is now. Later edits do not reach them.") % {"name": file.name},
        _("Form: %(form)s") % form,
        note and _("Your note: %(note)s") % {"note": note},
        _("It replaces your submission that still waits for them.") if replaces else "",
        plan_text.mistimed(plan),
    ]
    if fields := dict.fromkeys(str(label) for label, _text in form_labels.unplaced(file.unplaced)):
        missing = _("The form has no box for these, so they are not in the file:")
        lines.append(f"{missing} {', '.join(fields)}")
    if changes := unreviewed.sentences(call, plan.kind):
        lines += [_("Changes that have not been reviewed: %(found)d.") % {"found": len(changes)}]
    return [*filter(None, lines), *changes]
