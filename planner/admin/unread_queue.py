"""The page on which a registrar mends what an import could not read."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from handrail.pages.admin_parts import admin_page
from planner.admin.fields import HOW_TO_WRITE
from planner.admin.impact_preview import checked, or_review
from planner.engine.rules import Permission, Rule, named_codes
from planner.formats.codes import Codes
from planner.formats.requisites import parse_requisites
from planner.models import Catalogue
from planner.services import catalogues, unread

WORDINGS_PER_PAGE = 25


class MendForm(forms.Form):
    wording = forms.CharField()
    means = forms.CharField(required=False)
    choice = forms.ChoiceField(choices=[(name, name) for name in ("rule", "by_hand", "strike")])
    rule: Rule | None = None

    def __init__(self, codes: Codes, *args: Any) -> None:
        super().__init__(*args)
        self.codes = codes

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors or data["choice"] == "strike":
            return
        if data["choice"] == "by_hand":
            self.rule = Permission(data["wording"])
            return
        parsed = parse_requisites(data["means"], self.codes)
        if parsed.faults or parsed.doubts:
            raise forms.ValidationError(list(parsed.faults or parsed.doubts))
        if parsed.rule is None:
            raise forms.ValidationError(_("Write the rule that these words mean."))
        if absent := [code for code in named_codes(parsed.rule) if code not in self.codes.titles]:
            text = _("The catalogue has no %s, so no student can take that. Check the spelling.")
            raise forms.ValidationError(text % ", ".join(absent))
        self.rule = parsed.rule


def queue_view(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.has_perm("planner.change_course"):
        raise PermissionDenied
    return or_review(request, partial(_page, request, get_object_or_404(Catalogue, pk=pk)))


def _page(request: HttpRequest, edition: Catalogue) -> HttpResponse:
    form = None
    if request.method == "POST":
        form = MendForm(unread.codes_of(catalogues.load(edition)), request.POST)
        if form.is_valid():
            with checked(request, [edition.pk]):
                count = unread.mend(edition, form.cleaned_data["wording"], form.rule)
            messages.success(request, _("Courses mended: %(count)d.") % {"count": count})
            return redirect(request.get_full_path())
    page = Paginator(unread.queue(edition), WORDINGS_PER_PAGE).get_page(request.GET.get("page"))
    title = _("Unread rules of %s") % edition
    return admin_page(request, Catalogue, "unread", title, page=page, form=form, help=HOW_TO_WRITE)
