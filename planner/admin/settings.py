"""The form for a catalogue's own settings."""

from typing import Any

from django import forms

from handrail.files import BadValue
from planner.formats import settings
from planner.models import Catalogue


class CatalogueForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("pass_mark", "retake_policy", "residency"):
            if data.get(name, 0) in (None, ""):
                data[name] = getattr(Catalogue(), name)
        if {"term_dates", "calendar", "summer"} <= data.keys():
            try:
                settings.check_term_dates(data["term_dates"], data["calendar"], data["summer"])
            except BadValue as error:
                self.add_error("term_dates", str(error))
        super().clean()
        return data
