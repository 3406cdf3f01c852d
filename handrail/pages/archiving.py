"""Archiving, restoring, deleting and leaving a document. The caller has checked who may."""

from django.db import transaction

from handrail.actions.cancel import cancel
from handrail.actions.reply import UNFINISHED
from handrail.changes import announce
from handrail.history.access import lock
from handrail.history.models import Document, Member


@transaction.atomic
def archive(document: Document) -> None:
    """Its jobs, approvals and proposals are cancelled, since none of them could land."""
    lock(document.pk)
    Document.objects.filter(pk=document.pk).update(archived=True)
    announce.changed(document.pk)
    for call in document.calls.filter(status__in=UNFINISHED):
        cancel(call)


def restore(document: Document) -> None:
    Document.objects.filter(pk=document.pk).update(archived=False)
    announce.changed(document.pk)


@transaction.atomic
def delete(document: Document) -> None:
    """Every row that hangs on it goes too. A worker stops when its job's row has gone."""
    lock(document.pk)
    Document.objects.filter(pk=document.pk).delete()


@transaction.atomic
def leave(member: Member) -> None:
    """What they changed stays. What they proposed, and is not yet accepted, is withdrawn."""
    lock(member.document_id)
    for call in member.document.calls.filter(user=member.user_id, status__in=UNFINISHED):
        cancel(call)
    member.document.invitations.filter(created_by=member.user_id).revoke()
    member.delete()
