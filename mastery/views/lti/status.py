"""A class's page about its platform: the roster, and whether the marks have arrived."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.pages.viewing import private_form
from mastery.models import LtiCourse, LtiLink, LtiMember, LtiScore
from mastery.services.lti import platforms, scores, seats
from mastery.views.class_pages import own_classroom, render_class


@dataclass(frozen=True)
class Activity:
    link: LtiLink
    sent: int
    waiting: int
    failed: list[tuple[LtiScore, str]]


@dataclass(frozen=True)
class Connection:
    course: LtiCourse

    @property
    def roster_error(self) -> str:
        return platforms.explain(self.course.roster_error) if self.course.roster_error else ""

    def absent(self) -> list[LtiMember]:
        return list(self.course.members.filter(user=None))

    def gone(self) -> list[LtiMember]:
        return list(self.course.members.filter(active=False).select_related("user"))

    def activities(self) -> list[Activity]:
        return [_activity(each) for each in self.course.links.select_related("module")]


def _activity(link: LtiLink) -> Activity:
    rows, outstanding = link.scores.filter(member__active=True), scores.outstanding()
    failed = rows.exclude(error="").select_related("member__user")
    return Activity(
        link,
        sent=rows.filter(error="", percent__isnull=False).count(),
        waiting=outstanding.filter(link=link, error="").count(),
        failed=[(each, platforms.explain(each.error)) for each in failed],
    )


@private_form
def status(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    courses = classroom.lti_courses.select_related("platform")
    if request.method != "POST":
        context = {"tab": "platform", "connections": [Connection(each) for each in courses]}
        return render_class(request, classroom, "mastery/class/platform.html", context)
    wanted = request.POST.get("course", "")
    course = get_object_or_404(courses, pk=wanted if wanted.isascii() and wanted.isdigit() else 0)
    if "disconnect" in request.POST:
        seats.release(course.members.all())
        course.delete()
        messages.success(request, _("It is disconnected. Learners keep their records."))
        return redirect(classroom)
    courses.filter(pk=course.pk).exclude(roster_url="").update(roster_due_at=timezone.now())
    scores.send_again(LtiScore.objects.filter(link__course=course))
    messages.success(request, _("The roster will be read, and every mark sent again."))
    return redirect("mastery:platform", pk)
