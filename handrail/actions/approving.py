"""Settling an approval, and with it the call that waits on it."""

from django.db import transaction
from django.utils import timezone

from handrail.actions import dispatch, faults, log
from handrail.actions.reply import Reply
from handrail.actions.workbench import workbench_named
from handrail.approvals.models import Approval, Given
from handrail.history.models import CallRecord


def answer(approval: Approval, *, approve: bool, given_by: Given) -> Reply:
    """Record the person's answer and return the call's reply. Only the first answer counts.

    The caller has checked that this is the person who made the call, signed in with a session.
    """
    _settle(approval, Approval.Status.APPROVED if approve else Approval.Status.DECLINED, given_by)
    return log.reply_of(CallRecord.objects.get(pk=approval.call_id))


def expire_overdue() -> None:
    pending = Approval.objects.filter(status=Approval.Status.PENDING)
    for approval in pending.filter(expires_at__lte=timezone.now()).select_related("call"):
        _settle(approval, Approval.Status.EXPIRED, given_by="")


@transaction.atomic
def _settle(approval: Approval, status: Approval.Status, given_by: str) -> None:
    call = approval.call
    dispatch.lock_for(workbench_named(call.document.workbench), call.document_id, call)
    now = timezone.now()
    if now >= approval.expires_at:
        status, given_by = Approval.Status.EXPIRED, ""
    pending = Approval.objects.filter(pk=approval.pk, status=Approval.Status.PENDING)
    if not pending.update(status=status, given_by=given_by, answered_at=now):
        return
    record = CallRecord.objects.get(pk=approval.call_id)
    if status == Approval.Status.DECLINED:
        log.end(record, faults.declined)
    elif status == Approval.Status.EXPIRED:
        log.end(record, faults.approval_expired)
    elif record.document.version != approval.version:
        log.end(record, faults.approval_outdated)
    else:
        dispatch.resume(record)
