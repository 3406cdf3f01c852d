"""Cancelling a call that has not ended, or a whole batch."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from handrail.actions import faults, log
from handrail.actions.reply import UNFINISHED, Refusal
from handrail.approvals.models import Approval, Batch
from handrail.changes import announce
from handrail.history.access import lock
from handrail.history.models import CallRecord
from handrail.jobs.models import Job


@transaction.atomic
def cancel(record: CallRecord) -> None:
    """End the call now; or, where a worker has its job, ask that worker to stop and end it."""
    lock(record.document_id)
    record.refresh_from_db()
    if record.status not in UNFINISHED:
        return
    if batch := Batch.objects.filter(proposals__call=record).first():
        # Later proposals may build on this one, so the batch is withdrawn whole.
        close_batch(batch, faults.cancelled)
        record.refresh_from_db()
        return
    if stop_jobs(record.jobs.all()):
        announce.called(record.document_id, record.user_id)
        return
    pending = Approval.objects.filter(call=record, status=Approval.Status.PENDING)
    pending.update(status=Approval.Status.EXPIRED, answered_at=timezone.now())
    log.end(record, faults.cancelled)


def stop_jobs(jobs: QuerySet[Job]) -> bool:
    """Cancel the queued ones, and ask the running ones to stop. True if any is still running."""
    queued = jobs.filter(status=Job.Status.QUEUED)
    queued.update(status=Job.Status.CANCELLED, finished_at=timezone.now())
    return bool(jobs.filter(status=Job.Status.RUNNING).update(cancel_requested=True))


@transaction.atomic
def close_batch(batch: Batch, why: Callable[[], Refusal]) -> bool:
    """End each of its calls with that refusal. False if the batch had already been answered."""
    lock(batch.document_id)
    pending = Batch.objects.filter(pk=batch.pk, status=Batch.Status.PENDING)
    if not pending.update(status=Batch.Status.DECLINED, answered_at=timezone.now()):
        return False
    for proposal in batch.proposals.select_related("call__document"):
        log.end(proposal.call, why)
    return True
