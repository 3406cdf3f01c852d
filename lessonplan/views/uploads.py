"""The pages that take a file: a school's blank form, or filled plans to import."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from handrail.files import TooCostly
from handrail.history.access import documents_of
from handrail.pages.viewing import signed_in
from handrail.transports.uploads import read_upload
from lessonplan.engine.text import clean, fold
from lessonplan.formats import archive
from lessonplan.formats.errors import UnusableFile
from lessonplan.formats.preview import Drawing, draw
from lessonplan.models import FormChoice, SchoolForm, labels
from lessonplan.replies import form_labels
from lessonplan.services import school_forms
from lessonplan.services.importing import NotStarted, start_from_import
from lessonplan.views.mapping_form import Confirmation
from lessonplan.workbench import lessonplan

View = Callable[..., HttpResponse]
_LAST_IMPORT = "lessonplan_import"
_LEFT_OUT_SHOWN = 300


def for_teachers(view: View) -> View:
    @login_required
    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not signed_in(request).has_role(*lessonplan.creators):
            raise PermissionDenied(_("This page is for teachers."))
        return view(request, **arguments)

    return checked


def _upload_in(request: HttpRequest) -> tuple[str, bytes]:
    """One byte more than the limit is enough to refuse a file."""
    upload = request.FILES.get("file")
    if upload is None:
        return _("The file"), b""
    return clean(upload.name or ""), upload.read(archive.MAX_BYTES + 1)


def _page(request: HttpRequest, name: str, problem: str, context: dict[str, Any]) -> HttpResponse:
    context |= {"problem": problem, "most": archive.MAX_MEGABYTES}
    return render(request, f"lessonplan/files/{name}.html", context, status=422 if problem else 200)


@for_teachers
@require_http_methods(["GET", "POST"])
def forms(request: HttpRequest) -> HttpResponse:
    user, problem = signed_in(request), ""
    if request.method == "POST":
        name, content = _upload_in(request)
        try:
            return redirect(school_forms.upload(user, name, content))
        except UnusableFile as error:
            problem = form_labels.problem(error, name)
        except TooCostly:
            problem = form_labels.problem(UnusableFile("too_large"), name)
    query = clean(request.GET.get("q", ""))
    used = list(FormChoice.objects.filter(user=user))
    listed = [
        (form, [labels.KINDS[choice.kind] for choice in used if choice.form_id == form.pk])
        for form in SchoolForm.open_to(user)
        if fold(query) in fold(form.name)
    ]
    return _page(request, "forms", problem, {"forms": listed, "query": query})


def _own_form(request: HttpRequest, pk: int) -> SchoolForm:
    return get_object_or_404(SchoolForm, owner=signed_in(request), pk=pk)


def _drawing(form: SchoolForm) -> Drawing:
    marks: dict[int, str] = {}
    for number, place in enumerate(form.mapping.places, 1):
        marks[place.address] = f"{marks.get(place.address, '')} {number}".strip()
    return draw(bytes(form.content), f"form{form.pk}", marks)


@for_teachers
@require_http_methods(["GET", "POST"])
def form(request: HttpRequest, pk: int) -> HttpResponse:
    school_form = _own_form(request, pk)
    answers = Confirmation(school_form, request.POST if request.method == "POST" else None)
    if answers.is_valid():
        school_form.name = answers.cleaned_data["name"]
        school_form.shared = answers.cleaned_data["shared"]
        school_forms.confirm(school_form, answers.mapping(), answers.cleaned_data["kinds"])
        messages.success(request, _("%(name)s is confirmed.") % {"name": school_form.name})
        return redirect("lessonplan_forms")
    problem = _("Nothing was saved. Correct what is marked below.") if answers.errors else ""
    context = {"form": school_form, "answers": answers, "drawing": _drawing(school_form)}
    return _page(request, "form", problem, context)


@for_teachers
@require_safe
def form_styles(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(_drawing(_own_form(request, pk)).css, content_type="text/css")


@for_teachers
@require_POST
def delete_form(request: HttpRequest, pk: int) -> HttpResponse:
    school_form = _own_form(request, pk)
    school_form.delete()
    messages.success(request, _("%(name)s is deleted.") % {"name": school_form.name})
    return redirect("lessonplan_forms")


@for_teachers
@require_http_methods(["GET", "POST"])
def import_plans(request: HttpRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        name, content = _upload_in(request)
        try:
            request.session[_LAST_IMPORT] = _import(request, name, content)
            return redirect("lessonplan_import")
        except UnusableFile as error:
            problem = form_labels.problem(error, name)
        except TooCostly:
            problem = form_labels.problem(UnusableFile("too_large"), name)
        except NotStarted as error:
            problem = str(error)
    # It stays, so that the list is still there after a look at one of the plans.
    last = {} if problem else request.session.get(_LAST_IMPORT, {})
    lessons = {lesson["plan"]: lesson for lesson in last.get("lessons", [])}
    plans = documents_of(signed_in(request), lessonplan.name).filter(pk__in=lessons)
    imported = [(plan, lessons[plan.pk]) for plan in plans]
    return _page(request, "import", problem, {"name": last.get("name"), "imported": imported})


def _import(request: HttpRequest, name: str, content: bytes) -> dict[str, Any]:
    from lessonplan.formats.forms.reading import read_plans

    reading = read_upload(read_plans, content)
    with transaction.atomic():
        lessons = [
            {
                "plan": start_from_import(signed_in(request), lesson.plan, name).pk,
                "left_out": [
                    Truncator(text).chars(500) for text in lesson.left_out[:_LEFT_OUT_SHOWN]
                ],
                "left_out_count": len(lesson.left_out),
                "pictures": lesson.pictures,
            }
            for lesson in reading.lessons
        ]
    return {"name": name, "lessons": lessons}
