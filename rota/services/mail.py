"""Telling people by email. A message waits in the database, so no failure touches the rota."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeAlias

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from handrail.history.models import Document, Member
from handrail.jobs.background import background_task
from handrail.pages.accounts.password_links import mail_stays_here
from rota.formats import wording
from rota.models import Employee, Notice
from rota.services import people
from rota.workbench import MANAGER

logger = logging.getLogger(__name__)

LATE_AFTER = timedelta(minutes=5)

Letter: TypeAlias = tuple[str, str]
"""A subject and a body."""


def has_server() -> bool:
    """Without one, mail is only written to the site's data folder."""
    return not mail_stays_here()


def tell(document: Document, handles: Iterable[str], write: Callable[[str], Letter]) -> None:
    """Owe a message to each of these people who has an address, in their own language."""
    people_reached = _with_address(document, handles)
    _owe(document, [(Notice(employee=e), partial(write, e.handle)) for e in people_reached])


def tell_managers(document: Document, write: Callable[[], Letter]) -> None:
    """Their home page lists the same thing, so with no mail server nothing is kept to send."""
    managers = document.members.filter(role=MANAGER, user__is_active=True).exclude(user__email="")
    if has_server():
        owed = [(Notice(manager=each), write) for each in managers.select_related("user")]
        _owe(document, owed, "?tab=requests")


def _owe(
    document: Document, owed: Sequence[tuple[Notice, Callable[[], Letter]]], place: str = ""
) -> None:
    if not owed:
        return
    link = settings.SITE_URL + document.get_absolute_url() + place
    names = people.names_in(document)
    for notice, write in owed:
        user = notice.reader.user
        with translation.override((user and user.language) or translation.get_language()):
            subject, body = write()
        notice.subject = " ".join(f"{document.title}: {subject}".split())[:300]
        notice.body = f"{wording.named(body, names)}\n\n{link}\n"
    Notice.objects.bulk_create(notice for notice, _write in owed)
    send_soon(document)


def notices_of(document_id: int) -> QuerySet[Notice]:
    staff = Employee.objects.filter(document=document_id)
    managers = Member.objects.filter(document=document_id)
    return Notice.objects.filter(Q(employee__in=staff) | Q(manager__in=managers))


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
    """Each message is a job of its own, so that other people's mail gets turns between them."""
    owed = notices_of(document.pk).filter(failed=False).order_by("pk")
    for notice_id in owed.values_list("pk", flat=True):
        send_notice.enqueue(notice_id, owner=document.pk)


def unsent(document: Document) -> QuerySet[Notice]:
    """The messages that failed, or that no worker has sent in good time."""
    late = Q(failed=True) | Q(created_at__lt=timezone.now() - LATE_AFTER)
    return notices_of(document.pk).filter(late)


@background_task("rota.send_notice", "mail")
def send_notice(notice_id: int, cancelled: Callable[[], bool]) -> None:
    # One that failed may be out of date by now, so only the manager sends it again.
    row = Notice.objects.filter(pk=notice_id, failed=False)
    if (notice := row.select_related("employee", "manager").first()) is None:
        return
    failed = notices_of(notice.reader.document_id)
    try:
        with get_connection() as connection:
            failed = row  # The server answers, so a failure from here on is this message's alone.
            to = [_address(notice.reader)]
            EmailMessage(notice.subject, notice.body, to=to, connection=connection).send()
            if has_server():
                row.delete()
    except (OSError, ValueError) as error:
        # Only the kind: a mail server's message can quote an address.
        logger.warning("Notice %s could not be sent: %s", notice_id, type(error).__name__)
    failed.update(failed=True)


def _address(reader: Employee | Member) -> str:
    typed = reader.email if isinstance(reader, Employee) else ""
    return typed or (reader.user.email if reader.user else "")
