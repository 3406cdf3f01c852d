"""A class's teaching assistants. They see keys, so none of them is a learner in its course."""

from django.db.models import QuerySet

from handrail.accounts.models import User
from handrail.history.models import Member
from mastery.models import Classroom, Course
from mastery.workbench import ASSISTANT


def of(classroom: Classroom) -> QuerySet[Member]:
    return classroom.document.members.filter(role=ASSISTANT).select_related("user").order_by("pk")


def posts(user: User, course: Course) -> QuerySet[Member]:
    """This person's places as an assistant in the course's classes."""
    return Member.objects.filter(user=user, role=ASSISTANT, document__classroom__course=course)


def is_learner(user: User, course: Course) -> bool:
    return user.enrolments.filter(course=course).learners().present().exists()


def add(classroom: Classroom, user: User) -> bool:
    """False, with nothing done, for a learner in its course."""
    if is_learner(user, classroom.course):
        return False
    classroom.document.members.get_or_create(user=user, defaults={"role": ASSISTANT})
    return True
