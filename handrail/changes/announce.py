"""Saying that something changed. Do it in the change's transaction, or else after the change."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from handrail.changes.models import Change

KEPT_FOR = timedelta(minutes=5)


def changed(document_id: int, by: int | None = None, *, role: str = "", key: str = "") -> None:
    """Every member's page of this document is out of date, or the author's and those of one role.

    By the call's idempotency key, the tab that made it knows that this is no news.
    """
    _note(Change.Kind.WRITE, document_id, by, role=role, key=key)


def called(document_id: int, user_id: int, *, key: str = "") -> None:
    """One of this person's calls has a new reply, which no other member sees."""
    _note(Change.Kind.OWN, document_id, user_id, key=key)


def read(document_id: int, user_id: int, *, tool: str, key: str) -> None:
    """The same, for a call that ended at once and changed nothing. Few pages show its reply."""
    _note(Change.Kind.READ, document_id, user_id, tool=tool, key=key)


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


def _note(
    kind: Change.Kind,
    document_id: int | None,
    user_id: int | None,
    *,
    role: str = "",
    tool: str = "",
    key: str = "",
) -> None:
    """In one statement that returns nothing, so that SQLite holds its lock while no Python runs.

    A solver's heartbeat may wait long for Python, which its starved search is using.
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Change._meta.db_table} (kind, document_id, user_id, role, tool, key, at)"
            " VALUES (%s, %s, %s, %s, %s, %s, %s)",
            [kind.value, document_id, user_id, role, tool, key, now],
        )
