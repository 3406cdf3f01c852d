"""The pages on which a teacher makes the sheet that goes home each week."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe

from handrail.files import UnusableFile
from handrail.pages.viewing import attachment, signed_in
from lessonplan.engine.week import DAYS, MAX_PERIODS
from lessonplan.formats.week_form import TITLE
from lessonplan.models import Week, WeekForm
from lessonplan.services import weeks
from lessonplan.services.editing import tidy
from lessonplan.views.uploads import for_teachers, render_page, uploaded_file

_PROBLEMS = {
    "no_period": gettext_lazy("Its date names no period, and that day has none free for it."),
    "other_subject": gettext_lazy("The timetable has another subject in its period."),
    "taken": gettext_lazy("Another plan has its period."),
    "unreviewed": gettext_lazy("Its details or materials have changes that are not reviewed."),
}


class WhichWeek(forms.Form):
    day = forms.DateField(
        validators=[MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2099, 12, 31))]
    )


class Timetable(forms.Form):
    grade = forms.CharField(max_length=100, required=False)
    notice = forms.CharField(max_length=3000, required=False, widget=forms.Textarea({"rows": 4}))

    def __init__(self, week: Week, data: Any = None) -> None:
        super().__init__(data, initial={"grade": week.grade, "notice": week.notice})
        rows = dict(enumerate(week.timetable)) | {MAX_PERIODS: week.materials}
        for row in range(MAX_PERIODS + 1):
            name = f"{row + 1}교시" if row < MAX_PERIODS else "준비물"
            for day, text in enumerate(rows.get(row) or [""] * len(DAYS)):
                widget = forms.Textarea({"rows": 1, "aria-label": f"{DAYS[day]} {name}"})
                self.fields[f"at-{row}-{day}"] = forms.CharField(
                    max_length=300, required=False, initial=text, widget=widget
                )

    def row(self, row: int) -> list[forms.BoundField]:
        return [self[f"at-{row}-{day}"] for day in range(len(DAYS))]

    def save(self, week: Week) -> None:
        texts = {name: tidy(text) for name, text in self.cleaned_data.items()}
        rows = [[texts[field.name] for field in self.row(row)] for row in range(MAX_PERIODS + 1)]
        *week.timetable, week.materials = rows
        week.grade, week.notice = texts["grade"], texts["notice"]
        week.save()


@for_teachers
@require_http_methods(["GET", "POST"])
def week_list(request: HttpRequest) -> HttpResponse:
    user, problem, which = signed_in(request), "", WhichWeek(request.POST)
    if "day" in request.POST:
        if which.is_valid():
            return redirect(weeks.start(user, which.cleaned_data["day"]))
        problem = " ".join(map(str, which.errors["day"]))
    elif "built_in" in request.POST:
        WeekForm.objects.filter(owner=user).delete()
        return redirect("lessonplan_weeks")
    elif request.method == "POST":
        name, content = uploaded_file(request)
        try:
            weeks.keep_form(user, name, content)
            return redirect("lessonplan_weeks")
        except UnusableFile as error:
            problem = f"{name}: {error}"
    context = {
        "weeks": Week.objects.filter(owner=user),
        "form": WeekForm.objects.filter(owner=user).defer("content").first(),
        "today": timezone.localdate(),
    }
    return render_page(request, "weeks", problem, context)


@for_teachers
@require_http_methods(["GET", "POST"])
def week(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Week, owner=signed_in(request), pk=pk)
    if "delete" in request.POST:
        row.delete()
        return redirect("lessonplan_weeks")
    timetable = Timetable(row, request.POST if request.method == "POST" else None)
    if timetable.is_valid():
        timetable.save(row)
        messages.success(request, _("The weekly sheet is saved."))
        return redirect(row)
    guide = weeks.guide(row)
    sheet = guide.sheet
    left_out: dict[int, str] = {**sheet.left_out, **dict.fromkeys(guide.unreviewed, "unreviewed")}
    context = {
        "week": row,
        "sheet": sheet,
        "timetable": timetable,
        "rows": [zip(timetable.row(n), each, strict=True) for n, each in enumerate(sheet.periods)],
        "materials": zip(timetable.row(MAX_PERIODS), sheet.materials, strict=True),
        "left_out": [(guide.documents[id], _PROBLEMS[why]) for id, why in left_out.items()],
    }
    problem = _("Nothing was saved. Correct what is marked below.") if timetable.errors else ""
    return render_page(request, "week", problem, context)


@for_teachers
@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Week, owner=signed_in(request), pk=pk)
    try:
        content, unplaced = weeks.file_of(row.owner, weeks.guide(row).sheet)
    except UnusableFile as error:
        messages.error(request, str(error))
        return redirect(row)
    if unplaced:
        problem = _(
            "No file was made, because the school's form has no room for these: %(names)s. "
            "Upload a form that has, or go back to the built-in form."
        )
        messages.error(request, problem % {"names": ", ".join(unplaced)})
        return redirect(row)
    return attachment(content, "application/hwp+zip", f"{TITLE} {row}.hwpx")
