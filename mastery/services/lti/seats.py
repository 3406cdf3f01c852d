"""A platform's learners who have yet to launch, as seats in the class.

So they stand in its people and its marks as not joined, like anyone who was invited.
"""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet
from django.utils import timezone

from handrail.accounts.models import Invitation, User
from mastery.models import Classroom, LtiMember, Seat
from mastery.services import enrolling
from mastery.services.lti.claims import Person


def details(person: Person) -> dict[str, str]:
    try:
        validate_email(person.email)
    except ValidationError:
        return {"student_id": person.student_id}
    return {"student_id": person.student_id, "email": person.email}


def reserve(classroom: Classroom, person: Person, name: str) -> Seat | None:
    """None if the class already lists someone with their student id."""
    listed = classroom.enrolments.filter(student_id=person.student_id)
    if _with_id(classroom, person).exists() or (person.student_id and listed.exists()):
        return None
    invitation = Invitation(created_by=classroom.teacher, note=name)
    enrolling.new_link(invitation)
    return classroom.seats.create(invitation=invitation, **details(person))


def take(member: LtiMember, person: Person, user: User) -> dict[str, str]:
    """Spend their seat, and give what it said of them. Anyone can type an email, so none counts."""
    classroom = member.course.classroom
    seats = _unused(classroom).filter(pk=member.seat_id or 0) | _with_id(classroom, person)
    found = list(seats)
    Invitation.objects.filter(seat__in=found).update(accepted_at=timezone.now(), accepted_by=user)
    enrolling.forget_details(Seat.objects.filter(pk__in=[each.pk for each in found]))
    said = [details(person), *(each.details for each in found)]
    return {name: value for each in said for name, value in each.items() if value}


def release(members: QuerySet[LtiMember]) -> None:
    """For those who left the platform's course without ever launching."""
    Invitation.objects.filter(seat__lti_member__in=members, accepted_at=None).delete()


def _unused(classroom: Classroom) -> QuerySet[Seat]:
    return classroom.seats.filter(
        for_assistant=False, invitation__accepted_at=None, invitation__revoked_at=None
    )


def _with_id(classroom: Classroom, person: Person) -> QuerySet[Seat]:
    return _unused(classroom).filter(student_id=person.student_id).exclude(student_id="")
