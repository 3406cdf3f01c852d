"""Emails to whoever must act next. None of them holds a reason."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from handrail.history.models import Document
from rota.models import Offer
from rota.services import availability, mail, swapping
from rota.state import RotaState


def swap_offered(document: Document, offer: Offer) -> list[str]:
    """Tell the colleague whom it is for, if any. Gives a warning if no email will reach them."""

    def write(handle: str) -> mail.Letter:
        body = _("%(swap)s You can accept it on your page.") % {"swap": swapping.describe(offer)}
        return _("a swap is offered to you"), body

    takers = [offer.taker] if offer.taker else []
    if unreached := mail.unreached(document, takers):
        return unreached
    mail.tell(document, takers, write)
    return []


def swap_waits(document: Document, offer: Offer) -> None:
    mail.tell_managers(document, lambda: (_("a swap waits for you"), swapping.describe(offer)))


def time_off_asked(document: Document, handle: str, days: Callable[[], str]) -> None:
    def write() -> mail.Letter:
        body = _("%(handle)s asks for time off: %(days)s.") % {"handle": handle, "days": days()}
        return _("a request for time off waits for you"), body

    mail.tell_managers(document, write)


def availability_asked(document: Document, state: RotaState, handle: str) -> None:
    def write() -> mail.Letter:
        return _("a change of availability waits for you"), availability.describe(state, handle)

    mail.tell_managers(document, write)
