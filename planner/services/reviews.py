"""A registrar's searches, which run as jobs: a health report, or what a change would break."""

import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from handrail.jobs.background import background_task
from planner.models import Catalogue, Review
from planner.services import catalogues
from planner.services.health_report import Report, health_report
from planner.services.impact import Impact, impact_of

KEPT = timedelta(days=2)


@transaction.atomic
def start(kind: Review.Kind, edition: Catalogue | None, **fields: Any) -> Review:
    Review.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    if edition is None:
        return Review.objects.create(kind=kind, result=Impact().model_dump_json(), **fields)
    review = Review.objects.create(
        kind=kind, catalogue=edition, revision=edition.revision, **fields
    )
    review.job = run_review.enqueue(review.pk)
    review.save(update_fields=["job"])
    return review


@background_task("planner.review", "long")
def run_review(review_id: int, cancelled: Callable[[], bool]) -> None:
    row = Review.objects.filter(pk=review_id)
    if review := row.defer("upload").first():
        result = _search(review, cancelled)
        if not cancelled():
            row.update(result=result.model_dump_json())


def _search(review: Review, cancelled: Callable[[], bool]) -> Report | Impact:
    edition = Catalogue.objects.get(reviews=review)
    if review.kind == Review.Kind.HEALTH:
        catalogue = catalogues.load(edition)
        return health_report(catalogue, quarters=edition.quarters, cancelled=cancelled)
    return impact_of(edition, catalogues.build(json.loads(review.proposed)), cancelled)
