"""The personal data in lesson plans, for exporting and erasing a person."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from handrail.accounts.models import User
from handrail.actions import Reply, Status
from handrail.history.models import CallRecord
from handrail.personal import PersonalData, Rows, successor_for
from lessonplan.models import Comment, Export, SchoolForm, Submission
from lessonplan.tasks import sign_submission
from lessonplan.workbench import lessonplan


def _hand_over(user: User, successor: User | None) -> None:
    offered = SchoolForm.objects.filter(owner=user, shared=True, confirmed=True)
    if offered.exists():
        offered.update(owner=successor_for(lessonplan, successor))


def _in_own_plans(user: User) -> Q:
    return Q(document__members__user=user, document__members__role=lessonplan.owner_role)


def _erase_comments(comments: QuerySet[Comment]) -> None:
    """Delete the comments, and blank the logged replies that may quote them."""
    _blank_replies(comments.values("document"), "read_comments", "add_comment", "resolve_comment")
    comments.delete()


def _blank_replies(documents: Iterable[Any], *actions: str) -> None:
    calls = CallRecord.objects.filter(document__in=documents, status=Status.OK, action__in=actions)
    calls.update(reply=Reply(status=Status.OK, text="This was erased.").model_dump_json())


def _erase_notes(submitted: QuerySet[Submission]) -> None:
    """These belong to plans that have another author, and so stay."""
    submitted.update(author=None, note="")


def _erase_decisions(reviewed: QuerySet[Submission]) -> None:
    """The teacher keeps the decision, without the reviewer's name and comments."""
    documents = set(reviewed.values_list("document", flat=True))
    _blank_replies(documents, "list_submissions")
    Export.objects.filter(document__in=documents).delete()
    reviewed.filter(status=Submission.Status.WAITING).update(status=Submission.Status.WITHDRAWN)
    reviewed.update(reviewer=None, signed_as="", comments="")
    decided = Submission.objects.filter(document__in=documents, status__in=Submission.DECIDED)
    decided.update(signed_hwpx=None, signed_pdf=None)
    for id in decided.values_list("pk", flat=True):
        sign_submission.enqueue(id)


PERSONAL_DATA = PersonalData(
    workbench=lessonplan,
    rows=[
        Rows("lessonplan.Comment", "author", "document section text created_at", _erase_comments),
        Rows("lessonplan.Unit", "owner", "name"),
        Rows("lessonplan.UnitLesson", "unit__owner", "unit__name topic content standards pages"),
        Rows("lessonplan.Week", "owner", "monday grade timetable materials notice"),
        Rows("lessonplan.WeekForm", "owner", "name content"),
        # Erasure deletes them with their plan, so a plan that has another owner keeps them.
        Rows("lessonplan.Picture", _in_own_plans, "document key content", lambda rows: None),
        Rows("lessonplan.FormChoice", "user", "kind form__name"),
        Rows("lessonplan.Reviewer", "user", "position"),
        Rows(
            "lessonplan.Submission",
            "author",
            "title note submitted_at status name content",
            _erase_notes,
        ),
        Rows(
            "lessonplan.Submission",
            "reviewer",
            "title position status comments signed_as decided_at given_by",
            _erase_decisions,
        ),
        Rows("lessonplan.SchoolForm", "owner", "name content stored_mapping shared updated_at"),
    ],
    dependent="Export UnitExport",
    impersonal="Contract Condition Standard Template TemplateLine",
    hand_over=_hand_over,
)
