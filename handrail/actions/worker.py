"""Running one job: claim it, keep its lease, store its result once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import db
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation

from handrail.actions import dispatch, faults, log
from handrail.actions.workbench import workbench_named
from handrail.changes import announce
from handrail.db.outages import is_outage
from handrail.history.access import lock
from handrail.history.models import CallRecord, Document
from handrail.jobs import background, priority
from handrail.jobs.models import Job
from handrail.jobs.scheduling import has_follower, next_job
from handrail.jobs.task import Running, Task
from handrail.jobs.wake import wake

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.4


@dataclass(frozen=True)
class Outcome:
    result: str | None
    """None if the task failed."""
    reusable: bool = False
    partial: bool = False


def work(queue: str) -> bool:
    """Run the job whose turn it is. False if there is none."""
    job = _claim(queue)
    if job is None:
        return False
    _run(job)
    # Other workers may have consumed the wake-ups for this person's other jobs meanwhile.
    if queue != "mail" and has_follower(job):
        wake(queue)
    return True


def _run(job: Job) -> None:
    running = Running(job.document_id or 0)
    perform = partial(_perform, job, running)
    try:
        with _heartbeat(job, running):
            outcome = priority.run_low(perform) if _gives_way(job) else perform()
    except Exception as error:
        if is_outage(error):
            raise  # Not the task's fault. Its lease runs out, and the sweep queues it again.
        logger.exception("Job %s (%s) failed", job.pk, job.task)
        outcome = Outcome(result=None)
    _finish(job, outcome)


def _gives_way(job: Job) -> bool:
    """Only a question that someone waits for, and that must end in seconds, does not."""
    return not job.document or _task(job, job.document).queue == "long"


def _task(job: Job, document: Document) -> Task[Any, Any]:
    return workbench_named(document.workbench).tasks[job.task]


def _perform(job: Job, running: Running) -> Outcome:
    with translation.override(job.call.language if job.call else job.language):
        if job.document is None:
            background.TASKS[job.task].work(int(job.question), running.cancelled)
            return Outcome(result="")
        task = _task(job, job.document)
        result = task.work(task.question.model_validate_json(job.question), running)
    reusable = task.reuse(result) and not running.cancelled()
    return Outcome(result.model_dump_json(), reusable, task.partial)


def _claim(queue: str) -> Job | None:
    while (job_id := next_job(queue)) is not None:
        queued = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
        with transaction.atomic():
            if queued.update(
                status=Job.Status.RUNNING, attempt=F("attempt") + 1, seen_at=timezone.now()
            ):
                job = Job.objects.select_related("call", "document").get(pk=job_id)
                if job.call and queue == "long":  # Other members' pages say that it is queued.
                    announce.changed(job.call.document_id, job.call.user_id)
                return job
    return None


def _this_attempt(job: Job) -> QuerySet[Job]:
    """Empty once the sweep has given the job to another worker."""
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, attempt=job.attempt)


@contextmanager
def _heartbeat(job: Job, running: Running) -> Iterator[None]:
    """Renew the lease, save progress and see Cancel, while a solver holds the main thread."""
    done = threading.Event()

    def beat() -> None:
        row, announced = _this_attempt(job), ""
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                progress = running.progress.model_dump_json()
                row.update(seen_at=timezone.now(), progress=progress)
                if job.call and progress != announced:
                    announce.progressed(job.call.document_id, job.call.user_id)
                    announced = progress
                if not row.filter(cancel_requested=False).exists():
                    running.stop.set()
            except db.Error:
                logger.warning("Job %s missed a heartbeat", job.pk)
                connection.close()
        connection.close()

    thread = threading.Thread(target=beat, name=f"heartbeat-{job.pk}", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@transaction.atomic
def _finish(job: Job, outcome: Outcome) -> None:
    """End the job and carry on with its call in one transaction, so that a crash does neither."""
    if job.document_id:
        lock(job.document_id)
    row = _this_attempt(job)
    if not outcome.partial and row.filter(cancel_requested=True).exists():
        status = Job.Status.CANCELLED
    else:
        status = Job.Status.FAILED if outcome.result is None else Job.Status.DONE
    ended = row.update(
        status=status,
        result=outcome.result or "",
        reusable=outcome.reusable,
        finished_at=timezone.now(),
    )
    if not ended or job.call_id is None:
        return
    record = CallRecord.objects.select_related("document", "user").get(pk=job.call_id)
    if status == Job.Status.DONE:
        dispatch.resume(record)
    else:
        log.end(record, faults.cancelled if status == Job.Status.CANCELLED else faults.our_fault)
