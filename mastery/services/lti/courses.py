"""Connecting a platform's course to a class, and its activities and learners to that class."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from handrail.accounts.models import User
from handrail.history.access import lock
from handrail.history.models import Document
from mastery.models import Classroom, Enrolment, LtiCourse, LtiLink, Module
from mastery.services import enrolling
from mastery.services.lti import platforms, scores, seats
from mastery.services.lti.launching import Refused, Verified

_DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"


def course_of(verified: Verified) -> LtiCourse | None:
    return LtiCourse.objects.filter(**_identity(verified)).first()


@transaction.atomic
def connect(verified: Verified, teacher: User, module: Module, room: Classroom | None) -> LtiCourse:
    """With no class, one is started. A course that is already connected keeps its class."""
    assert verified.launch.context
    title = verified.launch.context.title or module.course.title
    if course := course_of(verified):
        return course
    room = room or Classroom.objects.create(title=title, course=module.course, teacher=teacher)
    defaults = {"title": title, "classroom": room}
    course = LtiCourse.objects.get_or_create(**_identity(verified), defaults=defaults)[0]
    note_roster(verified, course)
    return course


def note_roster(verified: Verified, course: LtiCourse) -> None:
    """A teacher's launch has the roster read again, and so does a new address for it."""
    launch = verified.launch
    url = launch.roster.context_memberships_url if launch.roster else None
    if url and (launch.teaches or url != course.roster_url):
        LtiCourse.objects.filter(pk=course.pk).update(roster_url=url, roster_due_at=timezone.now())


@transaction.atomic
def link_of(verified: Verified, course: LtiCourse, chosen: Module | None = None) -> LtiLink:
    """The launched activity, brought up to date. Its module is the one that it names or had."""
    launch, modules = verified.launch, course.classroom.course.modules
    assert launch.resource
    link = course.links.get_or_create(resource=launch.resource.id)[0]
    named = modules.filter(
        slug=str(launch.custom.get("module")), course__slug=str(launch.custom.get("course"))
    )
    module = chosen or named.first() or link.module
    # Canvas leaves the column out of some launches, which does not mean that it has gone.
    line_item = launch.line_item or link.line_item
    if (module, line_item) != (link.module, link.line_item):
        link.module, link.line_item = module, line_item
        link.save(update_fields=["module", "line_item"])
        scores.track(course)
        scores.send_again(link.scores.all())
    return link


@transaction.atomic
def admit(verified: Verified, course: LtiCourse, user: User) -> Document:
    """The learner's record. Being in the platform's course is their invitation, once."""
    launch, room = verified.launch, course.classroom
    lock(room.document_id)
    enrolment = Enrolment.objects.filter(user=user, course=room.course).first()
    if user == room.teacher:
        raise Refused(_("You teach this class. To see it as a learner, try it from its page."))
    if enrolment and not enrolment.is_present:
        raise Refused(_("You are no longer in this class. Ask your teacher for an invitation."))
    document = enrolment.document if enrolment and enrolment.classroom == room else None
    if document is None and room.archived:
        raise Refused(_("This class has ended, so nobody can join it."))
    known = {"user": user, "active": True} | ({"name": n} if (n := launch.full_name) else {})
    member = course.members.update_or_create(subject=launch.sub, defaults=known)[0]
    details = seats.take(member, launch, user)
    document = document or enrolling.enrol(room, user, launch.full_name, **details)
    scores.track(course, member)
    return document


def deep_link(verified: Verified, module: Module) -> str:
    """The signed answer that adds the module to the platform's course, with a gradebook column."""
    launch = verified.launch
    assert launch.deep_linking
    resource = (
        DeepLinkResource()
        .set_title(module.title)
        .set_url(platforms.address("launch"))
        .set_custom_params({"course": module.course.slug, "module": module.slug})
        .set_lineitem(LineItem().set_score_maximum(scores.MAXIMUM).set_label(module.title))
    )
    link = DeepLink(platforms.registration(verified.platform), launch.deployment, {})
    message = link.get_message_jwt([resource]) | {_DATA: launch.deep_linking.data}
    return str(link.encode_jwt({k: v for k, v in message.items() if v is not None}))  # type: ignore[no-untyped-call]


def _identity(verified: Verified) -> dict[str, object]:
    launch = verified.launch
    if launch.context is None:
        raise Refused(_("Open this activity from inside a course."))
    return {
        "platform": verified.platform,
        "deployment": launch.deployment,
        "context": launch.context.id,
    }
