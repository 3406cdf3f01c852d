"""Saying that something changed. Do it in the change's transaction, or else after the change."""

from datetime import timedelta

from django.utils import timezone

from handrail.changes.models import Change

KEPT_FOR = timedelta(minutes=5)


def changed(document_id: int, by: int | None = None) -> None:
    """Every member's page of this document is out of date."""
    _note(Change.Kind.WRITE, document_id, by)


def called(document_id: int, user_id: int) -> None:
    """One of this person's calls has a new reply, which no other member sees."""
    _note(Change.Kind.OWN, document_id, user_id)


def progressed(document_id: int, user_id: int) -> None:
    _note(Change.Kind.PROGRESS, document_id, user_id)


def conversed(document_id: int, user_id: int) -> None:
    _note(Change.Kind.ASSISTANT, document_id, user_id)


def access_changed(user_id: int) -> None:
    """Ends the person's streams. A browser that is still signed in opens another."""
    _note(Change.Kind.ACCESS, None, user_id)


def forget_old() -> None:
    """The newest stays, as the place from which a new reader goes on."""
    ids = Change.objects.order_by("pk").values_list("pk", flat=True)
    old = Change.objects.filter(at__lt=timezone.now() - KEPT_FOR, pk__lt=ids.last() or 0)
    if old.exists():  # On SQLite even a DELETE of nothing waits for the write lock.
        old.delete()


def _note(kind: Change.Kind, document_id: int | None, user_id: int | None) -> None:
    Change.objects.create(kind=kind, document_id=document_id, user_id=user_id)
