"""Importing a teacher's notes as lessons. Preview reads them and saves nothing."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.files import MAX_BYTES, UnusableFile
from handrail.files.text import check_size
from handrail.history.access import lock
from handrail.pages.viewing import signed_in
from handrail.transports.uploads import read_upload
from mastery.formats.entries import Entry
from mastery.formats.notes import Notes, read_notes, read_pasted
from mastery.models import Course, Lesson
from mastery.services import banks, editing
from mastery.services.edition import Unfit
from mastery.views.authoring.access import by_hand, own_course, require_current
from mastery.views.authoring.uploads import encoding_field
from mastery.views.fields import html


class NotesForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        required=False,
        help_text=gettext_lazy("Markdown, text or DOCX. Each top-level heading starts a lesson."),
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste the text"), required=False, widget=forms.Textarea({"rows": 6})
    )
    module = forms.CharField(
        label=gettext_lazy("Module"),
        max_length=200,
        help_text=gettext_lazy("Made if it is new."),
        widget=forms.TextInput({"list": "modules"}),
    )
    encoding = encoding_field()
    notes: Notes | None = None

    def clean(self) -> None:
        if self.errors:
            return
        file, text = self.cleaned_data["file"], self.cleaned_data["text"]
        if bool(file) == bool(text):
            raise forms.ValidationError(_("Choose a file or paste the text, but not both."))
        try:
            if file:
                check_size(data := file.read(MAX_BYTES + 1), file.name)
                encoding = self.cleaned_data["encoding"] or None
                self.notes = read_upload(read_notes, data, file.name, encoding)
            else:
                self.notes = read_upload(read_pasted, text, self.cleaned_data["module"])
        except UnusableFile as error:
            raise forms.ValidationError(str(error)) from error


@by_hand
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    course = own_course(request, pk)
    require_current(course)
    module = course.modules.filter(slug=request.GET.get("module")).first() or course.modules.last()
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = NotesForm(data, files, label_suffix="", initial={"module": (module or course).title})
    context: dict[str, Any] = {"course": course, "form": form}
    if form.is_valid() and (notes := form.notes):
        keep, name = "save" in request.POST, form.cleaned_data["module"]
        try:
            stored = _store(course, name, notes, signed_in(request), keep=keep)
        except Unfit as error:
            form.add_error(None, str(error))
        else:
            if keep:
                messages.success(request, _("Lessons saved: %(count)d.") % {"count": len(stored)})
                for problem in notes.problems:
                    messages.warning(request, problem.text)
                return redirect(course)
            context |= {"notes": notes, "lessons": [_shown(notes, *each) for each in stored]}
    return render(request, "mastery/course/notes.html", context)


@transaction.atomic
def _store(
    course: Course, module: str, notes: Notes, teacher: User, *, keep: bool
) -> list[tuple[Lesson, bool]]:
    """A preview does the same and rolls it back, so it shows exactly what saving would do."""
    lock(course.document_id)
    banks.store_images(notes.images)
    stored = editing.store_lessons(banks.module_named(course, module), notes.lessons, teacher)
    transaction.set_rollback(not keep)
    return stored


def _shown(notes: Notes, lesson: Lesson, replaces: bool) -> dict[str, Any]:
    pictures = Entry("", images=notes.images)
    paragraphs = [mark_safe(pictures.embed_images(html(e.text))) for e in lesson.paragraphs()]
    return {"title": lesson.title, "replaces": replaces, "paragraphs": paragraphs}
