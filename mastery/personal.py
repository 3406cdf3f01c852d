"""What Mastery holds about a person. A record is its learner's; a class outlives its teacher."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.personal import PersonalData, Refused, Rows, successor_for
from mastery.engine.record import Record
from mastery.models import Enrolment
from mastery.replies.export import export_of
from mastery.services.context import RecordContext
from mastery.workbench import mastery


def _content(viewer: Viewer[Record]) -> dict[str, Any]:
    context = RecordContext(viewer)
    if not context.is_ready or context.enrolment.user != viewer.user:
        return {}
    return export_of(viewer).model_dump(mode="json")


def _hand_over(user: User, successor: User | None) -> None:
    for course in user.courses_taught.all():
        if not course.teachers.exclude(pk=user.pk).exists():
            course.teachers.add(successor_for(mastery, successor))
    learners = Enrolment.objects.filter(classroom__teacher=user).exclude(user=user)
    if successor and learners.filter(user=successor).exists():
        text = _("%(successor)s is a learner in a class of %(user)s. Name another successor.")
        raise Refused(text % {"successor": successor, "user": user})
    for classroom in user.classrooms.filter(pk__in=learners.values("classroom")):
        classroom.teacher = successor_for(mastery, successor)
        classroom.save(update_fields=["teacher"])
        if classroom.course.teachers.contains(user):
            classroom.course.teachers.add(classroom.teacher)


PERSONAL_DATA = PersonalData(
    workbench=mastery,
    rows=[
        Rows("mastery.Serving", "document__enrolment__user", "document number responses"),
        Rows("mastery.Note", "document__enrolment__user", "document kind about text at"),
        Rows(
            "mastery.Enrolment",
            "user",
            "document name course__title classroom__title "
            "student_id login email section extra_time wants_mail",
        ),
        Rows("mastery.Extension", "enrolment__user", "module__title due"),
        Rows("mastery.Classroom", "teacher", "title course__title"),
        Rows("mastery.Course_teachers", "user", "course__title"),
        Rows("mastery.LtiScore", "member__user", "link__module__title percent"),
        Rows("mastery.LtiMember", "user", "course__title name active"),
        Rows("mastery.LtiIdentity", "user", "platform__name subject"),
    ],
    dependent=(
        "Course Module Lesson Concept Misconception Question Draft "
        "ModuleDates Regrade ClassReport Seat PaperReview LtiCourse LtiLink"
    ),
    impersonal="Image LtiPlatform LtiKey",
    own=lambda user: Q(enrolment__user=user),
    content=_content,
    hand_over=_hand_over,
)
