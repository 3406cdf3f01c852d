"""Reading who is in a platform's course, once a day and whenever its teacher launches."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pylti1p3.names_roles import NamesRolesProvisioningService

from handrail.actions import workbenches
from handrail.history.access import lock
from handrail.jobs.background import background_task
from mastery.models import LtiCourse, LtiMember
from mastery.services.lti import platforms, seats
from mastery.services.lti.claims import Member
from mastery.workbench import mastery

EVERY = timedelta(days=1)
AFTER_FAILING = timedelta(hours=1)
MAX_PAGES = 200


def _due() -> QuerySet[LtiCourse]:
    return LtiCourse.objects.filter(
        roster_due_at__lte=timezone.now(), platform__enabled=True, classroom__archived=False
    )


def _is_due() -> bool:
    return mastery in workbenches() and _due().exists()


@background_task("mastery.read_roster", "long", is_due=_is_due)
def read_roster(row_id: int, cancelled: Callable[[], bool]) -> None:
    """One course to a job, so that other jobs get their turn."""
    if (course := _due().order_by("roster_due_at").first()) is None:
        return
    row, now = LtiCourse.objects.filter(pk=course.pk), timezone.now()
    row.update(roster_due_at=now + AFTER_FAILING)
    try:
        members = _members(course)
    except platforms.FAILURES as error:
        row.update(roster_error=platforms.cause(error))
        return
    _store(course, {each.user_id: each for each in members if _is_learner(each)})
    row.update(roster_due_at=now + EVERY, roster_read_at=now, roster_error="")


def _members(course: LtiCourse) -> list[Member]:
    """All of them or an error, since whoever is missing from the list is taken to have left."""
    found: list[Member] = []
    url: str | None = course.roster_url
    with platforms.Http() as http:
        service = NamesRolesProvisioningService(platforms.Connector(course.platform, http), {})
        for _page in range(MAX_PAGES):
            answer = service.get_nrps_data(url)
            found += map(Member.model_validate, answer["body"]["members"])
            if not (url := http.next_page):
                return found
    raise ValueError("The roster has no last page.")


def _is_learner(member: Member) -> bool:
    return member.learns and member.status == "Active"


@transaction.atomic
def _store(course: LtiCourse, learners: dict[str, Member]) -> None:
    lock(course.classroom.document_id)  # A launch takes it too, before it adds a member.
    rows = {each.subject: each for each in course.members.all()}
    for row in rows.values():
        row.active = row.subject in learners
        row.name = learners[row.subject].full_name or row.name if row.active else row.name
    LtiMember.objects.bulk_update(rows.values(), ["active", "name"], batch_size=200)
    never_came = course.members.filter(active=False, user=None)
    seats.release(never_came)
    never_came.delete()
    enrolled = course.platform.identities.filter(user__enrolments__classroom=course.classroom)
    has_record = set(enrolled.values_list("subject", flat=True))
    for subject in (each for each in learners if each not in rows):
        person = learners[subject]
        row = LtiMember(course=course, subject=subject, name=person.full_name)
        if subject not in has_record:
            row.seat = seats.reserve(course.classroom, person, str(row)[:100])
        row.save()
