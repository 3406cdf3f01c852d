"""Mail to learners: their invitations, and at most one reminder a day."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from handrail.accounts.models import Invitation
from handrail.jobs.background import background_task
from handrail.pages.accounts.password_links import mail_stays_here
from mastery.engine import timetable
from mastery.models import Enrolment, Seat
from mastery.services import enrolling
from mastery.services.agenda import Agenda
from mastery.workbench import mastery

logger = logging.getLogger(__name__)

EVERY = timedelta(days=1)
NOTICE = timedelta(days=2)
RETRY_AFTER = timedelta(hours=1)
AT_ONCE = 20
"""Learners in one job, so that other people's mail gets turns."""

_SALT = "mastery.unsubscribe"


def has_server() -> bool:
    return not mail_stays_here()


def unsubscribe_url(enrolment: Enrolment) -> str:
    token = signing.Signer(salt=_SALT).sign(str(enrolment.pk))
    return settings.SITE_URL + reverse("mastery:unsubscribe", args=[token])


def unsubscriber(token: str) -> Enrolment | None:
    try:
        return Enrolment.objects.filter(pk=signing.Signer(salt=_SALT).unsign(token)).first()
    except signing.BadSignature:
        return None


@background_task("mastery.send_invitation", "mail")
def send_invitation(seat_id: int, cancelled: Callable[[], bool]) -> None:
    """The link is made here, so that no secret waits in the database."""
    rows = Seat.objects.filter(pk=seat_id, mail="waiting")
    with transaction.atomic():
        unused = Invitation.objects.filter(accepted_at=None, revoked_at=None).select_for_update()
        seat = rows.first()
        if not seat or not (invitation := unused.filter(pk=seat.invitation_id).first()):
            return
        link = enrolling.new_link(invitation)
    about = {"title": seat.classroom.title, "teacher": seat.classroom.teacher}
    body = _("%(teacher)s invites you to %(title)s. This link is yours alone, and works once:")
    subject = _("Join %(title)s") % about
    sent = _send(seat.email, subject, f"{body % about}\n\n{link}\n")
    rows.update(mail="sent" if sent else "failed")


def _waiting() -> QuerySet[Enrolment]:
    """Those whose daily check has come."""
    rows = Enrolment.objects.learners().present().exclude(email="", user__email="")
    return rows.filter(
        Q(remind_at=None) | Q(remind_at__lte=timezone.now()),
        wants_mail=True,
        user__is_active=True,
        classroom__reminds=True,
        document__archived=False,
    )


def _is_due() -> bool:
    return has_server() and mastery.name not in settings.WORKBENCHES_OFF and _waiting().exists()


@background_task("mastery.send_reminders", "mail", is_due=_is_due)
def send_reminders(_row: int, cancelled: Callable[[], bool]) -> None:
    for enrolment in _waiting().select_related("user", "classroom")[:AT_ONCE]:
        row, now = Enrolment.objects.filter(pk=enrolment.pk), timezone.now()
        # Put off first, so that a record which raises cannot hold up the others.
        row.update(remind_at=now + RETRY_AFTER)
        with translation.override(enrolment.user.language or settings.LANGUAGE_CODE):
            news = _news(enrolment, now)
            is_new = news.keys() - set(enrolment.reminded_of or ())
            if is_new and not _remind(enrolment, list(dict.fromkeys(news.values()))):
                return
        row.update(remind_at=now + EVERY, reminded_of=sorted(news))


def _news(enrolment: Enrolment, now: datetime) -> dict[str, str]:
    """A line for each thing to tell, under a key that changes if its date does."""
    agenda, found = Agenda(enrolment, now), {}
    for module, due in agenda.deadlines():
        if due <= now + NOTICE:
            about = {"module": module.title, "time": timetable.local(due, enrolment.classroom.zone)}
            found[f"{module.pk} {due.isoformat()}"] = _("“%(module)s” is due at %(time)s.") % about
    reviews = [each for each in agenda.reviews() if each.due <= now]
    line = _("Reviews due: %(count)d") % {"count": len(reviews)}
    return found | {f"review {each.due.isoformat()}": line for each in reviews}


def _remind(enrolment: Enrolment, lines: list[str]) -> bool:
    off, url = unsubscribe_url(enrolment), Agenda(enrolment, timezone.now()).url
    subject = _("%(title)s: what is due") % {"title": enrolment.classroom.title}
    body = "\n".join([*lines, "", url, "", _("To stop these reminders:"), off, ""])
    return _send(enrolment.address, subject, body, {"List-Unsubscribe": f"<{off}>"})


def _send(to: str, subject: str, body: str, headers: dict[str, str] | None = None) -> bool:
    try:
        EmailMessage(" ".join(subject.split()), body, to=[to], headers=headers).send()
    except (OSError, ValueError) as error:
        # Only the kind: a mail server's message can quote an address.
        logger.warning("Mail to a learner could not be sent: %s", type(error).__name__)
        return False
    return True
