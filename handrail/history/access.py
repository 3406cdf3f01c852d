"""Who may open which document."""

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from handrail.accounts.models import User
from handrail.history.models import Document, Member


def documents_of(user: User, workbench: str) -> QuerySet[Document]:
    """A person's documents, oldest first."""
    mine = Document.objects.filter(workbench=workbench, members__user=user)
    return mine.defer("cached_state").order_by("pk")


def membership(user: User, workbench: str, document_id: int) -> Member:
    """A person's membership, with its document loaded. An outsider learns nothing: it is a 404."""
    members = Member.objects.select_related("document")
    member = get_object_or_404(members, user=user, document=document_id)
    if member.document.workbench != workbench:
        raise Http404
    member.user = user
    return member


def lock(document_id: int) -> None:
    """Make other writers wait until this transaction ends. Take it before any other row's lock.

    On SQLite every transaction already holds the one write lock.
    """
    if connection.features.has_select_for_update:
        Document.objects.select_for_update(no_key=True).filter(pk=document_id).exists()


def lock_with_their_others(document_id: int, user_id: int | None, workbench: str) -> None:
    """Lock a document and all of a person's others in its workbench, always in the order of ids."""
    if connection.features.has_select_for_update:
        theirs = Member.objects.filter(user=user_id).values("document")
        rows = Document.objects.filter(Q(pk=document_id) | Q(pk__in=theirs, workbench=workbench))
        list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))
