"""What a class's pages share: who may open them, and keeping them live."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from handrail.actions import Reply, Status, perform
from handrail.pages.document import render_document
from handrail.pages.viewing import signed_in, viewer_of
from mastery.models import Classroom, Module
from mastery.services.banks import courses_of
from mastery.workbench import CLASS_ROLES, mastery

T = TypeVar("T")

PAGE_SIZE = 40


def classroom_for(request: HttpRequest, pk: int) -> Classroom:
    """For its teacher or an assistant."""
    user, rows = signed_in(request), Classroom.objects.select_related("course")
    return get_object_or_404(
        rows, pk=pk, document__members__user=user, document__members__role__in=CLASS_ROLES
    )


def own_classroom(request: HttpRequest, pk: int) -> Classroom:
    """For its teacher alone."""
    classroom = get_object_or_404(signed_in(request).classrooms.select_related("course"), pk=pk)
    if classroom.archived and request.method == "POST":
        raise PermissionDenied(_("This class is archived, so it can be read but not changed."))
    return classroom


def render_class(
    request: HttpRequest, classroom: Classroom, template: str, context: Mapping[str, Any]
) -> HttpResponse:
    user = signed_in(request)
    teaches = classroom.teacher_id == user.pk
    shared = {
        "classroom": classroom,
        "teaches": teaches,
        "may_edit": teaches and courses_of(user).contains(classroom.course),
        "kickoff": _(
            "Help me run this class with this page's tools. Start with get_class and "
            "class_progress, and tell me who is stuck and which questions look wrong. You know "
            "learners only by handle. Ask me before you change a date or a gate."
        ),
    }
    viewer = viewer_of(request, mastery.name, classroom.document_id)
    return render_document(request, viewer, template, {**shared, **context})


def run(request: HttpRequest, classroom: Classroom, tool: str, **arguments: Any) -> Reply | None:
    """Run one of the class's actions. A refusal becomes a message on the next page, and None."""
    reply = perform(signed_in(request), classroom.document, tool, **arguments)
    if reply.status == Status.OK:
        return reply
    for each in reply.for_a_person(str):
        messages.error(request, each.text)
    return None


def chosen_module(request: HttpRequest, modules: Sequence[Module]) -> Module | None:
    named = (each for each in modules if each.slug == request.GET.get("module"))
    return next(named, None) or next(iter(modules), None)


def page_of(request: HttpRequest, items: Sequence[T], name: str = "page") -> Page[T]:
    return Paginator(items, PAGE_SIZE).get_page(request.GET.get(name))
