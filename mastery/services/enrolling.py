"""Bringing learners into a class."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from handrail.accounts.models import Invitation, User
from handrail.history import invitations
from handrail.history.access import lock
from handrail.history.models import Document
from mastery.engine.similarity import words
from mastery.models import Classroom, Enrolment, LtiMember, Seat
from mastery.services import assistants
from mastery.workbench import LEARNER, TEACHER, mastery


@transaction.atomic
def invite(classroom: Classroom, name: str, *, assistant: bool = False, **details: str) -> str:
    """A link that lets one person join."""
    invitation = Invitation(created_by=classroom.teacher, note=name)
    link = new_link(invitation)
    classroom.seats.create(invitation=invitation, for_assistant=assistant, **details)
    return link


def new_link(invitation: Invitation) -> str:
    """Any earlier link to this invitation stops working."""
    secret = invitations.issue(invitation).rstrip("/").rpartition("/")[2]
    return settings.SITE_URL + reverse("mastery:join", args=[secret])


@transaction.atomic
def enrol(classroom: Classroom, user: User, name: str = "", **details: str) -> Document:
    """The learner's one record in this course. From another class, it moves here as it stands.

    Only a teacher's invitation may lead here, since a deleted record is replaced by a new one.
    `details` are those of `RosterDetails`, and a blank one keeps what is there.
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
    assistants.posts(user, classroom.course).delete()
    if enrolment.classroom != classroom:
        enrolment.extensions.all().delete()
        enrolment.section = ""
    enrolment.classroom, enrolment.document = classroom, document
    enrolment.name = enrolment.name or name
    for field in Enrolment.FIELDS:
        setattr(enrolment, field, details.get(field) or getattr(enrolment, field))
    enrolment.save(update_fields=["classroom", "document", "name", *Enrolment.FIELDS])
    return document


def take_seat(seat: Seat, user: User) -> Document:
    """What the roster said moves to the enrolment, where the learner can export and erase it."""
    if seat.for_assistant:
        assistants.add(seat.classroom, user)
        return seat.classroom.document
    document = enrol(seat.classroom, user, seat.invitation.note, **seat.details)
    forget_details(Seat.objects.filter(pk=seat.pk))
    return document


def forget_details(seats: QuerySet[Seat]) -> None:
    seats.update(**dict.fromkeys(Seat.FIELDS, ""))


@transaction.atomic
def remove(enrolment: Enrolment) -> None:
    """The record stays, out of its learner's reach, so that coming back brings no new sittings."""
    if document := enrolment.document:
        lock(document.pk)
        document.members.filter(user=enrolment.user).delete()


def present(classroom: Classroom) -> QuerySet[Enrolment]:
    """The learners who have neither been removed nor deleted their record."""
    return classroom.enrolments.learners().present()


def absent(classroom: Classroom) -> list[Seat]:
    """A seat for each learner who has not joined. A lapsed one counts until it is replaced."""
    seats = classroom.seats.filter(invitation__revoked_at=None, for_assistant=False).order_by("pk")
    waiting = list(seats.filter(invitation__accepted_at=None).select_related("invitation"))
    now = timezone.now()
    by_name = (each for each in waiting if not (each.student_id or each.login or each.email))
    lapsed = [each for each in by_name if each.invitation.expires_at <= now]
    names = seats.values_list("invitation__note", "pk") if lapsed else ()
    last = {_name_key(name): pk for name, pk in names}
    replaced = {each.pk for each in lapsed if last[_name_key(each.invitation.note)] != each.pk}
    return [each for each in waiting if each.pk not in replaced]


def unreached(classroom: Classroom) -> set[int]:
    """The invitations that lapsed unused, or whose mail failed. The rest may yet be taken up."""
    failed = Q(mail="failed") | Q(invitation__expires_at__lte=timezone.now())
    seats = classroom.seats.filter(failed, invitation__accepted_at=None)
    return set(seats.values_list("invitation", flat=True))


def joining_by_link(classroom: Classroom) -> list[Seat]:
    """Not those whom a platform lists: a link would give them a second account."""
    listed = set(LtiMember.objects.filter(seat__classroom=classroom).values_list("seat", flat=True))
    return [each for each in absent(classroom) if each.pk not in listed]


def goes_by(user: User, name: str) -> bool:
    """Whether the site already knows this person by that name."""
    known = [user.get_username(), user.get_full_name(), *(e.name for e in user.enrolments.all())]
    return _name_key(name) in {_name_key(each) for each in known if each}


def _name_key(name: str) -> frozenset[str]:
    return frozenset(words(name).split())
