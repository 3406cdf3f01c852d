"""Emails that could not be sent."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input
from rota.services import mail
from rota.state import RotaState
from rota.workbench import rota


class MailCount(BaseModel):
    messages: int


@rota.action(
    gettext_lazy("Send again"),
    writes=True,
    withheld=gettext_lazy("Mail goes to people's addresses, which agents never see."),
)
def resend_mail(call: Call[RotaState], args: Input) -> Answer[MailCount]:
    """Try again to send the emails that could not be sent."""
    count = mail.notices_of(call.document.pk).update(failed=False)
    mail.send_soon(call.document)
    return Answer(_("Emails being sent: %(count)s.") % {"count": count}, MailCount(messages=count))


@rota.action(
    gettext_lazy("Discard them"),
    writes=True,
    withheld=gettext_lazy("Mail goes to people's addresses, which agents never see."),
)
def discard_mail(call: Call[RotaState], args: Input) -> Answer[MailCount]:
    """Give up on the emails that could not be sent."""
    count = mail.unsent(call.document).delete()[0]
    return Answer(_("Emails discarded: %(count)s.") % {"count": count}, MailCount(messages=count))
