"""Bringing learners into a class."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from handrail.accounts.models import Invitation, User
from handrail.history import invitations
from handrail.history.access import lock
from handrail.history.models import Document
from mastery.engine.similarity import words
from mastery.models import Classroom, Enrolment
from mastery.workbench import LEARNER, TEACHER, mastery


@transaction.atomic
def invite(classroom: Classroom, name: str) -> str:
    """A link that lets one person join."""
    invitation = Invitation(created_by=classroom.teacher, note=name)
    secret = invitations.issue(invitation).rstrip("/").rpartition("/")[2]
    classroom.seats.create(invitation=invitation)
    return settings.SITE_URL + reverse("mastery:join", args=[secret])


@transaction.atomic
def enrol(classroom: Classroom, user: User, name: str = "") -> Document:
    """The learner's one record in this course. From another class, it moves here as it stands.

    Only a teacher's invitation may lead here, since a deleted record is replaced by a new one.
    """
    enrolment = Enrolment.objects.get_or_create(
        user=user, course=classroom.course, defaults={"classroom": classroom}
    )[0]
    document = enrolment.document or mastery.create(classroom.teacher, classroom.course.title)
    lock(document.pk)
    if enrolment.classroom.teacher != classroom.teacher:
        document.members.filter(user=enrolment.classroom.teacher, role=TEACHER).delete()
    document.members.get_or_create(user=classroom.teacher, defaults={"role": TEACHER})
    document.members.update_or_create(user=user, defaults={"role": LEARNER})
    Document.objects.filter(pk=document.pk).update(archived=classroom.archived)
    enrolment.classroom, enrolment.document = classroom, document
    enrolment.name = enrolment.name or name
    enrolment.save(update_fields=["classroom", "document", "name"])
    return document


@transaction.atomic
def remove(enrolment: Enrolment) -> None:
    """The record stays, out of its learner's reach, so that coming back brings no new sittings."""
    if document := enrolment.document:
        lock(document.pk)
        document.members.filter(user=enrolment.user).delete()


def present(classroom: Classroom) -> QuerySet[Enrolment]:
    """The learners who have neither been removed nor deleted their record."""
    return classroom.enrolments.learners().present()


def absent(classroom: Classroom) -> list[Invitation]:
    """An invitation for each person who has not joined. A lapsed one counts until replaced."""
    seats = Invitation.objects.filter(seat__classroom=classroom, revoked_at=None).order_by("pk")
    last = {_name_key(each.note): each for each in seats}
    now = timezone.now()
    return [
        each
        for each in seats
        if not each.accepted_at and (each.expires_at > now or each == last[_name_key(each.note)])
    ]


def goes_by(user: User, name: str) -> bool:
    """Whether the site already knows this person by that name."""
    known = [user.get_username(), user.get_full_name(), *(e.name for e in user.enrolments.all())]
    return _name_key(name) in {_name_key(each) for each in known if each}


def _name_key(name: str) -> frozenset[str]:
    return frozenset(words(name).split())
