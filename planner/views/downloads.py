"""A plan as a spreadsheet, in the reader's language."""

from collections.abc import Iterator, Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Viewer
from handrail.files.writing import CSV_TYPE, XLSX_TYPE, Value, write_csv, write_xlsx
from handrail.pages.viewing import attachment, private_page, viewer_of
from planner.engine.answers import Status
from planner.replies.record import result_word
from planner.services.context import PlanContext
from planner.services.payloads import Survey
from planner.services.record import attempts
from planner.services.summary import PlannedCourse, PlanSummary, summarise
from planner.state import PlanState
from planner.views.page import checked_summary
from planner.workbench import planner

FORMAT = "handrail-plan/1"


@private_page
def as_csv(request: HttpRequest, id: int) -> HttpResponse:
    viewer, context = _open(request, id)
    rows = _courses(context, summarise(context, Survey()))
    return _download(viewer, write_csv(rows), CSV_TYPE, "csv")


@private_page
def as_xlsx(request: HttpRequest, id: int) -> HttpResponse:
    viewer, context = _open(request, id)
    plan = checked_summary(viewer, context)
    about: list[Sequence[Value]] = [
        (_("plan"), _("version"), _("catalogue"), _("degree"), _("credits"), _("format")),
        (
            *(viewer.document.title, viewer.document.version),
            *(plan.catalogue, plan.degree, plan.credits, FORMAT),
        ),
    ]
    book = write_xlsx(
        {
            pgettext("planner", "Courses"): _courses(context, plan),
            _("Tracks"): _tracks(plan),
            _("About"): about,
        }
    )
    return _download(viewer, book, XLSX_TYPE, "xlsx")


def _open(request: HttpRequest, document_id: int) -> tuple[Viewer[PlanState], PlanContext]:
    viewer = viewer_of(request, planner.name, document_id)
    if (context := PlanContext.find(viewer)) is None:
        raise Http404
    return viewer, context


def _download(viewer: Viewer[PlanState], content: bytes, kind: str, suffix: str) -> HttpResponse:
    name = f"{slugify(viewer.document.title, allow_unicode=True) or 'plan'}.{suffix}"
    return attachment(content, kind, name)


def _courses(context: PlanContext, plan: PlanSummary) -> Iterator[Sequence[Value]]:
    """The credits column sums to the plan's total."""
    yield (
        *(_("term"), _("season"), _("code"), _("title"), _("credits")),
        *(_("status"), _("notes"), _("format"), _("grade")),
    )
    transferred = _("transferred")
    ended = (each for each in attempts(context.state) if each.result != "planned")
    unearned = [each for each in ended if each.retake or each.result != "completed"]
    if plan.transfer_credits:
        yield 0, "", "", _("Unassigned credit"), plan.transfer_credits, transferred, "", FORMAT, ""
    for course in plan.transferred:
        yield 0, "", *_cells(course, _("waived") if course.exempt else transferred)
    for term in plan.terms:
        for course in term.courses:
            status = (
                pgettext("result", "completed")
                if course.completed
                else pgettext("result", "planned")
            )
            yield term.number, term.name, *_cells(course, status)
        for each in (each for each in unearned if each.term == term.number):
            known = context.catalogue.course(each.course)
            cells = each.course, known.title if known else "", 0, result_word(each.result)
            yield term.number, term.name, *cells, "", FORMAT, each.grade


def _cells(course: PlannedCourse, status: str) -> Sequence[Value]:
    notes = [*course.problems, *(_("Condition: %s") % text for text in course.assumed)]
    if course.waived:
        notes.append(_("Its prerequisites are waived."))
    return course.code, course.title, course.credits, status, " ".join(notes), FORMAT, course.grade


def _tracks(plan: PlanSummary) -> Iterator[Sequence[Value]]:
    statuses = {
        Status.OPEN: pgettext("track", "open"),
        Status.CLOSED: pgettext("track", "closed"),
        Status.IMPOSSIBLE: pgettext("track", "impossible"),
        Status.UNKNOWN: _("unknown"),
    }
    yield _("track"), _("name"), _("kind"), _("status"), _("protected"), _("assumed")
    for track in plan.tracks:
        protected = _("yes") if track.protected_since else _("no")
        assumed = "; ".join(track.assumed)
        status = _("open only on conditions") if assumed else statuses[track.status]
        if track.unproved:
            status = _("open; time ran out, so fewer conditions may do")
        yield track.code, track.name, track.kind, status, protected, assumed
