"""Copying a document for other people, inside the database."""

from collections.abc import Mapping

from django.db import connection
from django.db.models import Model

from handrail.accounts.models import User
from handrail.history.models import CachedField, CallRecord, Document, Snapshot, StoredEvent


def copy_past(source: Document, target: Document, was: User, now: User) -> None:
    """Give an empty document the other's events, calls and state, and its latest snapshot."""
    source.refresh_from_db()
    copy_rows(StoredEvent, source, target, {"author_id": (was.pk, now.pk)})
    copy_rows(CallRecord, source, target, {"user_id": (was.pk, now.pk)})
    copy_rows(CachedField, source, target)
    if snapshot := Snapshot.objects.filter(document=source).order_by("version").last():
        snapshot.pk, snapshot.document = None, target
        snapshot.save()
    same = ("version", "cached_state", "cached_shape", "created_at", "updated_at")
    Document.objects.filter(pk=target.pk).update(**{name: getattr(source, name) for name in same})
    target.refresh_from_db()


def copy_rows(
    model: type[Model],
    source: Document,
    target: Document,
    replacing: Mapping[str, tuple[int, int]] | None = None,
) -> None:
    """`replacing` gives, by column, an id and the id that takes its place."""
    ids = {"document_id": (source.pk, target.pk), **(replacing or {})}
    columns = [each.column for each in model._meta.concrete_fields if not each.primary_key]
    values = [
        'CASE "{0}" WHEN {1:d} THEN {2:d} ELSE "{0}" END'.format(name, *ids[name])
        if name in ids
        else f'"{name}"'
        for name in columns
    ]
    table, names = model._meta.db_table, ", ".join(f'"{name}"' for name in columns)
    rows = f"SELECT {', '.join(values)} FROM {table} WHERE document_id = %s ORDER BY id"
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) {rows}", [source.pk])
