"""What the admin's pages share: a teacher reaches only their own courses, and can preview."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import ForeignKey, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.viewing import signed_in
from mastery.engine import markup
from mastery.formats.entries import MAX_IMAGE_BYTES, digest_of, image_type
from mastery.models import Concept, Course, Lesson, Misconception, Module, Question
from mastery.services import banks

_TO_COURSE = {
    Course: "pk",
    Module: "course",
    Concept: "course",
    Misconception: "course",
    Lesson: "module__course",
    Question: "module__course",
}


def taught(request: HttpRequest, model: Any) -> QuerySet[Any]:
    """The rows of this model that belong to the courses of whoever is asking."""
    courses = banks.courses_of(signed_in(request))
    rows: QuerySet[Any] = model.objects.filter(**{f"{_TO_COURSE[model]}__in": courses})
    return rows


class TaughtAdmin(admin.ModelAdmin[Any]):
    fixed: list[str] = []
    """Fields that learners' records depend on, so they are set only once."""

    class Media:
        css = {"all": ["mastery/admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return taught(request, self.model)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return self.fixed if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def formfield_for_foreignkey(
        self, db_field: "ForeignKey[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> Any:
        rows = taught(request, db_field.related_model).select_related()
        return super().formfield_for_foreignkey(db_field, request, queryset=rows, **kwargs)


class PreviewedForm(forms.ModelForm[Any]):
    """Its Preview button checks the form and shows it again, and saves nothing."""

    picture = forms.FileField(
        label=gettext_lazy("Picture"),
        required=False,
        help_text=gettext_lazy("It is added at the end of the text."),
    )
    illustrated = ""
    """The field that a picture is added to."""

    def is_valid(self) -> bool:
        return super().is_valid() and "_preview" not in self.data

    def clean_picture(self) -> None:
        if not (upload := self.cleaned_data["picture"]):
            return
        data = upload.read(MAX_IMAGE_BYTES + 1)
        if not image_type(data) or len(data) > MAX_IMAGE_BYTES:
            raise forms.ValidationError(_("Choose a PNG, JPEG, GIF, WebP or SVG of up to 5 MB."))
        banks.store_images({digest_of(data): data})
        written = self.cleaned_data.get(self.illustrated, "")
        description = _("Describe the picture")
        text = f"{written}\n\n![{description}]({markup.IMAGES}{digest_of(data)})"
        # A browser does not send the file again, so the form that comes back must hold its address.
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[self.illustrated] = self.cleaned_data[self.illustrated] = text


def check_concept(form: forms.ModelForm[Any], course: Course) -> None:
    concept = form.cleaned_data.get("concept")
    if concept and concept.course_id != course.pk:
        text = _("“%(concept)s” belongs to %(other)s, not to %(course)s.")
        names = {"concept": concept, "other": concept.course, "course": course}
        form.add_error("concept", text % names)
