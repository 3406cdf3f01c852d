"""Several of a person's plans, side by side."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from handrail.history.access import documents_of
from handrail.history.models import Document
from handrail.pages.viewing import private_page, signed_in, viewer_of
from planner.services.context import PlanContext
from planner.services.summary import PlanSummary
from planner.views.page import checked_summary
from planner.workbench import CASELOAD, planner

MAX_PLANS = 4


@private_page
def compare_plans(request: HttpRequest) -> HttpResponse:
    documents = documents_of(signed_in(request), planner.name).exclude(members__role=CASELOAD)
    mine = list(documents.order_by("-updated_at"))
    asked = [each for each in mine if str(each.pk) in request.GET.getlist("plan")]
    chosen = sorted(asked[:MAX_PLANS] or mine[:2], key=lambda each: each.pk)
    plans = [_summary(request, document) for document in chosen]
    tracks = list(_tracks(plans))
    values = {
        "mine": mine,
        "chosen": chosen,
        "most": MAX_PLANS,
        "plans": plans,
        "terms": _terms(plans),
        "differing": [row for row in tracks if row["differs"]],
        "alike": [row for row in tracks if not row["differs"]],
    }
    return render(request, "planner/compare.html", values)


def _summary(request: HttpRequest, document: Document) -> PlanSummary:
    viewer = viewer_of(request, planner.name, document.pk)
    context = PlanContext.find(viewer)
    return checked_summary(viewer, context) if context else PlanSummary()


def _terms(plans: list[PlanSummary]) -> Iterator[dict[str, Any]]:
    """Term 0 holds what comes from before the plan."""
    columns = [[plan.transferred, *(term.courses for term in plan.terms)] for plan in plans]
    for number, cells in enumerate(zip_longest(*columns, fillvalue=[])):
        if any(cells):
            common = set.intersection(*({course.code for course in cell} for cell in cells))
            yield {"number": number, "cells": cells, "common": common}


def _tracks(plans: list[PlanSummary]) -> Iterator[dict[str, Any]]:
    columns = [{track.code: track for track in plan.tracks} for plan in plans]
    names = {code: track.name for column in columns for code, track in column.items()}
    for code, name in names.items():
        cells = [column.get(code) for column in columns]
        states = {cell and (cell.status, bool(cell.protected_since)) for cell in cells}
        yield {"name": name, "cells": cells, "differs": len(states) > 1}
