"""Offering, accepting and withdrawing swaps of published shifts."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, Input, Viewer, When
from rota.actions.arguments import (
    LINKED,
    PUBLISHED,
    me,
    numbered,
    staff_action,
)
from rota.actions.open_shifts import Offered, OfferId, illegal, take
from rota.actions.swap_search import Proposal, proposed_offer
from rota.models import Offer
from rota.services import reminders, swapping
from rota.services.people import own_row
from rota.state import RotaState
from rota.workbench import MANAGER, STAFF, rota


@staff_action(gettext_lazy("Offer"), writes=True, when=[LINKED, PUBLISHED], text_says_all=True)
def offer_swap(call: Call[RotaState], args: Proposal) -> Answer[Offered]:
    """Offer one of your shifts to anyone, to one colleague, or in trade for one of theirs. It stays
    yours until the offer is accepted, and replaces your earlier offer of it."""
    offer = proposed_offer(call, args)[0]
    if offer.taker and (broken := swapping.judge(call.state, offer, offer.taker)[1]):
        raise illegal(broken, _("find_swap lists the legal ones."))
    for earlier in swapping.offers(call, *swapping.UNSETTLED):
        if (earlier.giver, earlier.date, earlier.shift) == (offer.giver, offer.date, offer.shift):
            swapping.close(earlier)
    offer.save()
    unreached = reminders.swap_offered(call.document, offer)
    text = _("%(swap)s It is yours until that is accepted.") % {"swap": swapping.describe(offer)}
    text = " ".join([text, *unreached])
    data = Offered(offer=offer.pk, status=offer.status)
    return Answer(
        _("Offer %(number)s: %(text)s") % {"number": offer.pk, "text": text}, data, message=text
    )


def _is_offered(viewer: Viewer[RotaState]) -> bool:
    row = own_row(viewer)
    return row is not None and bool(swapping.offered_to(viewer, row.handle))


class WhichOffer(Input):
    offer: OfferId


@staff_action(
    gettext_lazy("Accept"),
    writes=True,
    when=[
        LINKED,
        When[RotaState](
            _is_offered, gettext_lazy("No swap is offered to you now. It may have been taken.")
        ),
    ],
    text_says_all=True,
)
def accept_swap(call: Call[RotaState], args: WhichOffer) -> Answer[Offered]:
    """Accept a swap. It is checked again on the roster as it is now, and the first to accept gets
    it. It cannot be undone."""
    who = me(call).handle
    reason = _("That offer is not open to you. It may have been taken.")
    offered = swapping.offered_to(call, who)
    offer = numbered(offered, args.offer, "taken", reason, _("These are: %(numbers)s."))
    return take(call, offer, who)


def _withdrawable(viewer: Viewer[RotaState]) -> list[Offer]:
    if viewer.member.role == MANAGER:
        return swapping.offers(viewer, *swapping.UNSETTLED)
    row = own_row(viewer)
    return swapping.own_offers(viewer, row.handle) if row else []


@rota.action(
    gettext_lazy("Withdraw"),
    writes=True,
    roles=[MANAGER, STAFF],
    when=[
        When[RotaState](
            lambda viewer: bool(_withdrawable(viewer)),
            gettext_lazy("There is no offer to withdraw."),
        )
    ],
    text_says_all=True,
)
def withdraw_swap(call: Call[RotaState], args: WhichOffer) -> Answer[Offered]:
    """Take back an offer or a claim of yours. A manager can take back any, open shifts too."""
    reason = _("That is not an offer of yours that still stands.")
    remedy = _("You can withdraw: %(numbers)s.")
    offer = numbered(_withdrawable(call), args.offer, "unknown_offer", reason, remedy)
    swapping.close(offer)
    text = _("Withdrawn: %(swap)s") % {"swap": swapping.describe(offer)}
    return Answer(text, Offered(offer=args.offer, status=Offer.Status.CLOSED))
