"""Accepting or declining a batch of proposals."""

import json
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone

from handrail.actions import Reply, Status, Viewer, dispatch, faults, log, workbench_named
from handrail.actions.cancel import close_batch
from handrail.approvals.models import Batch, Given
from handrail.history.access import lock


def batches_of(viewer: Viewer[Any]) -> QuerySet[Batch]:
    """The batches that a person proposed or is to review."""
    mine = Q(user=viewer.user)
    if viewer.member.role == viewer.workbench.owner_role:
        proposers = viewer.document.members.filter(role__in=viewer.workbench.proposers)
        mine |= Q(user__in=proposers.values("user"))
    return viewer.document.batches.filter(mine).select_related("user", "agent").order_by("pk")


def waiting_for(viewer: Viewer[Any]) -> list[Batch]:
    pending = batches_of(viewer).filter(status=Batch.Status.PENDING)
    return [batch for batch in pending if not batch.has_lost_access]


def may_accept(viewer: Viewer[Any]) -> bool:
    """People review their own agents' batches, and an owner those of members who only propose."""
    return viewer.member.role not in viewer.workbench.proposers


@transaction.atomic
def accept(batch: Batch, *, steps_shown: int, given_by: Given) -> bool:
    """Store the batch as one version. False if it is no longer exactly what was shown."""
    lock(batch.document_id)
    batch = Batch.objects.select_related("document", "user", "agent").get(pk=batch.pk)
    proposals = list(batch.proposals.select_related("call__document"))
    unchanged = batch.version == batch.document.version and len(proposals) == steps_shown
    if batch.status != Batch.Status.PENDING or not (unchanged and proposals):
        return False
    workbench = workbench_named(batch.document.workbench)
    try:
        proposer = workbench.open(batch.user, batch.document_id, agent=batch.agent, draft=False)
    except Http404:
        close_batch(batch, faults.no_access)
        return False
    events = batch.events()
    proposer.apply(events)
    workbench.stream.append(proposer.document, events, proposer.state)
    batch.status, batch.given_by, batch.answered_at = (
        Batch.Status.ACCEPTED,
        given_by,
        timezone.now(),
    )
    batch.save()
    for proposal in proposals:
        reply = {**json.loads(proposal.reply), "version": proposer.document.version}
        log.save(proposal.call, Reply(**reply))
    return True


def close_if_void(batch: Batch) -> None:
    """What an agent or a person proposed goes with their access."""
    if batch.status == Batch.Status.PENDING and batch.has_lost_access:
        close_batch(batch, faults.no_access)
        batch.refresh_from_db()


@transaction.atomic
def check_again(batch: Batch) -> list[Reply]:
    """Decide an outdated batch's calls anew, on the document as it is. Returns those that fail.

    They stay the same calls, so the agent that follows one learns what finally came of it.
    """
    lock(batch.document_id)
    batch = Batch.objects.select_related("document").get(pk=batch.pk)
    if batch.status != Batch.Status.PENDING or batch.version == batch.document.version:
        return []
    calls = [proposal.call for proposal in batch.proposals.select_related("call__document")]
    batch.proposals.all().delete()
    batch.version = batch.document.version
    batch.merged_into = batch.document.batches.filter(
        user=batch.user_id, agent=batch.agent_id, version=batch.version, status=batch.status
    ).first()
    if batch.merged_into:
        batch.status = Batch.Status.MERGED
    batch.save()
    for call in calls:
        call.expected_version = None
        call.jobs.all().delete()  # They worked on the old version.
        dispatch.resume(call)
    if not batch.proposals.exists() and not any(call.status == Status.WORKING for call in calls):
        close_batch(batch, faults.approval_outdated)
    return [log.reply_of(call) for call in calls if call.status in (Status.REFUSED, Status.INVALID)]
