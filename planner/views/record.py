"""The record view: grades term by term, and the forms that add to them."""

from typing import Any

from handrail.files import ENCODINGS
from planner.services.record import record_of
from planner.views.page import PlanPage


def record_view(page: PlanPage) -> dict[str, Any]:
    return {
        "record": record_of(page.context),
        "scale": page.context.catalogue.scale,
        "encodings": ENCODINGS.items(),
        "print_grades": page.query.get("print") == "grades",
    }
