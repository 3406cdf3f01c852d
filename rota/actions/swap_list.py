"""Listing the offers and open shifts that concern a member of staff."""

import datetime as dt
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Next
from handrail.actions.pagination import WhichPage, paginate_lines
from rota import tasks
from rota.actions.arguments import (
    LINKED,
    PUBLISHED,
    me,
    staff_action,
)
from rota.models import Offer
from rota.replies.summary import breach_line
from rota.services import swapping
from rota.state import RotaState


class ListedOffer(BaseModel):
    offer: int | None
    date: dt.date
    shift: str
    mine: bool
    can_take: bool
    text: str


class SwapList(BaseModel):
    offers: list[ListedOffer]


@staff_action(
    gettext_lazy("List swaps"), writes=False, when=[LINKED, PUBLISHED], text_says_all=True
)
def list_swaps(call: Call[RotaState], args: WhichPage) -> Answer[SwapList]:
    """List your own offers, the swaps offered to you and the open shifts, and whether you can take
    each."""
    offers, lines = [], []
    steps: dict[str, dict[str, Any]] = {}
    who, verdicts = me(call).handle, []
    if swapping.unclaimed(call, who) or swapping.has_gaps(call):
        verdicts = call.compute(tasks.judge_offers, tasks.offers_input(call, who)).verdicts
    for item in swapping.swap_list(call, who, verdicts):
        offer, can = item.offer, not item.mine and not item.broken
        if item.mine:
            note = (
                _("Yours.") if offer.status == Offer.Status.OPEN else _("It waits for the manager.")
            )
        else:
            note = (
                _("You can take it.")
                if can
                else _("You cannot: %(breach)s") % {"breach": breach_line(item.broken[0])}
            )
        text = f"{item.text} {note}"
        lines.append(
            _("Offer %(number)s: %(text)s") % {"number": offer.pk, "text": text}
            if offer.giver or item.mine
            else text
        )
        offers.append(
            ListedOffer(
                offer=offer.pk,
                date=offer.date,
                shift=offer.shift,
                mine=item.mine,
                can_take=can,
                text=lines[-1],
            )
        )
        if can and offer.giver:
            steps.setdefault("accept_swap", {"offer": offer.pk})
        elif can:
            steps.setdefault("claim_shift", {"date": str(offer.date), "shift": offer.shift})
    page = paginate_lines(lines, args.page, 1400)
    return Answer(
        "\n".join([*(page.items or [_("There is no offer or open shift.")]), page.note]),
        SwapList(offers=offers[page.span]),
        [
            Next(tool=tool, arguments=given, why=_("If they want it."))
            for tool, given in steps.items()
        ],
    )
