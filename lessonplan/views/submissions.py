"""The reviewer's list, and the page on which they read a submitted file and decide on it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.approvals import proof
from handrail.approvals.models import Given
from handrail.pages.viewing import attachment, private_form, private_page, signed_in
from lessonplan.engine.record import LessonPlan
from lessonplan.formats.preview import Drawing, draw
from lessonplan.models import Submission
from lessonplan.replies import form_labels
from lessonplan.services import editing, submissions
from lessonplan.state import PlanState
from lessonplan.tasks import sign_submission
from lessonplan.views.downloads import CONTENT_TYPES
from lessonplan.workbench import lessonplan

DECIDED_ON_A_PAGE = 30
MAX_COMMENT_CHARACTERS = 4000
SHOWN_ON_THE_PLAN = 5


class Decision(forms.Form):
    decision = forms.ChoiceField(choices=[("approve", "approve"), ("return", "return")])
    comments = forms.CharField(required=False)

    def clean_comments(self) -> str:
        comments = editing.tidy(self.cleaned_data["comments"])
        if len(comments) > MAX_COMMENT_CHARACTERS:
            limit = {"most": MAX_COMMENT_CHARACTERS}
            raise forms.ValidationError(_("Write at most %(most)d characters.") % limit)
        if not comments and self.cleaned_data.get("decision") == "return":
            raise forms.ValidationError(_("To return a plan, say what should change."))
        return comments


def _statuses(viewer: Viewer[PlanState]) -> object:
    """A reviewer decides on a page of their own, with no call on the plan."""
    return [(each.pk, each.status) for each in viewer.cached(submissions.of_plan)]


lessonplan.outside_changes = _statuses


def on_the_plan(viewer: Viewer[PlanState], plan: LessonPlan) -> dict[str, Any]:
    """For the author's page: to whom it can be submitted, and what became of it."""
    if viewer.member.role != lessonplan.owner_role:
        return {}
    rows = viewer.cached(submissions.of_plan)
    waiting = Submission.Status.WAITING
    return {
        "reviewers": viewer.cached(submissions.candidates),
        "rows": [r for n, r in enumerate(rows) if n < SHOWN_ON_THE_PLAN or r.status == waiting],
        "digest": submissions.digest_of(viewer, plan) if rows else "",
    }


@private_page
def inbox(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    theirs = submissions.for_reviewer(user)
    decided = theirs.filter(status__in=Submission.DECIDED)
    earlier = Paginator(decided | submissions.by_author(user), DECIDED_ON_A_PAGE)
    context = {
        "waiting": theirs.filter(status=Submission.Status.WAITING).order_by("pk"),
        "page": earlier.get_page(request.GET.get("page")),
    }
    return render(request, "lessonplan/submissions/inbox.html", context)


def _open(request: HttpRequest, pk: int) -> Submission:
    user = signed_in(request)
    return get_object_or_404(submissions.for_reviewer(user) | submissions.by_author(user), pk=pk)


def _drawing(row: Submission) -> Drawing:
    return draw(bytes(row.content), f"submission{row.pk}")


def _proof_needed(user: User) -> Given:
    """Never a mere click. An agent that only clicks leaves no mark on the session."""
    least = Given.CLICK if proof.is_open_demo(user) else Given.PASSWORD
    return proof.strongest(least, proof.by_rule(user))


@private_form
def submission(request: HttpRequest, pk: int) -> HttpResponse:
    row, user = _open(request, pk), signed_in(request)
    is_reviewer = submissions.for_reviewer(user).filter(pk=pk).exists()
    needs, purpose = _proof_needed(user), f"submission-{pk}"
    form = Decision(request.POST if request.method == "POST" else None)
    if form.is_bound and not is_reviewer:
        raise Http404
    if form.is_valid() and (given_by := proof.given(request, needs, purpose=purpose)):
        approve, comments = (
            form.cleaned_data["decision"] == "approve",
            form.cleaned_data["comments"],
        )
        with transaction.atomic():
            if submissions.decide(row, user, approve=approve, comments=comments, given_by=given_by):
                sign_submission.enqueue(pk)
                messages.success(request, _("Your decision was recorded."))
                return redirect("lessonplan_submissions")
        messages.error(request, _("That submission does not wait for a decision."))
    same_plan = Submission.objects.filter(document=row.document_id).defer(*Submission.FILES)
    context = {
        "submission": row,
        "is_reviewer": is_reviewer,
        "may_decide": is_reviewer and row.status == Submission.Status.WAITING,
        "others": [each for each in submissions.decisions(same_plan, row.digest) if each != row],
        "form": form,
        "most": MAX_COMMENT_CHARACTERS,
        "needs": needs.value,
        "purpose": purpose,
        "is_signed": Submission.objects.filter(pk=pk, signed_pdf__isnull=False).exists(),
        "drawing": _drawing(row),
        "unplaced": form_labels.unplaced(row.unplaced),
    }
    status = 400 if form.is_bound else 200
    return render(request, "lessonplan/submissions/submission.html", context, status=status)


@private_page
def styles(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(_drawing(_open(request, pk)).css, content_type="text/css")


@private_page
def submitted_file(request: HttpRequest, pk: int) -> HttpResponse:
    row = _open(request, pk)
    return attachment(bytes(row.content), CONTENT_TYPES["hwpx"], row.name)


@private_page
def signed_file(request: HttpRequest, pk: int, format: str) -> HttpResponse:
    row = _open(request, pk)
    if format not in ("hwpx", "pdf") or not (content := getattr(row, f"signed_{format}")):
        raise Http404
    name = f"{row.name.removesuffix('.hwpx')} {row.signature.decision}.{format}"
    return attachment(bytes(content), CONTENT_TYPES[format], name)
