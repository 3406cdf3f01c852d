"""Holding back a save until the registrar has seen what it does to students' plans.

The save is made inside the view's transaction. If it changed rules that a plan follows, an
exception rolls it back, and the registrar is sent to a review whose Save button posts it again.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Field, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from planner.admin.fields import text_field
from planner.models import Catalogue, Review
from planner.services import catalogues, reviews
from planner.services.catalogue_diff import Change, changes
from planner.services.impact import followers

REVIEWED_REVISION = "_reviewed_revision"


@dataclass
class NeedsReview(Exception):
    edition: Catalogue
    proposed: catalogues.Values
    changes: list[Change]
    warnings: list[str]


class ReviewedAdmin(admin.ModelAdmin[Any]):
    catalogue_field = "pk"
    """The attribute of a row that holds its catalogue's id."""

    def warnings(self, form: Any) -> Iterator[str]:
        """What the registrar should check in a row that has just been saved."""
        return iter(())

    def formfield_for_dbfield(
        self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        return text_field(db_field) or super().formfield_for_dbfield(db_field, request, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return or_review(request, partial(super().changeform_view, request, *args, **kwargs))

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return or_review(request, partial(super().delete_view, request, *args, **kwargs))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return or_review(request, partial(super().changelist_view, request, *args, **kwargs))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Left to `save_related`, so that a row and its inlines are checked as one change."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        with checked(request, [getattr(form.instance, self.catalogue_field)]) as warnings:
            form.instance.save()
            super().save_related(request, form, formsets, change)
            warnings += self.warnings(form)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        with checked(request, [getattr(obj, self.catalogue_field)]):
            super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with checked(request, list({getattr(row, self.catalogue_field) for row in queryset})):
            super().delete_queryset(request, queryset)


@contextmanager
def checked(request: HttpRequest, ids: list[int]) -> Iterator[list[str]]:
    """Raise NeedsReview if the block may break a plan. Otherwise show the warnings that it adds."""
    locked = Catalogue.objects.select_for_update().filter(pk__in=ids).order_by("pk")
    reviewed = request.POST.getlist(REVIEWED_REVISION)
    before = {
        edition: catalogues.load(edition)
        for edition in locked
        if str(edition.revision) not in reviewed and any(followers(edition))
    }
    warnings: list[str] = []
    yield warnings
    for edition, old in before.items():
        proposed = catalogues.snapshot(Catalogue.objects.get(pk=edition.pk))
        found = changes(old, catalogues.build(proposed))
        if any(change.may_break for change in found):
            raise NeedsReview(edition, proposed, found, warnings)
    for warning in warnings:
        messages.warning(request, warning)


def or_review(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    if request.method != "POST":
        return view()
    try:
        with transaction.atomic():
            return view()
    except NeedsReview as held:
        posted = [(name, value) for name, values in request.POST.lists() for value in values]
        details = {
            "changes": list(map(str, held.changes)),
            "warnings": held.warnings,
            "action": request.get_full_path(),
            "form": [
                *(pair for pair in posted if pair[0] != "csrfmiddlewaretoken"),
                (REVIEWED_REVISION, str(held.edition.revision)),
            ],
        }
        review = reviews.start(
            Review.Kind.EDIT,
            held.edition,
            user=request.user,
            proposed=json.dumps(held.proposed),
            details=details,
        )
        return redirect(review)
