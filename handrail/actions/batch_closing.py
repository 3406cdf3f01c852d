"""Ending a batch with nothing done."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from handrail.actions import log
from handrail.actions.reply import Refusal
from handrail.approvals.models import Batch
from handrail.history.access import lock


@transaction.atomic
def close(batch: Batch, why: Callable[[], Refusal]) -> bool:
    """End each of its calls with that refusal. False if the batch had already been answered."""
    lock(batch.document_id)
    pending = Batch.objects.filter(pk=batch.pk, status=Batch.Status.PENDING)
    if not pending.update(status=Batch.Status.DECLINED, answered_at=timezone.now()):
        return False
    for proposal in batch.proposals.select_related("call__document"):
        log.end(proposal.call, why)
    return True
