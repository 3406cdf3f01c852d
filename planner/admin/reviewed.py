"""Holding back a save until the registrar has seen what it does to students' plans.

The admin's own view is run in a transaction. If it changed rules that a plan follows, that is
rolled back, a worker judges the would-be catalogue, and the form is sent again from its report.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.messages import get_messages
from django.contrib.messages.storage import default_storage
from django.db import transaction
from django.db.models import Field
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from planner.admin.fields import text_field
from planner.models import Catalogue, Review
from planner.services import catalogues, reviews
from planner.services.catalogue_diff import changes
from planner.services.impact import followers

SEEN = "_reviewed_revision"


class ReviewedAdmin(admin.ModelAdmin[Any]):
    def formfield_for_dbfield(
        self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        return text_field(db_field) or super().formfield_for_dbfield(db_field, request, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _reviewed(request, partial(super().changeform_view, request, *args, **kwargs))

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _reviewed(request, partial(super().delete_view, request, *args, **kwargs))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _reviewed(request, partial(super().changelist_view, request, *args, **kwargs))


def _reviewed(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    if request.method != "POST":
        return view()
    with transaction.atomic():
        before = {row.pk: row for row in Catalogue.objects.select_for_update().order_by("pk")}
        with transaction.atomic():
            response = view()
            touched = [
                row
                for row in Catalogue.objects.filter(pk__in=before)
                if row.revision != (was := before[row.pk].revision)
                and str(was) not in request.POST.getlist(SEEN)
                and any(followers(row))
            ]
            if not touched:
                return response
            proposals = [(before[row.pk], catalogues.snapshot(row)) for row in touched]
            transaction.set_rollback(True)
        warnings = [str(note) for note in get_messages(request) if note.level_tag == "warning"]
        _forget_messages(request)
        for edition, proposed in proposals:
            found = changes(catalogues.load(edition), catalogues.build(proposed))
            if any(change.may_break for change in found):
                form = [(name, v) for name, values in request.POST.lists() for v in values]
                details = {
                    "changes": list(map(str, found)),
                    "warnings": warnings,
                    "action": request.get_full_path(),
                    "form": [
                        *(pair for pair in form if pair[0] != "csrfmiddlewaretoken"),
                        (SEEN, str(edition.revision)),
                    ],
                }
                review = reviews.start(
                    Review.Kind.EDIT,
                    edition,
                    user=request.user,
                    proposed=json.dumps(proposed),
                    details=details,
                )
                return redirect(review)
        return view()


def _forget_messages(request: HttpRequest) -> None:
    """Those of the trial would say that it was saved."""
    request._messages = default_storage(request)  # type: ignore[attr-defined]
