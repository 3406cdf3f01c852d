"""Erasing people: all that is theirs goes, and what others depend on passes to an heir."""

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
from handrail.personal import shared, traces
from handrail.personal.declaration import Holdings, Refused, heir_for, of_workbenches


@transaction.atomic
def erase(users: Sequence[User], heir: User | None = None) -> None:
    """All of them, or none."""
    if heir and (heir in users or not heir.is_active):
        raise Refused(_("The heir must be an active account that is not being erased."))
    holdings = of_workbenches()
    _end_sessions(users)
    for user in users:
        documents = {*user.memberships.values_list("document", flat=True)}
        documents |= {document.pk for each in holdings for document in each.erased_with(user)}
        for document in sorted(documents):
            lock(document)
        for each in holdings:
            _leave(each, user, heir)
        for rows in [*(rows for each in holdings for rows in each.rows), *shared.ROWS]:
            _forget_in_admin_log(found := rows.about(user))
            rows.erase(found)
        _forget_in_admin_log(account := User.objects.filter(pk=user.pk))
        account.delete()
    addresses = {user.email.lower() for user in users if user.email}
    transaction.on_commit(lambda: traces.remove_letters(addresses))
    transaction.on_commit(traces.empty_write_ahead_log)


def _leave(holdings: Holdings, user: User, heir: User | None) -> None:
    workbench = holdings.workbench
    holdings.hand_over(user, heir)
    for document in holdings.left_to_heir(user):
        document.members.update_or_create(
            user=heir_for(workbench, heir), defaults={"role": workbench.owner_role}
        )
    holdings.erased_with(user).delete()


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
