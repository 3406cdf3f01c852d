"""Erasing people: all that is theirs goes, and what others depend on passes to a successor."""

from collections.abc import Sequence
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.history.access import lock
from handrail.personal import core_data, unlinked_mentions
from handrail.personal.declaration import PersonalData, Refused, of_workbenches, successor_for


@transaction.atomic
def erase(users: Sequence[User], successor: User | None = None) -> None:
    """All of them, or none."""
    if successor and (successor in users or not successor.is_active):
        raise Refused(_("The successor must be an active account that is not being erased."))
    declared = of_workbenches()
    _end_sessions(users)
    for user in users:
        documents = {*user.memberships.values_list("document", flat=True)}
        documents |= {document.pk for each in declared for document in each.erased_with(user)}
        for document in sorted(documents):
            lock(document)
        for each in declared:
            _leave(each, user, successor)
        for rows in [*(rows for each in declared for rows in each.rows), *core_data.ROWS]:
            _forget_in_admin_log(found := rows.about(user))
            rows.erase(found)
        _forget_in_admin_log(account := User.objects.filter(pk=user.pk))
        account.delete()
    addresses = {user.email.lower() for user in users if user.email}
    transaction.on_commit(lambda: unlinked_mentions.remove_letters(addresses))
    transaction.on_commit(unlinked_mentions.empty_write_ahead_log)


def _leave(declared: PersonalData, user: User, successor: User | None) -> None:
    workbench = declared.workbench
    declared.hand_over(user, successor)
    for document in declared.left_to_successor(user):
        document.members.update_or_create(
            user=successor_for(workbench, successor), defaults={"role": workbench.owner_role}
        )
    declared.erased_with(user).delete()


def _forget_in_admin_log(rows: QuerySet[Any]) -> None:
    """The admin site's history names each row that was edited there."""
    kind = ContentType.objects.filter(
        app_label=rows.model._meta.app_label, model=rows.model._meta.model_name
    )
    entries = LogEntry.objects.filter(content_type__in=kind)
    if entries.exists():
        entries.filter(object_id__in=[str(pk) for pk in rows.values_list("pk", flat=True)]).delete()


def _end_sessions(users: Sequence[User]) -> None:
    ids = {str(user.pk) for user in users}
    for session in list(Session.objects.all()):
        if session.get_decoded().get(SESSION_KEY) in ids:
            session.delete()
