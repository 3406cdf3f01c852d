"""The forms of a course and its parts. A question's is in `question_form`."""

from hashlib import sha256
from typing import Any

from django import forms
from django.db.models import Model
from django.utils.text import normalize_newlines
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from mastery.engine import markup
from mastery.formats.entries import MAX_IMAGE_BYTES, digest_of, image_type
from mastery.formats.notes import MAX_LESSON_LENGTH
from mastery.models import Concept, Course, Lesson, Misconception, Module
from mastery.replies.bank import excerpt
from mastery.services import banks, editing
from mastery.services.edition import Edition, Unfit, key_of
from mastery.views.fields import html


class ModuleChoice(forms.ModelChoiceField[Module]):
    def label_from_instance(self, obj: Module) -> str:
        return obj.title


class PartForm(forms.ModelForm[Any]):
    """It refuses to save over a change that was made after it was opened."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, course: Course, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.course, self.label_suffix = course, ""
        self.initial = {**self.initial, "seen": _digest(self.instance)}
        for name, model in (("module", Module), ("concept", Concept)):
            if isinstance(field := self.fields.get(name), forms.ModelChoiceField):
                field.queryset = model.objects.filter(course=course)
                field.empty_label = None if field.required else _("None")
        if "anchor" in self.fields:
            self.fields["anchor"] = forms.ChoiceField(
                label=self.fields["anchor"].label, required=False, choices=_anchors(course)
            )

    def clean_seen(self) -> None:
        if self.cleaned_data["seen"] not in ("", self.initial["seen"]):
            self.set_data("seen", "")
            text = _("Somebody changed this after you opened it. Save again to replace their work.")
            self.add_error(None, text)

    def set_data(self, name: str, value: str) -> None:
        """For the form as it comes back."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[name] = value


def _digest(row: Model) -> str:
    values = [each.value_from_object(row) for each in row._meta.fields if each.name != "imported"]
    return sha256(repr(values).encode()).hexdigest()[:16] if row.pk else ""


def _anchors(course: Course) -> list[tuple[str, str]]:
    found = course.paragraphs().items()
    return [("", _("None")), *((a, f"{lesson}: {excerpt(e.text, 70)}") for a, (lesson, e) in found)]


class CourseForm(PartForm):
    names = forms.CharField(
        label=gettext_lazy("Teachers"),
        widget=forms.Textarea({"rows": 2}),
        help_text=gettext_lazy("Usernames, one to a line. They see the keys, and edit the course."),
    )

    class Meta:
        model = Course
        fields = ["title", "description", "notice", "exam_size", "exam_minutes"]
        widgets = {"description": forms.Textarea({"rows": 3})}

    def __init__(self, course: Course, data: Any) -> None:
        names = "\n".join(course.teachers.order_by("pk").values_list("username", flat=True))
        super().__init__(course, data, instance=course, initial={"names": names})

    def clean_names(self) -> list[User]:
        names = {line.strip() for line in self.cleaned_data["names"].splitlines()} - {""}
        found = User.objects.filter(username__in=names)
        named = set(self.course.teachers.all())
        teachers = [each for each in found if each in named or each.has_role("teacher", ADMIN)]
        if unknown := sorted(names - {each.username for each in teachers}):
            text = _("No teacher has this username: %(names)s.")
            raise forms.ValidationError(text % {"names": ", ".join(unknown)})
        return teachers


class NamedForm(PartForm):
    """A module, a concept or a misconception. Records name it by its slug, which never changes."""

    def clean(self) -> None:
        row = self.instance
        if not row.slug:
            taken = type(row).objects.filter(course=self.course).values_list("slug", flat=True)
            name = self.cleaned_data.get("title") or self.cleaned_data.get("name", "")
            row.course, row.slug = (
                self.course,
                editing.unused_slug(name, taken, row._meta.model_name),
            )


class ModuleForm(NamedForm):
    class Meta:
        model = Module
        fields = ["title", "position", "sittings", "wait_minutes"]


class ConceptForm(NamedForm):
    class Meta:
        model = Concept
        fields = ["name", "anchor"]


class MisconceptionForm(NamedForm):
    class Meta:
        model = Misconception
        fields = ["name", "contrast", "concept", "anchor"]
        widgets = {"contrast": forms.Textarea({"rows": 3})}


class IllustratedForm(PartForm):
    picture = forms.FileField(
        label=gettext_lazy("Picture"),
        required=False,
        help_text=gettext_lazy("It is added at the end of the text."),
    )
    illustrated = ""
    """The field that a picture is added to."""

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
        self.set_data(self.illustrated, text)
        self.cleaned_data[self.illustrated] = text


class LessonForm(IllustratedForm):
    illustrated = "body"
    body = forms.CharField(
        label=gettext_lazy("Text"),
        max_length=MAX_LESSON_LENGTH,
        widget=forms.Textarea({"rows": 18}),
        help_text=gettext_lazy(
            "Markdown, with maths as $x^2$. What points at a paragraph follows it when you edit."
        ),
    )

    class Meta:
        model = Lesson
        fields = ["title", "body", "picture", "module", "position"]
        field_classes = {"module": ModuleChoice}

    def clean(self) -> None:
        if self.errors:
            return
        data, edition = self.cleaned_data, Edition(self.course)
        key = key_of(self.instance)
        text = normalize_newlines(data["body"])
        values = editing.lesson_values(edition, key, data["module"], data["title"], text)
        if self.instance.slug:
            values["slug"] = self.instance.slug
        try:
            edition.change("lesson", key, values)
        except Unfit as error:
            raise forms.ValidationError(str(error)) from error
        self.instance.slug, data["body"] = values["slug"], values["body"]

    def preview(self) -> list[str]:
        return [html(each.text) for each in self.instance.paragraphs()]
