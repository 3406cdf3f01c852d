"""Uploading a bank, or a zipped course. Preview reads the file and saves nothing."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.safestring import mark_safe
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.files import ENCODINGS, MAX_BYTES, UnusableFile
from handrail.history.access import lock
from handrail.transports.uploads import read_upload
from mastery.engine import grading
from mastery.formats.detect import FORMATS
from mastery.formats.entries import Entry, ParsedBank
from mastery.formats.folder import CourseText, read_course_or_questions
from mastery.models import Course
from mastery.services import banks
from mastery.services.courses import store_course
from mastery.services.editing import may_see_keys
from mastery.views.authoring.access import by_hand, own_course, require_current, teacher_of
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


def encoding_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("Encoding"),
        required=False,
        choices={"": gettext_lazy("Detect it"), **ENCODINGS},
        help_text=gettext_lazy("Choose one if letters look wrong in the preview."),
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=format_lazy(
            "{} {}", f"{FORMATS}.", gettext_lazy("Or a course's folder as a zip.")
        ),
    )
    module = forms.CharField(
        label=gettext_lazy("Module"),
        required=False,
        max_length=200,
        help_text=gettext_lazy(
            "Made if it is new. By default, the one that has these questions, or the file's name."
        ),
    )
    encoding = encoding_field()
    overwrite = forms.BooleanField(
        label=gettext_lazy("The file wins clashes"),
        required=False,
        help_text=gettext_lazy("For what was changed both here and in the file."),
    )
    whole: CourseText | None = None
    parsed: ParsedBank | None = None

    def __init__(self, teacher: User, course: Course | None, *args: Any) -> None:
        """With no course, the file goes to one that is named after it."""
        super().__init__(*args)
        self.label_suffix = ""
        self.teacher, self.course = teacher, course
        mine = teacher.courses_taught.filter(document__archived=False)
        self.own = mine.filter(pk__in=[each.pk for each in mine if may_see_keys(teacher, each)])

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
        if self.course:
            whole.slug = self.course.slug
        if Course.objects.exclude(pk__in=self.own).filter(slug=whole.slug).exists():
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
        for document in self.own.order_by("document").values_list("document", flat=True):
            lock(document)
        data, known = self.cleaned_data, set(Course.objects.values_list("pk", flat=True))
        if self.whole:
            course, stored = store_course(self.whole, overwrite=data["overwrite"])
            place = str(course)
        else:
            module = banks.destination(parsed, self.course, data["module"], self.own)
            stored = banks.store_questions(module, parsed, overwrite=data["overwrite"])
            course, place = module.course, str(module)
        if course.pk not in known:
            course.teachers.add(self.teacher)
        transaction.set_rollback(not keep)
        return course, place, stored


@by_hand
def upload(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    into = None if pk is None else own_course(request, pk)
    if into:
        require_current(into)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(teacher_of(request), into, *sent)
    parsed = form.parsed if form.is_valid() else None
    context: dict[str, Any] = {"course": into, "form": form, "parsed": parsed}
    if parsed and (parsed.entries or form.whole):
        context["rows"] = [_row(entry) for entry in parsed.entries[:MAX_PREVIEWED]]
        try:
            course, place, stored = form.save(parsed, keep="save" in request.POST)
        except UnusableFile as error:
            form.add_error("file", str(error))
        else:
            if "save" in request.POST:
                _announce(request, place, stored, len(parsed.skipped))
                return redirect("mastery:check", course.pk)
            lists = [(heading, stored.of_kind(kind)) for kind, heading in HEADINGS.items()]
            context |= {"place": place, "stored": stored, "changes": lists}
    return render(request, "mastery/course/import.html", context)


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
