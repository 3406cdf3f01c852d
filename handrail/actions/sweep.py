"""Making sure that every call ends, whatever was killed or lost. Any number of sweeps may run."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from handrail.actions import faults, log
from handrail.actions.approving import expire_overdue
from handrail.actions.reply import Refusal
from handrail.changes import announce
from handrail.history.access import lock
from handrail.jobs.models import Job
from handrail.jobs.wake import wake


def sweep() -> None:
    """Wake a worker again for each job that has gone quiet, and expire old approvals."""
    quiet_since = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    quiet = Job.objects.filter(status__in=Job.UNFINISHED, seen_at__lt=quiet_since)
    mail = quiet.filter(queue="mail", status=Job.Status.QUEUED)
    if mail.exists() and mail.update(seen_at=timezone.now()):
        wake("mail")  # Once for all of it.
    for job in quiet.defer("question", "progress"):
        _revive(job)
    expire_overdue()
    announce.forget_old()


@transaction.atomic
def _revive(job: Job) -> None:
    if job.document_id:
        lock(job.document_id)
    now = timezone.now()
    # Matches nothing if a heartbeat, a claim or another sweep came first.
    row = Job.objects.filter(pk=job.pk, status=job.status, seen_at=job.seen_at)
    if row.filter(cancel_requested=True).update(status=Job.Status.CANCELLED, finished_at=now):
        _end_call(job, faults.cancelled)
    elif job.attempt >= settings.JOB_MAX_ATTEMPTS:
        if row.update(status=Job.Status.FAILED, finished_at=now):
            _end_call(job, partial(faults.job_kept_dying, job.attempt))
    elif row.update(status=Job.Status.QUEUED, seen_at=now):
        transaction.on_commit(lambda: wake(job.queue))


def _end_call(job: Job, refusal: Callable[[], Refusal]) -> None:
    if job.call:
        log.end(job.call, refusal)
