"""Telling staff by email. A message waits in the database, so no failure touches the rota."""

import logging
from collections.abc import Callable, Collection, Iterable
from datetime import timedelta
from typing import TypeAlias

from celery import shared_task
from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError

from handrail.history.models import Document
from handrail.pages.accounts.password_links import mail_stays_here
from rota.formats import wording
from rota.models import Employee, Notice
from rota.services import people

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)

Letter: TypeAlias = tuple[str, str]
"""A subject and a body."""


def has_server() -> bool:
    """Without one, mail is only written to the site's data folder."""
    return not mail_stays_here()


def tell(document: Document, handles: Iterable[str], write: Callable[[str], Letter]) -> None:
    """Owe a message to each of these people who has an address, in their own language."""
    link, names = settings.SITE_URL + document.get_absolute_url(), people.names_in(document)
    notices = []
    for each in _with_address(document, handles):
        with translation.override((each.user and each.user.language) or translation.get_language()):
            subject, body = write(each.handle)
        subject = " ".join(f"{document.title}: {subject}".split())[:300]
        body = f"{wording.named(body, names)}\n\n{link}\n"
        notices.append(Notice(employee=each, subject=subject, body=body))
    Notice.objects.bulk_create(notices)
    send_soon(document)


def unreached(document: Document, handles: Collection[str]) -> list[str]:
    """For the manager: a sentence that says which of these people get no email, if any."""
    if handles and not has_server():
        return [_("This site has no mail server, so nobody is emailed. Tell them yourself.")]
    reached = {each.handle for each in _with_address(document, handles)}
    if who := ", ".join(each for each in handles if each not in reached):
        return [
            _("There is no email address for %(people)s. Tell them yourself.") % {"people": who}
        ]
    return []


def _with_address(document: Document, handles: Iterable[str]) -> list[Employee]:
    rows = Employee.objects.filter(document=document, handle__in=list(handles))
    return list(filter(_address, rows.select_related("account", "invitation__accepted_by")))


def send_soon(document: Document) -> None:
    def wake() -> None:
        try:
            send_notices.apply_async((document.pk,), queue="quick", retry=False)
        except (OperationalError, OSError):
            logger.warning("The broker is away, so the mail of rota %s waits", document.pk)

    transaction.on_commit(wake)


def unsent(document: Document) -> QuerySet[Notice]:
    """The messages that failed, or that no worker has sent in good time."""
    late = Q(failed=True) | Q(created_at__lt=timezone.now() - LEASE)
    return Notice.objects.filter(late, employee__document=document)


@shared_task(name="rota.send_notices")
def send_notices(document_id: int) -> None:
    # One that failed may be out of date by now, so only the manager sends it again.
    owed = Notice.objects.filter(employee__document=document_id, failed=False).order_by("pk")
    if not owed.exists():
        return
    try:
        with get_connection() as connection:
            for notice in owed.select_related("employee"):
                _send(notice, connection)
    except Exception as error:
        # Only the kind: a mail server's message can quote an address.
        logger.warning("Rota %s could not send mail: %s", document_id, type(error).__name__)
        owed.update(failed=True)


def _send(notice: Notice, connection: BaseEmailBackend) -> None:
    now, row = timezone.now(), Notice.objects.filter(pk=notice.pk)
    if not row.filter(Q(claimed_at=None) | Q(claimed_at__lt=now - LEASE)).update(claimed_at=now):
        return
    to = [_address(notice.employee)]
    try:
        EmailMessage(notice.subject, notice.body, to=to, connection=connection).send()
    except (OSError, ValueError) as error:
        logger.warning("Notice %s could not be sent: %s", notice.pk, type(error).__name__)
        row.update(claimed_at=None, failed=True)
    else:
        if has_server():
            row.delete()
        else:
            row.update(claimed_at=None, failed=True)


def _address(employee: Employee) -> str:
    return employee.email or (employee.user.email if employee.user else "")
