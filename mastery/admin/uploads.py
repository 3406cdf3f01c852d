"""Uploading a bank, or a zipped course. Preview reads the file and saves nothing."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.files import ENCODINGS, MAX_BYTES, UnusableFile
from handrail.pages.admin_parts import admin_page
from handrail.pages.viewing import signed_in
from handrail.transports.uploads import read_upload
from mastery.engine import grading
from mastery.formats.detect import FORMATS
from mastery.formats.entries import Entry, ParsedBank
from mastery.formats.folder import CourseText, read_course_or_questions
from mastery.models import Course
from mastery.services import banks
from mastery.services.courses import store_course
from mastery.views.fields import inline

MAX_PREVIEWED = 200
MAX_NAMED = 10
TYPES = {
    "single": gettext_lazy("Single choice"),
    "multi": gettext_lazy("Multiple choice"),
    "truefalse": gettext_lazy("True or false"),
    "short": gettext_lazy("Short answer"),
    "numeric": gettext_lazy("Numeric"),
    "matching": gettext_lazy("Matching"),
    "ordering": gettext_lazy("Ordering"),
    "cloze": gettext_lazy("Gaps"),
}
HEADINGS = {
    "clash": gettext_lazy("Changed both here and in the file: this site's version is kept"),
    "updated": gettext_lazy("Will be updated"),
    "kept": gettext_lazy("Edited here: the edit is kept"),
    "absent": gettext_lazy("No longer in the file"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=format_lazy(
            "{} {}", f"{FORMATS}.", gettext_lazy("Or a course's folder as a zip.")
        ),
    )
    course = forms.ModelChoiceField(
        Course.objects.none(),
        label=gettext_lazy("Course"),
        required=False,
        empty_label=gettext_lazy("A course named after the file"),
    )
    module = forms.CharField(
        label=gettext_lazy("Module"),
        required=False,
        max_length=200,
        help_text=gettext_lazy(
            "Made if it is new. By default, the one that has these questions, or the file's name."
        ),
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("Encoding"),
        required=False,
        choices={"": gettext_lazy("Detect it"), **ENCODINGS},
        help_text=gettext_lazy("Choose one if letters look wrong in the preview."),
    )
    overwrite = forms.BooleanField(
        label=gettext_lazy("The file wins clashes"),
        required=False,
        help_text=gettext_lazy("For what was changed both here and in the file."),
    )
    whole: CourseText | None = None
    parsed: ParsedBank | None = None

    def __init__(self, teacher: User, *args: Any) -> None:
        super().__init__(*args)
        self.teacher = teacher
        self.fields["course"].queryset = banks.courses_of(teacher)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        file, encoding = self.cleaned_data["file"], self.cleaned_data["encoding"] or None
        try:
            if file.size > MAX_BYTES:
                message = _("It is over %(size)s MB: export it in parts.")
                raise UnusableFile(message % {"size": MAX_BYTES >> 20})
            self._read(file.read(), file.name, encoding)
        except UnusableFile as error:
            self.add_error("file", str(error))

    def _read(self, data: bytes, name: str, encoding: str | None) -> None:
        whole = read_upload(read_course_or_questions, data, name, encoding)
        if isinstance(whole, ParsedBank):
            self.parsed = whole
            return
        others = Course.objects.exclude(pk__in=banks.courses_of(self.teacher))
        if others.filter(slug=whole.slug).exists():
            raise UnusableFile(
                _("Another teacher's course is named “%(slug)s”. Set another slug in course.md.")
                % {"slug": whole.slug}
            )
        self.whole, self.parsed = whole, whole.parsed()

    @transaction.atomic
    def save(self, parsed: ParsedBank, *, keep: bool) -> tuple[Course, str, banks.ImportResult]:
        """The course, the place's name and what happened. A new course is its uploader's alone.

        A preview does the same and then rolls it back, so it shows exactly what saving would do.
        """
        # The second of a double click waits here, and then finds the course that the first made.
        User.objects.select_for_update().get(pk=self.teacher.pk)
        data, known = self.cleaned_data, set(Course.objects.values_list("pk", flat=True))
        if self.whole:
            course, stored = store_course(self.whole, overwrite=data["overwrite"])
            place = str(course)
        else:
            own = self.teacher.courses_taught.all()
            module = banks.destination(parsed, data["course"], data["module"], own)
            stored = banks.store_questions(module, parsed, overwrite=data["overwrite"])
            course, place = module.course, str(module)
        if course.pk not in known:
            course.teachers.add(self.teacher)
        transaction.set_rollback(not keep)
        return course, place, stored


def upload(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("mastery.add_course"):
        raise PermissionDenied
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(signed_in(request), *sent)
    parsed = form.parsed if form.is_valid() else None
    context: dict[str, Any] = {"form": form, "parsed": parsed}
    if parsed and (parsed.entries or form.whole):
        context["rows"] = [_row(entry) for entry in parsed.entries[:MAX_PREVIEWED]]
        try:
            course, place, stored = form.save(parsed, keep="save" in request.POST)
        except UnusableFile as error:
            form.add_error("file", str(error))
        else:
            if "save" in request.POST:
                _announce(request, place, stored, len(parsed.skipped))
                return redirect("admin:mastery_check", course.pk)
            lists = [(heading, stored.of_kind(kind)) for kind, heading in HEADINGS.items()]
            context |= {"place": place, "stored": stored, "changes": lists}
    return admin_page(request, Course, "import", _("Import questions"), **context)


def _announce(request: HttpRequest, place: str, stored: banks.ImportResult, skipped: int) -> None:
    counts = {"place": place, "stored": stored, "skipped": skipped}
    messages.success(request, _("Saved in “%(place)s”: %(stored)s. Skipped: %(skipped)s.") % counts)
    if clashes := stored.of_kind("clash"):
        text = _(
            "Changed both here and in the file, and left as they are here: %(count)s (%(names)s). "
            "Preview the file again to compare them."
        )
        names = "; ".join(each.where for each in clashes[:MAX_NAMED])
        names += "…" * (len(clashes) > MAX_NAMED)
        messages.warning(request, text % {"count": len(clashes), "names": names})


def _row(entry: Entry) -> dict[str, Any]:

    def shown(text: str) -> str:
        return mark_safe(entry.embed_images(inline(text)))

    question = entry.question
    key = grading.key(question)
    return {
        "where": entry.where,
        "type": TYPES[question.type],
        "stem": shown(question.stem),
        "key": key if question.type in ("short", "numeric") else [*map(shown, key)],
    }
