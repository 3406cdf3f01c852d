"""The personal data in lesson plans, for exporting and erasing a person."""

from django.db.models import QuerySet

from handrail.accounts.models import User
from handrail.actions import Reply, Status
from handrail.history.models import CallRecord
from handrail.personal import PersonalData, Rows, successor_for
from lessonplan.models import Comment, SchoolForm
from lessonplan.workbench import lessonplan


def _hand_over(user: User, successor: User | None) -> None:
    offered = SchoolForm.objects.filter(owner=user, shared=True, confirmed=True)
    if offered.exists():
        offered.update(owner=successor_for(lessonplan, successor))


def _erase_comments(comments: QuerySet[Comment]) -> None:
    """Delete the comments, and blank the logged replies that may quote them."""
    calls = CallRecord.objects.filter(document__in=comments.values("document"), status=Status.OK)
    quoting = calls.filter(action__in=["read_comments", "add_comment", "resolve_comment"])
    quoting.update(reply=Reply(status=Status.OK, text="This was erased.").model_dump_json())
    comments.delete()


PERSONAL_DATA = PersonalData(
    workbench=lessonplan,
    rows=[
        Rows("lessonplan.Comment", "author", "document section text created_at", _erase_comments),
        Rows("lessonplan.Unit", "owner", "name"),
        Rows("lessonplan.UnitLesson", "unit__owner", "unit__name topic content standards pages"),
        Rows("lessonplan.Week", "owner", "monday grade timetable materials notice"),
        Rows("lessonplan.WeekForm", "owner", "name content"),
        Rows("lessonplan.FormChoice", "user", "kind form__name"),
        Rows("lessonplan.SchoolForm", "owner", "name content stored_mapping shared updated_at"),
    ],
    dependent="Export Picture UnitExport",
    impersonal="Contract Condition Standard Template TemplateLine",
    hand_over=_hand_over,
)
