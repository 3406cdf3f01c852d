"""Choosing many questions, and tagging or exporting them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.viewing import attachment, private_page, signed_in
from mastery.models import Course, Question
from mastery.models.bank import DIMENSIONS, POOLS
from mastery.services import editing, exports
from mastery.services.edition import Edition, key_of
from mastery.services.searching import matching
from mastery.views.authoring.access import course_form, own_course

ALL = gettext_lazy("All")
KEEP = gettext_lazy("Leave as it is")
MEDIA_TYPES = {"gift": "text/plain", "xml": "application/xml"}


def _menu(label: Any, blank: Any, choices: dict[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices={"": blank, **choices}, required=False)


class Filters(forms.Form):
    search = forms.CharField(label=gettext_lazy("Search"), required=False, max_length=200)

    def __init__(self, edition: Edition, data: QueryDict) -> None:
        super().__init__(data, label_suffix="")
        self.edition, self.ticked = edition, set(data.getlist("question"))
        lacks = {
            "dimension": _("Dimension"),
            "hints": _("Hints"),
            "misconception": _("Misconception"),
        }
        self.fields |= {
            "module": _menu(_("Module"), ALL, {each.slug: each.title for each in edition.modules}),
            "pool": _menu(_("Used in"), ALL, POOLS),
            "dimension": _menu(_("Dimension"), ALL, DIMENSIONS),
            "lacks": _menu(_("Still lacks"), "—", lacks),
        }

    def keys(self) -> list[str]:
        return matching(self.edition, **self.cleaned_data) if self.is_valid() else []

    def chosen(self) -> list[Question]:
        """Those that are ticked, or with none ticked, all that are listed."""
        rows = (self.edition.parts["question"][key] for key in self.keys())
        return [row for row in rows if not self.ticked or str(row.pk) in self.ticked]


class TagForm(forms.Form):
    def __init__(self, edition: Edition, data: QueryDict | None) -> None:
        super().__init__(data, label_suffix="")
        self.edition = edition
        names = {
            kind: {slug: each.name for slug, each in edition.parts[kind].items()}
            for kind in ("concept", "misconception")
        }
        self.fields |= {
            "dimension": _menu(_("Dimension"), KEEP, DIMENSIONS),
            "pool": _menu(_("Used in"), KEEP, POOLS),
            "module": _menu(_("Module"), KEEP, {each.slug: each.title for each in edition.modules}),
            "concept": _menu(_("Concept"), KEEP, names["concept"]),
            "misconception": _menu(_("Misconception"), KEEP, names["misconception"]),
        }

    def apply(self, rows: list[Question]) -> None:
        values = {name: value for name, value in self.cleaned_data.items() if value}
        belief = values.pop("misconception", None)
        values |= {"tagged": True} if "dimension" in values else {}
        changed: list[Any] = [self.edition.change("question", key_of(e), values) for e in rows]
        for row in changed if belief else ():
            row.item = row.item.model_copy(update={"misconception": belief})
        Question.objects.bulk_update(changed, [*values, "content"], batch_size=200)


@course_form
def tag(request: HttpRequest, course: Course) -> HttpResponse:
    edition = Edition(course)
    rows = Filters(edition, request.GET).chosen()
    form = TagForm(edition, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        context = {"course": course, "form": form, "rows": rows}
        return render(request, "mastery/course/tag.html", context)
    form.apply(rows)
    for row in Question.objects.filter(pk__in=[each.pk for each in rows], imported__isnull=True):
        editing.note_edit(row, signed_in(request))
    messages.success(request, _("Questions tagged: %(count)d.") % {"count": len(rows)})
    return redirect("mastery:bank", course.pk)


@private_page
def export(request: HttpRequest, pk: int) -> HttpResponse:
    """It first names the questions that the format cannot hold."""
    course = own_course(request, pk)
    kind = "gift" if request.GET.get("as") == "gift" else "xml"
    chosen = [each.pk for each in Filters(Edition(course), request.GET).chosen()]
    made = exports.export(Question.objects.filter(pk__in=chosen), kind)
    if made.left_out and "confirmed" not in request.GET:
        return render(request, "mastery/course/export.html", {"course": course, "made": made})
    return attachment(made.text, f"{MEDIA_TYPES[kind]}; charset=utf-8", f"questions.{kind}")
