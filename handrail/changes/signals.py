"""The changes that many pages and commands make, noticed where the row is saved."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db.models.signals import post_delete, post_save, pre_delete
from django.dispatch import receiver

from handrail.changes import announce

Fields = Collection[str] | None


def _touches(saved: Fields, *names: str) -> bool:
    return saved is None or any(name in saved for name in names)


@receiver(post_save, sender="history.Document")
def _document_saved(instance: Any, created: bool, update_fields: Fields, **_: Any) -> None:
    if not created and _touches(update_fields, "title", "archived"):
        announce.changed(instance.pk)


@receiver(post_save, sender="history.Member")
def _member_saved(instance: Any, **_: Any) -> None:
    announce.changed(instance.document_id)


@receiver(post_delete, sender="history.Member")
def _member_removed(instance: Any, **_: Any) -> None:
    announce.access_changed(instance.user_id)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _account_saved(instance: Any, created: bool, update_fields: Fields, **_: Any) -> None:
    if not created and _touches(update_fields, "is_active", "password"):
        announce.access_changed(instance.pk)


@receiver(pre_delete, sender="sessions.Session")
def _signed_out(instance: Any, **_: Any) -> None:
    if user_id := instance.get_decoded().get(SESSION_KEY):
        announce.access_changed(int(user_id))
