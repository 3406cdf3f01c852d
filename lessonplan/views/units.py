"""A unit's page, which each of its lessons leads to, the list of units, and a unit's file."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from handrail.actions import Refusal, Viewer
from handrail.history.models import Document
from handrail.pages.document import render_document
from handrail.pages.viewing import attachment, private_page, signed_in, viewer_of
from lessonplan.engine.lesson_numbers import LessonNumber, covers
from lessonplan.engine.text import file_name
from lessonplan.models import Unit, UnitExport, UnitLesson
from lessonplan.services import units
from lessonplan.state import PlanState
from lessonplan.views.uploads import for_teachers
from lessonplan.workbench import lessonplan

SPARE_ROWS = 3


@private_page
def unit(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, lessonplan.name, id)
    if viewer.member.role != lessonplan.owner_role:
        raise PermissionDenied
    try:
        found = units.unit_of(viewer)
    except Refusal as refusal:
        raise PermissionDenied(refusal.faults[0].reason) from refusal
    lessons = list(found.lessons.select_related("plan")) if found else _proposed(viewer)
    spare = min(SPARE_ROWS, units.MAX_LESSONS - len(lessons))
    rows: list[tuple[str, UnitLesson]] = [
        *zip(units.numbers(lessons), lessons, strict=True),
        *[("", UnitLesson())] * spare,
    ]
    free = Document.objects.filter(
        workbench=lessonplan.name,
        archived=False,
        members__user=viewer.user,
        members__role=lessonplan.owner_role,
    ).exclude(pk__in=UnitLesson.objects.exclude(plan=None).values("plan"))
    context: dict[str, Any] = {
        "unit": found,
        "name": found.name if found else viewer.state.header.text("unit"),
        "rows": rows,
        "free_plans": list(free.exclude(pk=id).order_by("-updated_at").values("pk", "title")[:50]),
    }
    return render_document(request, viewer, "lessonplan/unit.html", context)


def _proposed(viewer: Viewer[PlanState]) -> list[UnitLesson]:
    """A first schedule: the plan's own table of lessons, or else a row for each of 3/11."""
    plan = viewer.state.record()
    number = LessonNumber.read(plan.lesson_number)
    own = max(number.lessons[0], 1) if number else 1
    lessons, place = [], own - 1
    for index, session in enumerate(plan.unit_schedule):
        run = LessonNumber.read(session.lesson_number)
        lesson = UnitLesson(**session.model_dump(include={"topic", "content", "pages"}))
        lesson.periods = len(run.lessons) if run else 1
        lesson.standards = [{"text": line} for line in session.standards.splitlines()]
        lessons.append(lesson)
        place = index if covers(session.lesson_number, own) else place
    count = len(lessons) or (number and number.total) or 1
    lessons += [UnitLesson() for _row in range(max(count, place + 1) - len(lessons))]
    lessons = lessons[: units.MAX_LESSONS]
    this = lessons[min(place, len(lessons) - 1)]
    this.plan, this.topic = viewer.document, plan.topic or this.topic
    this.pages = plan.pages or this.pages
    this.standards = units.held_in(viewer.state)["standards"] or this.standards
    return lessons


@for_teachers
@require_safe
def unit_list(request: HttpRequest) -> HttpResponse:
    mine = Unit.objects.filter(owner=signed_in(request)).order_by("-pk")
    counted = mine.annotate(count=Count("lessons"), plan=Min("lessons__plan")).exclude(plan=None)
    return render(request, "lessonplan/units.html", {"units": counted})


@for_teachers
@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse:
    export = get_object_or_404(UnitExport, unit=pk, unit__owner=signed_in(request))
    name = f"{file_name(export.unit.name)}.hwpx"
    return attachment(bytes(export.content), "application/hwp+zip", name)
