"""Open shifts, and carrying out a swap or a claim."""

from collections.abc import Sequence
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Refusal, When
from rota.actions.arguments import (
    LINKED,
    PUBLISHED,
    Day,
    RoleId,
    ShiftId,
    me,
    numbered,
    publication_of,
    role_of,
    shift_of,
    staff_action,
)
from rota.actions.publishing import budget_warnings, close_stale_offers
from rota.engine.results import Breach, Changes
from rota.engine.swaps import held
from rota.events import DraftFollowed, Swapped
from rota.formats import wording
from rota.models import Offer
from rota.services import mail, notices, reminders, swapping
from rota.services.other_rotas import hold_shared_people
from rota.services.problems import as_published, without_history
from rota.state import RotaState
from rota.workbench import rota

OfferId = Annotated[int, Field(ge=1, le=2**31, description="The offer's number.")]


class Offered(BaseModel):
    offer: int
    status: str


def illegal(broken: Sequence[Breach], remedy: str) -> Refusal:
    return Refusal(
        *(
            Fault(
                rule=f"rule {b.rule}" if b.rule else "roster",
                reason=b.text,
                remedy=remedy,
                message=b.text,
            )
            for b in broken[:6]
        )
    )


def take(call: Call[RotaState], offer: Offer, taker: str) -> Answer[Offered]:
    changes = _legal(call, offer, taker)
    offer.taker = taker
    if not swapping.waits_for_manager(call.state):
        return _carry_out(call, offer, changes)
    offer.status = Offer.Status.ACCEPTED
    offer.save()
    reminders.swap_waits(call.document, offer)
    text = _("%(swap)s It is legal, and now waits for the manager.") % {
        "swap": swapping.describe(offer)
    }
    return Answer(text, Offered(offer=offer.pk, status=offer.status))


def still_to_work(call: Call[RotaState], offer: Offer) -> None:
    """Today's shifts can change hands only until they end."""
    publication = publication_of(call, offer.date)
    period, shifts = publication.period, {each.id: each for each in publication.shifts}
    given, back = (offer.date, offer.shift), (offer.return_date, offer.return_shift)
    for who, (day, name) in ((offer.giver, given), (offer.taker, back)):
        if not (day and (shift := shifts.get(name))):
            continue
        if who and (own := held(publication.roster, swapping.slot_in(period, who, day, name))):
            shift = own.timed(shift)
        if period.span(period.day_of(day), shift.start, shift.end)[1] <= call.now:
            raise Refusal.of("past", _("That shift has ended."), _("Pick another."))


def _legal(call: Call[RotaState], offer: Offer, taker: str) -> Changes:
    still_to_work(call, offer)
    hold_shared_people(call.state)
    changes, broken = swapping.judge(call.state, offer, taker)
    if broken:
        raise illegal(broken, _("The roster stays as it is."))
    return changes


def _carry_out(call: Call[RotaState], offer: Offer, changes: Changes) -> Answer[Offered]:
    was = publication_of(call, offer.date)
    call.record(Swapped(period=was.period, changes=changes))
    draft = set(call.state.drafts.get(was.period.start, ()))
    if draft.intersection(changes.removed) or not draft.issuperset(changes.added):
        call.record(DraftFollowed(period=was.period, changes=changes))
    offer.status = Offer.Status.DONE
    offer.save()
    now = publication_of(call, offer.date)
    close_stale_offers(call, now)
    notices.shifts_changed(call.document, (was, now))
    lines = [
        _("The published roster is changed."),
        *wording.changes(was.period, changes, was.shifts),
    ]
    return Answer("\n".join(lines), Offered(offer=offer.pk, status=offer.status))


class OpenShift(Input):
    date: Day
    shift: ShiftId


class OpenRole(OpenShift):
    role: Annotated[RoleId | None, Field(description="Only for this role; omit for any.")] = None


