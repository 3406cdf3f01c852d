"""How a learner hears of due dates and reviews while the site is closed."""

from functools import partial

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.accounts.secrets import digest, new_secret
from handrail.actions import Answer, Call, Input
from mastery.actions.conditions import READY, learner_action
from mastery.engine.record import Record
from mastery.services.context import RecordContext

own_choice = partial(
    learner_action,
    writes=True,
    when=[READY],
    withheld=gettext_lazy("How the site reaches a person is for that person to decide."),
)


class Switch(Input):
    on: bool


class Feed(BaseModel):
    url: str | None


@own_choice(gettext_lazy("Reminders by mail"))
def set_mail_reminders(call: Call[Record], args: Switch) -> Answer[Switch]:
    """Turn mail about this course's due dates and reviews on or off."""
    enrolment = RecordContext(call).enrolment
    enrolment.wants_mail = args.on
    enrolment.save(update_fields=["wants_mail"])
    return Answer(_("Reminders are on.") if args.on else _("Reminders are off."), args)


@own_choice(gettext_lazy("Calendar feed"), private=True)
def set_calendar_feed(call: Call[Record], args: Switch) -> Answer[Feed]:
    """Make a private calendar address, or turn the feed off. Any earlier address stops working."""
    enrolment, secret = RecordContext(call).enrolment, new_secret()
    enrolment.feed_digest = digest(secret) if args.on else ""
    enrolment.save(update_fields=["feed_digest"])
    if not args.on:
        return Answer(_("The calendar address no longer works."), Feed(url=None))
    url = settings.SITE_URL + reverse("mastery:feed", args=[secret])
    text = _("Subscribe to this address in your calendar. It cannot be shown again: %(url)s")
    message = _("Copy the address below into your calendar. It goes when you leave this page.")
    return Answer(text % {"url": url}, Feed(url=url), message=message)
