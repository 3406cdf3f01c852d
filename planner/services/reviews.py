"""Handing a registrar's searches to a worker.

A job belongs to a call on a document, and these have neither. They keep the same promise: the row
is the truth, and a message only wakes a worker. The page that waits for one revives it.
"""

import json
import logging
import time
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from kombu.exceptions import OperationalError

from planner.models import Catalogue, Review
from planner.services import catalogues
from planner.services.health_report import Report, health_report
from planner.services.impact import Impact, impact_of

logger = logging.getLogger(__name__)

KEPT = timedelta(days=2)
HEARTBEAT_SECONDS = 2
UNFINISHED = (Review.Status.QUEUED, Review.Status.RUNNING)


def start(kind: Review.Kind, edition: Catalogue | None, **fields: Any) -> Review:
    Review.objects.filter(seen_at__lt=timezone.now() - KEPT).delete()
    fields["details"] = {**fields.get("details", {}), "language": translation.get_language()}
    if edition is None:
        result = Impact().model_dump_json()
        return Review.objects.create(kind=kind, status=Review.Status.DONE, result=result, **fields)
    review = Review.objects.create(
        kind=kind, catalogue=edition, revision=edition.revision, **fields
    )
    transaction.on_commit(lambda: _wake(review))
    return review


def revive(review: Review) -> None:
    """Queue it again if its message was lost or its worker died."""
    quiet_since = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    quiet = Review.objects.filter(pk=review.pk, status__in=UNFINISHED, seen_at__lt=quiet_since)
    quiet.filter(attempt__gte=settings.JOB_MAX_ATTEMPTS).update(status=Review.Status.FAILED)
    if quiet.update(status=Review.Status.QUEUED, seen_at=timezone.now()):
        _wake(review)


def _wake(review: Review) -> None:
    try:
        run_review.apply_async((review.pk,), queue="long", retry=False)
    except (OperationalError, OSError):
        logger.warning("The broker is away, so review %s waits", review.pk)


@shared_task(name="planner.run_review")
def run_review(review_id: int) -> None:
    queued = Review.objects.filter(pk=review_id, status=Review.Status.QUEUED)
    review = queued.defer("upload").first()
    if review is None:
        return
    attempt = review.attempt + 1
    if not queued.update(status=Review.Status.RUNNING, attempt=attempt, seen_at=timezone.now()):
        return
    mine = Review.objects.filter(pk=review_id, status=Review.Status.RUNNING, attempt=attempt)
    try:
        with translation.override(review.details.get("language", "en")):
            result = _work(review, _Lease(mine))
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Review %s failed", review_id)
        mine.update(status=Review.Status.FAILED)
    else:
        mine.update(status=Review.Status.DONE, result=result.model_dump_json())


class _Lease:
    """Searches ask often whether they are cancelled, and that renews the lease."""

    def __init__(self, row: QuerySet[Review]) -> None:
        self.row, self.renewed, self.lost = row, time.monotonic(), False

    def __call__(self) -> bool:
        if time.monotonic() - self.renewed > HEARTBEAT_SECONDS:
            self.renewed = time.monotonic()
            self.lost = not self.row.update(seen_at=timezone.now())
        return self.lost


def _work(review: Review, lost: _Lease) -> Report | Impact:
    edition = Catalogue.objects.get(reviews=review)
    if review.kind == Review.Kind.HEALTH:
        return health_report(catalogues.load(edition), quarters=edition.quarters, cancelled=lost)
    return impact_of(edition, catalogues.build(json.loads(review.proposed)), lost)
