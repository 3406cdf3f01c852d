"""Whether the site can do its work: the database answers, and a worker is taking jobs."""

import logging
import socket
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import NoReturn

from celery import current_app
from django import db
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from kombu.exceptions import OperationalError

from handrail.jobs.models import Job
from handrail.jobs.queues import SERVED_BY
from handrail.server.models import Worker

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
SILENCE = timedelta(seconds=5 * BEAT_SECONDS)
NO_QUEUE = ""
"""Marks the heartbeats of `serve` itself, which takes no job."""


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        database, queues = True, served_queues()
    except db.Error:
        database, queues = False, set()
    broker = _broker_answers()
    return JsonResponse(
        {"database": database, "broker": broker, "queues": sorted(queues)},
        status=HTTPStatus.OK if queues and broker else HTTPStatus.SERVICE_UNAVAILABLE,
    )


def living_workers() -> QuerySet[Worker]:
    return _living().exclude(queue=NO_QUEUE)


def anything_runs() -> bool:
    return _living().exists()


def _living() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def served_queues() -> set[str]:
    return set(living_workers().values_list("queue", flat=True))


def workers_by_queue() -> Counter[str]:
    kinds = living_workers().values_list("queue", flat=True)
    return Counter(queue for kind in kinds for queue in SERVED_BY.get(kind, ()))


def flag_unserved_jobs() -> None:
    """So that a job with no worker says so, to whoever waits for it and in the log."""
    queued = Job.objects.filter(status=Job.Status.QUEUED)
    found = set(queued.values_list("queue", "unserved").distinct())
    workers = workers_by_queue() if found else Counter[str]()
    for queue, flagged in found:
        if flagged != (unserved := not workers[queue]):
            queued.filter(queue=queue).update(unserved=unserved)
            if unserved:
                option = "--quick" if queue in SERVED_BY["quick"] else "--long"
                logger.warning("No worker takes %s jobs: run `serve` with %s 1", queue, option)


def is_working(pid: int) -> bool:
    """Whether this machine's process has begun to take jobs."""
    return living_workers().filter(name=_name(pid)).exists()


def beat(pid: int, queue: str) -> NoReturn:
    """Record a worker's heartbeat for ever. It runs in a thread, so a solve does not stop it."""
    while True:
        try:
            note_alive(pid, queue)
        except db.Error:
            db.connection.close()
        time.sleep(BEAT_SECONDS)


def note_alive(pid: int, queue: str) -> None:
    Worker(name=_name(pid), queue=queue, seen_at=timezone.now()).save()


def forget(pid: int) -> None:
    """Stop counting a process that has ended, and any that fell silent."""
    with suppress(db.Error):
        Worker.objects.filter(name=_name(pid)).delete()
        Worker.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()


def _name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def _broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