@rota.action(
    gettext_lazy("Post an open shift"),
    writes=True,
    when=[PUBLISHED],
    text_says_all=True,
    adds_only=True,
)
def post_open_shift(call: Call[RotaState], args: OpenRole) -> Answer[Offered]:
    """Offer one more place on a published shift to whoever can legally take it. A shift that is
    short of cover is open without this."""
    publication = publication_of(call, args.date)
    shift = shift_of(publication.shifts, args.shift)
    if (
        not without_history(call.state, publication)
        .grid()
        .runs(publication.period.day_of(args.date), shift)
    ):
        raise Refusal.of(
            "shift", _("That shift does not run on that day."), _("Pick another."), field="shift"
        )
    role = role_of(call.state, args.role) if args.role else ""
    offer = Offer.objects.create(document=call.document, date=args.date, shift=shift, role=role)
    text = swapping.describe(offer)
    data = Offered(offer=offer.pk, status=offer.status)
    return Answer(
        _("Offer %(number)s: %(text)s") % {"number": offer.pk, "text": text}, data, message=text
    )


@staff_action(gettext_lazy("Claim"), writes=True, when=[LINKED, PUBLISHED], text_says_all=True)
def claim_shift(call: Call[RotaState], args: OpenShift) -> Answer[Offered]:
    """Take an open shift, if that breaks no hard rule. The first to claim it gets it. It cannot be
    undone."""
    who, shift = me(call).handle, shift_of(publication_of(call, args.date).shifts, args.shift)
    accepted = swapping.offers(call, Offer.Status.ACCEPTED)
    claimed = {e.role for e in accepted if (e.giver, e.date, e.shift) == ("", args.date, shift)}
    for offer in swapping.open_shifts(call, who, args.date):
        free = offer.pk or offer.role not in claimed
        if (offer.date, offer.shift) == (args.date, shift) and free:
            return take(call, offer, who)
    reason = _("That shift is not open. It may have been taken.")
    raise Refusal.of("taken", reason, _("See list_swaps."), message=reason)


class Decision(Input):
    offer: OfferId
    allow: Annotated[bool, Field(description="The manager's answer.")]


@rota.action(
    gettext_lazy("Answer a swap"),
    writes=True,
    approval=True,
    when=[
        When[RotaState](
            lambda v: bool(swapping.offers(v, Offer.Status.ACCEPTED)),
            gettext_lazy("No swap waits."),
        )
    ],
    text_says_all=True,
)
def decide_swap(call: Call[RotaState], args: Decision) -> Answer[Offered]:
    """Give the manager's yes or no to a swap or claim that waits. A yes changes the published
    roster, so it is checked again and needs their approval."""
    waiting = swapping.offers(call, Offer.Status.ACCEPTED)
    reason, remedy = _("No such swap waits."), _("These do: %(numbers)s.")
    offer = numbered(waiting, args.offer, "unknown_offer", reason, remedy)
    if not args.allow:
        return _turn_down(call, offer)
    changes, was = _legal(call, offer, offer.taker), publication_of(call, offer.date)
    after = (*set(was.roster).difference(changes.removed), *changes.added)
    warnings = budget_warnings(call, as_published(call.state, was), after)
    call.confirm(
        _("Change the published roster"),
        [*warnings, *wording.changes(was.period, changes, was.shifts)],
    )
    return _carry_out(call, offer, changes)


def _turn_down(call: Call[RotaState], offer: Offer) -> Answer[Offered]:
    def write(handle: str) -> mail.Letter:
        swap = swapping.describe(offer)
        return _("your swap"), _("The manager said no. %(swap)s Nothing changes.") % {"swap": swap}

    swapping.close(offer)
    who = [each for each in (offer.giver, offer.taker) if each]
    mail.tell(call.document, who, write)
    text = "\n".join([write(offer.taker)[1], *mail.unreached(call.document, who)])
    return Answer(text, Offered(offer=offer.pk, status=Offer.Status.CLOSED))
