"""The forms that import a catalogue and copy one."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from handrail.files import MAX_BYTES
from handrail.pages.admin_parts import EncodingForm
from planner.admin.fields import CommaList
from planner.engine.plan import MAX_TERMS
from planner.formats.parsed import Files
from planner.models import Catalogue
from planner.services.imports import Target


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> Files:
        one = super().clean
        uploads = [one(each, initial) for each in data or [None]]
        if sum(upload.size for upload in uploads) > MAX_BYTES:
            raise forms.ValidationError(_("Upload at most %d MB.") % (MAX_BYTES // 2**20))
        if len({upload.name for upload in uploads}) < len(uploads):
            raise forms.ValidationError(_("Two files have the same name. Rename one."))
        return {upload.name: upload.read() for upload in uploads}


class ImportForm(EncodingForm):
    field_order = ["upload", "name", "edition", "calendar", "term_count", "credit_cap"]

    upload = SeveralFiles(
        label=_("Files"),
        help_text=_(
            "A course table (CSV or XLSX with the columns code, title, credits, terms, requires), "
            "a table of tracks (track, name, group, credits, courses), a Curricular Analytics CSV, "
            "or the UNSW JSON files. Nothing is saved until you have seen the preview."
        ),
    )
    name = forms.CharField(
        label=_("Name"),
        max_length=200,
        required=False,
        help_text=_("The catalogue with this name and edition is updated, or else made."),
    )
    edition = forms.CharField(
        label=_("Edition"), max_length=40, required=False, help_text=_("A year, say.")
    )
    calendar = CommaList(
        label=_("Calendar"),
        required=False,
        help_text=_(
            "A year's terms in order. Leave it empty to detect them, or to keep the stored ones."
        ),
    )
    term_count = forms.IntegerField(
        label=_("Terms in a plan"), min_value=1, max_value=MAX_TERMS, required=False
    )
    credit_cap = forms.IntegerField(
        label=_("Credit cap"), min_value=1, max_value=9_999, required=False
    )

    @property
    def target(self) -> Target:
        return Target(**{name: self.cleaned_data[name] for name in Target.model_fields})


class EditionForm(forms.Form):
    edition = forms.CharField(label=_("Edition"), max_length=40, help_text=_("A year, say."))

    def __init__(self, name: str, *args: Any) -> None:
        super().__init__(*args)
        self.name = name

    def clean_edition(self) -> str:
        edition: str = self.cleaned_data["edition"]
        if Catalogue.objects.filter(name=self.name, edition=edition).exists():
            raise forms.ValidationError(_("That edition exists."))
        return edition
