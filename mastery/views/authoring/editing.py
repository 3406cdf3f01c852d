"""Starting a course, and adding, editing and deleting its parts by hand."""

from copy import copy
from typing import Any, cast

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.home import NewDocument
from handrail.pages.viewing import private_form, signed_in
from mastery.models import Course, Draft, Lesson, Question
from mastery.replies.drafts import regrade_notes
from mastery.services import banks, editing
from mastery.services.edition import MODELS, Edition, Part
from mastery.views.authoring import forms
from mastery.views.authoring.access import course_form, teacher_of
from mastery.views.authoring.question_form import QuestionForm

FORMS: dict[str, type[forms.PartForm]] = {
    "module": forms.ModuleForm,
    "lesson": forms.LessonForm,
    "concept": forms.ConceptForm,
    "misconception": forms.MisconceptionForm,
    "question": QuestionForm,
}
NEW = {
    "module": gettext_lazy("New module"),
    "lesson": gettext_lazy("New lesson"),
    "concept": gettext_lazy("New concept"),
    "misconception": gettext_lazy("New misconception"),
    "question": gettext_lazy("New question"),
}
LISTS = {"question": "bank", "concept": "concepts", "misconception": "concepts"}


@private_form
def new_course(request: HttpRequest) -> HttpResponse:
    teacher = teacher_of(request)
    form = NewDocument(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(banks.start_course(teacher, form.cleaned_data["title"]))
    return render(request, "mastery/course/new.html", {"form": form})


@course_form
def course_settings(request: HttpRequest, course: Course) -> HttpResponse:
    form = forms.CourseForm(copy(course), request.POST if request.method == "POST" else None)
    if form.is_valid():
        teacher, teachers = signed_in(request), form.cleaned_data["names"]
        editing.note_edit(form.save(), teacher)
        course.teachers.set(teachers)
        messages.success(request, _("Saved."))
        return redirect(course if teacher in teachers else "home")
    context = {"course": course, "form": form, "title": _("Settings")}
    return render(
        request, "mastery/course/form.html", context | {"back": course.get_absolute_url()}
    )


@course_form
def edit_part(
    request: HttpRequest, course: Course, kind: str, part: int | None = None
) -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    if part is not None:
        return _edit(request, course, kind, _part(course, kind, part))
    if kind in ("lesson", "question") and not course.modules.exists():
        messages.info(request, _("Add a module first."))
        return redirect("mastery:new_part", course.pk, "module")
    return _edit(request, course, kind, _blank(request, course, kind))


@course_form
def edit_draft(request: HttpRequest, course: Course, draft: int) -> HttpResponse:
    """Saving it accepts it, with the teacher's changes."""
    row = get_object_or_404(course.drafts, pk=draft)
    edition = Edition(course, [row])
    if edition.unfit:
        messages.error(request, edition.unfit[row])
        return redirect("mastery:drafts", course.pk)
    return _edit(request, course, row.kind, edition.parts[row.kind][row.key], row)


@course_form
def delete_part(request: HttpRequest, course: Course, kind: str, part: int) -> HttpResponse:
    row = _part(course, kind, part)
    why_kept = editing.why_kept(row)
    if request.method == "POST" and not why_kept:
        messages.success(request, _("“%(name)s” was deleted.") % {"name": _name(row)})
        row.delete()
        return redirect(_list(course, kind))
    context = {"course": course, "row": row, "kind": kind, "name": _name(row), "why_kept": why_kept}
    return render(request, "mastery/course/delete.html", context)


def _edit(
    request: HttpRequest, course: Course, kind: str, row: Part, draft: Draft | None = None
) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = FORMS[kind](course, *sent, instance=row)
    back = reverse("mastery:drafts", args=[course.pk]) if draft else _list(course, kind)
    if form.is_valid() and "preview" not in request.POST:
        _save(request, form, draft)
        return redirect(back)
    context = {
        "course": course,
        "form": form,
        "kind": kind,
        "draft": draft,
        "back": back,
        "title": capfirst(row._meta.verbose_name) if row.pk else NEW[kind],
    }
    return render(request, "mastery/course/form.html", context)


@transaction.atomic
def _save(request: HttpRequest, form: forms.PartForm, draft: Draft | None) -> None:
    earlier = type(form.instance).objects.filter(pk=form.instance.pk).first()
    row = form.save()
    if earlier:
        editing.note_edit(row, signed_in(request))
    if draft:
        draft.delete()
    messages.success(request, _("“%(name)s” was saved.") % {"name": _name(row)})
    for note in regrade_notes(earlier, row) if isinstance(earlier, Question) else ():
        messages.warning(request, note)


def _part(course: Course, kind: str, pk: int) -> Part:
    if kind not in MODELS:
        raise Http404
    lookup = "module__course" if MODELS[kind] in (Lesson, Question) else "course"
    return cast(Part, get_object_or_404(MODELS[kind], pk=pk, **{lookup: course}))


def _blank(request: HttpRequest, course: Course, kind: str) -> Part:
    """A link may say which module, pool and dimension it is for."""
    module = course.modules.filter(slug=request.GET.get("module")).first() or course.modules.last()
    values: dict[str, Any] = {}
    if kind == "module":
        values["position"] = editing.next_position(course.modules.all())
    if kind == "lesson" and module:
        values = {"module": module, "position": editing.next_position(module.lessons.all())}
    if kind == "question":
        values = {"module": module, "pool": request.GET.get("pool", "practice")}
        values["dimension"] = request.GET.get("dimension", "recall")
    return MODELS[kind](**values)


def _name(row: Part) -> str:
    return str(getattr(row, "title", row))


def _list(course: Course, kind: str) -> str:
    return reverse(f"mastery:{LISTS.get(kind, 'course')}", args=[course.pk])
