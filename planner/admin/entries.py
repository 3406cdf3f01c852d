"""Courses, tracks and degrees."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Field
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.files import BadValue
from planner.admin.fields import text_field
from planner.admin.impact_preview import ReviewedAdmin
from planner.engine import rules
from planner.engine.catalogue import first_take, is_pattern
from planner.engine.credits import exact
from planner.formats.cells import slot_list
from planner.formats.codes import Codes, squash
from planner.formats.offerings import parse_years
from planner.formats.requisites import parse_requisites
from planner.formats.track_table import group_of
from planner.models import Catalogue, Course, Degree, Group, Maximum, Track


def _codes_of(catalogue: object) -> Codes:
    return Codes(dict(Course.objects.filter(catalogue=catalogue).values_list("code", "title")))  # type: ignore[misc]


class EntryForm(forms.ModelForm[Any]):
    doubts: tuple[str, ...] = ()

    @property
    def edition(self) -> Catalogue | None:
        found: Catalogue | None = self.cleaned_data.get("catalogue")
        return found or (self.instance.catalogue if self.instance.pk else None)

    @cached_property
    def codes(self) -> Codes:
        return _codes_of(self.edition)

    def clean_code(self) -> str:
        # Django skips the unique constraint while `catalogue` is read-only.
        code: str = self.cleaned_data["code"]
        others = type(self.instance).objects.exclude(pk=self.instance.pk)
        taken = others.filter(catalogue=self.edition).values_list("code", flat=True)
        if squash(code) in map(squash, taken):
            raise forms.ValidationError(_("This catalogue already has that code."))
        if first_take(code) != code:
            raise forms.ValidationError(_("Leave out the #: it marks the repeat of a course."))
        return code

    def clean_requires(self) -> Any:
        if "requires" not in self.changed_data:
            return self.instance.requires
        parsed = parse_requisites(self.cleaned_data["requires"], self.codes)
        if parsed.faulty:
            raise forms.ValidationError(list(parsed.faults))
        if parsed.excludes:
            raise forms.ValidationError(_("List an exclusion in the field “Excludes”."))
        self.doubts = parsed.doubts
        return rules.to_json(parsed.rule)

    def clean_terms(self) -> list[str]:
        names = [*self.edition.calendar, self.edition.summer] if self.edition else []
        spelling = {squash(name): name for name in names}
        return [spelling.get(squash(term), term) for term in self.cleaned_data["terms"]]

    def clean_excludes(self) -> list[str]:
        return list(map(self.codes.entry, self.cleaned_data["excludes"]))

    def clean_equivalents(self) -> list[str]:
        return list(map(self.codes.entry, self.cleaned_data["equivalents"]))

    def clean_cross_listed(self) -> list[str]:
        return list(map(self.codes.entry, self.cleaned_data["cross_listed"]))

    def clean_years(self) -> list[dict[str, Any]]:
        names = [*self.edition.calendar, self.edition.summer] if self.edition else []
        if (years := parse_years(self.cleaned_data["years"], names)) is None:
            raise forms.ValidationError(self.fields["years"].help_text)
        return list(map(asdict, years))

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not isinstance(self.instance, Course) or self.errors:
            return
        if options := data["credit_options"]:
            data["credits"], data["max_credits"] = options[0], options[-1]
        if data["max_credits"] is not None and data["max_credits"] <= data["credits"]:
            self.add_error("max_credits", _("The most credits must be above the least."))
        if "requires" in self.changed_data and self.instance.pk:
            self.instance.mended_text = self.instance.requires_text

    def clean_tracks(self) -> list[str]:
        tracks = Codes(
            dict(self.edition.tracks.values_list("code", "name")) if self.edition else {}
        )
        if unknown := [name for name in self.cleaned_data["tracks"] if not tracks.known(name)]:
            raise forms.ValidationError(_("There is no track %s.") % ", ".join(unknown))
        return list(map(tracks.entry, self.cleaned_data["tracks"]))


class PartForm(forms.ModelForm[Any]):
    codes = Codes({})

    def clean_slots(self) -> Any:
        if "slots" not in self.changed_data:
            return self.instance.slots
        return list(map(list, slot_list(self.cleaned_data["slots"], self.codes)))

    def clean_among(self) -> list[str]:
        return list(map(self.codes.entry, self.cleaned_data["among"]))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("slots") and not self.errors:
            try:
                data["count"] = group_of("", data["slots"], data["credits"], data["count"]).count
            except BadValue as error:
                raise forms.ValidationError(str(error)) from None
        return data


class PartInline(admin.TabularInline[Any, Any]):
    extra = 0

    def formfield_for_dbfield(
        self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        return text_field(db_field) or super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        chosen = request.POST.get("catalogue", "")[:18]
        edition = obj.catalogue_id if obj else int(chosen) if chosen.isdecimal() else None

        class Form(PartForm):
            codes = _codes_of(edition)

        return super().get_formset(request, obj, form=Form, **kwargs)


class GroupInline(PartInline):
    model = Group
    fields = ["title", "slots", "credits", "count", "shared"]


class MaximumInline(PartInline):
    model = Maximum
    fields = ["title", "credits", "among"]


class EntryAdmin(ReviewedAdmin):
    """An entry stays in the catalogue in which it was made."""

    catalogue_field = "catalogue_id"
    form = EntryForm
    ordering = ["code"]
    list_filter = ["catalogue"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["catalogue"] if obj else []

    def warnings(self, form: Any) -> Iterator[str]:
        """These are not errors, since real catalogues name courses that no longer run."""
        row = form.instance
        named = {code for code in self.named_by(row) if not is_pattern(code)}
        if absent := named - set(row.catalogue.courses.values_list("code", flat=True)):
            text = _("The catalogue has no %s, so no student can take that. Check the spelling.")
            yield text % ", ".join(sorted(absent))
        yield from form.doubts

    def named_by(self, row: Any) -> list[str]:
        return [code for group in row.groups.all() for slot in group.slots for code in slot]


@admin.register(Course)
class CourseAdmin(EntryAdmin):
    list_display = ["code", "title", "worth", "offered", "needs", "catalogue"]
    search_fields = ["code", "title"]

    @admin.display(description=gettext_lazy("credits"), ordering="credits")
    def worth(self, row: Course) -> float:
        return exact(row.credits)

    @admin.display(description=gettext_lazy("terms offered"))
    def offered(self, row: Course) -> str:
        return ", ".join(row.terms)

    @admin.display(description=gettext_lazy("requires"))
    def needs(self, row: Course) -> str:
        rule = rules.from_json(row.requires)
        return rules.describe(rule) if rule else ""

    def named_by(self, row: Course) -> list[str]:
        return [*rules.named_codes(rules.from_json(row.requires)), *row.excludes]

    def warnings(self, form: Any) -> Iterator[str]:
        yield from super().warnings(form)
        obj = form.instance
        calendar = [*obj.catalogue.calendar, *filter(None, [obj.catalogue.summer])]
        if strange := {*obj.terms, *(m["term"] for m in obj.meetings)} - {"", *calendar}:
            text = _("No plan has a term called %(terms)s. The calendar has %(calendar)s.")
            words = {"terms": ", ".join(sorted(strange)), "calendar": ", ".join(calendar)}
            yield text % words


@admin.register(Track)
class TrackAdmin(EntryAdmin):
    fields = ["catalogue", "code", "name", "kind", "requires", "assumed"]
    list_display = ["code", "name", "kind", "catalogue"]
    list_filter = ["catalogue", "kind"]
    search_fields = ["code", "name"]
    inlines = [GroupInline, MaximumInline]


@admin.register(Degree)
class DegreeAdmin(EntryAdmin):
    fields = [
        "catalogue",
        "code",
        "name",
        "credits",
        "term_count",
        "tracks",
        "max_shared_credits",
        "assumed",
    ]
    list_display = ["code", "name", "catalogue"]
    search_fields = ["code", "name"]
    inlines = [GroupInline, MaximumInline]
