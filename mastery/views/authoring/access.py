"""Who opens a course's pages, and who changes what learners meet."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.history.access import lock
from handrail.pages.approvals import presence
from handrail.pages.viewing import View, private_form, signed_in
from mastery.models import Course
from mastery.services.editing import may_see_keys


def teacher_of(request: HttpRequest) -> User:
    user = signed_in(request)
    if not (user.has_role("teacher", ADMIN) or user.is_superuser):
        raise PermissionDenied(_("Only a teacher writes a course."))
    return user


def own_course(request: HttpRequest, pk: int) -> Course:
    user = signed_in(request)
    course = get_object_or_404(user.courses_taught.select_related("document"), pk=pk)
    if not may_see_keys(user, course):
        raise PermissionDenied(
            _("It needs the teacher's role, and is not for a learner in a class of this course.")
        )
    return course


def require_current(course: Course) -> None:
    if course.document.archived:
        raise PermissionDenied(_("This course is archived, so it can be read but not changed."))


def by_hand(view: View) -> View:
    """For a form whose changes take effect at once, which an agent in the browser could fill in."""
    return private_form(presence.required(view))


def course_form(view: Callable[..., HttpResponse]) -> View:
    """The same, on one course, which the view is given. Its writes wait for those of tools."""

    @wraps(view)
    def locked(request: HttpRequest, pk: int, **kwargs: Any) -> HttpResponse:
        course = own_course(request, pk)
        require_current(course)
        if request.method != "POST":
            return view(request, course, **kwargs)
        with transaction.atomic():
            lock(course.document_id)
            return view(request, course, **kwargs)

    return by_hand(locked)
