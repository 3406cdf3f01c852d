"""The page's form on which a teacher confirms or corrects a proposed mapping."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from lessonplan.engine.text import clean, fold
from lessonplan.formats import errors
from lessonplan.formats.forms.labels import FIELDS
from lessonplan.formats.forms.mapping import (
    EMPTIED,
    MAX_NAME_LENGTH,
    OWN,
    PARTS,
    Box,
    Mapping,
    Table,
)
from lessonplan.models import SchoolForm, labels
from lessonplan.replies import form_labels

_ALL, _NONE = "all", "none"


@dataclass(frozen=True)
class Row:
    number: int
    place: Box | Table
    field: forms.BoundField | None
    """None if several places ask for its field, which a separate question then settles."""
    name: forms.BoundField | None
    """What the plan calls it, if it is chosen as a box of the form's own."""
    columns: list[forms.BoundField]


class MappingForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the form"), max_length=120)
    kinds = forms.MultipleChoiceField(
        label=gettext_lazy("Export my plans into this form"),
        choices=list(labels.KINDS.items()),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    shared = forms.BooleanField(label=gettext_lazy("Offer it to every teacher"), required=False)

    def __init__(self, school_form: SchoolForm, data: Any = None) -> None:
        mine = school_form.choices.filter(user=school_form.owner).values_list("kind", flat=True)
        kinds = list(mine if school_form.confirmed else labels.KINDS)
        initial = {"name": school_form.name, "kinds": kinds, "shared": school_form.shared}
        super().__init__(data, initial=initial, label_suffix="")
        self.proposed = school_form.mapping
        self.proposed.name_boxes()  # A mapping from release 0.1.0 has no names.
        self.repeated = self.proposed.repeated()
        for field, indexes in self.repeated.items():
            self._ask_which(field, indexes, answered=school_form.confirmed)
        for index, place in enumerate(self.proposed.places):
            if index not in self.repeated.get(place.guess, ()):
                choices = _choices(_fields_for(place), form_labels.FIELDS)
                if place.kind == "ticks":
                    choices[0] = ("", _("Leave unticked"))
                elif place.kind not in ("title", "table", "rows"):
                    choices.insert(1, (EMPTIED, _("Leave blank")))
                self._select(f"place-{index}", place.label, choices, place.field)
                if isinstance(place, Box) and place.kind != "title":
                    self.fields[f"name-{index}"] = forms.CharField(
                        initial=place.name, max_length=MAX_NAME_LENGTH, required=False
                    )
            for position, column in enumerate(place.columns if isinstance(place, Table) else ()):
                choices = _choices(PARTS[place.guess], form_labels.PARTS)
                self._select(f"column-{index}-{position}", column.label, choices, column.part)

    def _select(self, name: str, label: str, choices: list[tuple[str, str]], initial: str) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, initial=initial, required=False
        )

    def _ask_which(self, field: str, indexes: list[int], *, answered: bool) -> None:
        places = self.proposed.places
        taken = [str(index) for index in indexes if places[index].field]
        answer = _ALL if len(taken) > 1 else next(iter(taken), _NONE)
        question = _("%(field)s: %(count)d places ask for it. Which one takes it?")
        self.fields[f"which-{field}"] = forms.ChoiceField(
            label=question % {"field": form_labels.FIELDS[field], "count": len(indexes)},
            choices=[
                ("", _("Choose a place")),
                *((str(index), f"{index + 1}. {places[index].label[:40]}") for index in indexes),
                (_ALL, _("Every one of them")),
                (_NONE, _("None of them")),
            ],
            initial=answer if answered else "",
            error_messages={"required": _("Choose a place")},
        )

    def clean_name(self) -> str:
        return clean(self.cleaned_data["name"])

    def clean(self) -> None:
        if self.proposed.has_several_lessons:
            self.add_error(None, _(errors.SEVERAL_LESSONS))
        if self.errors:
            return
        for number, place in enumerate(self.mapping().places, 1):
            parts = [c.part for c in place.columns if c.part] if isinstance(place, Table) else []
            if len(parts) > len(set(parts)):
                error = _("In table %(number)d, two columns take the same thing. Change one.")
                self.add_error(None, error % {"number": number})

    def mapping(self) -> Mapping:
        """The mapping with the teacher's corrections. Fields not sent stay as proposed."""
        mapping = self.proposed.model_copy(deep=True)
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        for index, place in enumerate(mapping.places):
            if index in self.repeated.get(place.guess, ()):
                takes = sent[f"which-{place.guess}"] in (str(index), _ALL)
                place.field = place.guess if takes else ""
            place.field = sent.get(f"place-{index}", place.field)
            if isinstance(place, Box) and fold(name := sent.get(f"name-{index}", "")):
                place.name = " ".join(clean(name).split())
            for position, column in enumerate(place.columns if isinstance(place, Table) else ()):
                column.part = sent.get(f"column-{index}-{position}", column.part)
        return mapping

    def questions(self) -> list[forms.BoundField]:
        return [self[f"which-{field}"] for field in self.repeated]

    def rows(self) -> list[Row]:
        return [
            Row(
                index + 1,
                place,
                self[f"place-{index}"] if f"place-{index}" in self.fields else None,
                self[f"name-{index}"] if f"name-{index}" in self.fields else None,
                [self[name] for name in self.fields if name.startswith(f"column-{index}-")],
            )
            for index, place in enumerate(self.proposed.places)
        ]


def _fields_for(place: Box | Table) -> Iterable[str]:
    if isinstance(place, Table):
        return [field for field in PARTS if PARTS[field] == PARTS[place.guess]]
    return {"title": ["subject"], "rows": [OWN]}.get(place.kind, [OWN, *FIELDS])


def _choices(names: Iterable[str], words: dict[str, StrOrPromise]) -> list[tuple[str, str]]:
    return [("", _("Leave as it is")), *((name, str(words[name])) for name in names)]
