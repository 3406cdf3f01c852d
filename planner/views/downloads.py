"""A plan as a spreadsheet."""

from collections.abc import Iterator, Sequence

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.actions import Viewer
from handrail.files.writing import CSV_TYPE, XLSX_TYPE, Value, write_csv, write_xlsx
from handrail.pages.viewing import viewer_of
from planner.services.context import Desk
from planner.services.payloads import Survey
from planner.services.summary import PlannedCourse, Standing, standing
from planner.state import PlanState
from planner.views.surveyed import surveyed
from planner.workbench import planner

FORMAT = "handrail-plan/1"


@login_required
@never_cache
@require_safe
def as_csv(request: HttpRequest, id: int) -> HttpResponse:
    viewer, desk = _open(request, id)
    rows = _courses(standing(desk, viewer.state, Survey()))
    return _download(viewer, write_csv(rows), CSV_TYPE, "csv")


@login_required
@never_cache
@require_safe
def as_xlsx(request: HttpRequest, id: int) -> HttpResponse:
    viewer, desk = _open(request, id)
    plan = surveyed(viewer, desk)
    about: list[Sequence[Value]] = [
        ("plan", "version", "catalogue", "degree", "credits", "format"),
        (
            *(viewer.document.title, viewer.document.version),
            *(plan.catalogue, plan.degree, plan.credits, FORMAT),
        ),
    ]
    book = write_xlsx({"Courses": _courses(plan), "Tracks": _tracks(plan), "About": about})
    return _download(viewer, book, XLSX_TYPE, "xlsx")


def _open(request: HttpRequest, document_id: int) -> tuple[Viewer[PlanState], Desk]:
    viewer = viewer_of(request, planner.name, document_id)
    if (desk := Desk.find(viewer.state)) is None:
        raise Http404
    return viewer, desk


def _download(viewer: Viewer[PlanState], content: bytes, kind: str, suffix: str) -> HttpResponse:
    name = f"{slugify(viewer.document.title, allow_unicode=True) or 'plan'}.{suffix}"
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, kind, headers={"Content-Disposition": disposition})


def _courses(plan: Standing) -> Iterator[Sequence[Value]]:
    """The credits column sums to the plan's total."""
    yield "term", "season", "code", "title", "credits", "status", "notes", "format"
    if plan.transfer_credits:
        yield 0, "", "", "Unassigned credit", plan.transfer_credits, "transferred", "", FORMAT
    for course in plan.transferred:
        yield 0, "", *_cells(course, "waived" if course.exempt else "transferred")
    for term in plan.terms:
        for course in term.courses:
            status = "completed" if course.completed else "planned"
            yield term.number, term.name, *_cells(course, status)
        for code in term.failed:
            yield term.number, term.name, code, "", 0, "failed", "", FORMAT


def _cells(course: PlannedCourse, status: str) -> Sequence[Value]:
    notes = [*course.problems, *(f"Assumed: {text}" for text in course.assumed)]
    if course.waived:
        notes.append("Its prerequisites are waived.")
    return course.code, course.title, course.credits, status, " ".join(notes), FORMAT


def _tracks(plan: Standing) -> Iterator[Sequence[Value]]:
    yield "track", "name", "kind", "status", "protected", "assumed"
    for track in plan.tracks:
        protected = "yes" if track.protected_since else "no"
        assumed = "; ".join(track.assumed)
        yield track.code, track.name, track.kind, track.status.value, protected, assumed
