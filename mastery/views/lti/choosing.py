"""A teacher chooses the module that an activity opens, and the first time, the class."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from handrail.accounts.models import User
from mastery.models import Classroom, Course, LtiCourse, Module
from mastery.services.banks import courses_of
from mastery.services.lti import accounts, courses, launching
from mastery.services.lti.launching import Refused, Verified
from mastery.views.lti import frames


@dataclass(frozen=True)
class Group:
    """A class to choose a module from. With no `classroom`, choosing starts one."""

    course: Course
    classroom: Classroom | None

    @property
    def modules(self) -> dict[str, Module]:
        prefix = self.classroom.pk if self.classroom else "new"
        return {f"{prefix}-{each.pk}": each for each in self.course.modules.all()}


def offer(request: HttpRequest, verified: Verified) -> HttpResponse:
    if not verified.launch.teaches:
        raise Refused(_("Only a teacher of the course can choose a module."))
    return _form(request, verified, launching.keep(verified, "choose"))


@sensitive_post_parameters()
@require_POST
@frames.without_cookies
def choose(request: HttpRequest) -> HttpResponse:
    ticket, value = request.POST.get("ticket", ""), request.POST.get("module", "")
    verified = launching.read(ticket, "choose")
    user = accounts.account_of(verified)
    group = next((each for each in _groups(verified, user) if value in each.modules), None)
    if user is None or group is None:
        return _form(request, verified, ticket)
    launching.spend(ticket, "choose")
    module = group.modules[value]
    course = courses.connect(verified, user, module, group.classroom)
    if verified.launch.is_deep_linking:
        answer = courses.deep_link(verified, module)
        return frames.page(request, verified, "chosen", module=module, answer=answer)
    courses.link_of(verified, course, module)
    return to_class(course, user)


def to_class(course: LtiCourse, user: User) -> HttpResponse:
    """A platform's role alone shows nobody a class's marks or a course's keys."""
    classroom = course.classroom
    if not (classroom.document and classroom.document.members.filter(user=user).exists()):
        text = _("This class is %(teacher)s's. Ask them to invite you as an assistant.")
        raise Refused(text % {"teacher": classroom.teacher.get_full_name() or classroom.teacher})
    return redirect(classroom)


def _form(request: HttpRequest, verified: Verified, ticket: str) -> HttpResponse:
    user = accounts.account_of(verified)
    groups = [each for each in _groups(verified, user) if each.modules]
    may_open = not groups and verified.launch.is_deep_linking
    opening = launching.keep(verified, "open") if may_open else ""
    context = {"account": user, "groups": groups, "ticket": ticket, "opening": opening}
    return frames.page(request, verified, "choose", **context)


def _groups(verified: Verified, user: User | None) -> list[Group]:
    connected = courses.course_of(verified)
    if user is None:
        return []
    if connected:
        return [Group(connected.classroom.course, connected.classroom)]
    classes = user.classrooms.filter(archived=False).select_related("course")
    return [
        *(Group(each.course, each) for each in classes),
        *(Group(each, None) for each in courses_of(user)),
    ]
