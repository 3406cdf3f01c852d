"""Finding, offering and accepting swaps of published shifts."""

import datetime as dt
from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, model_validator

from handrail.actions import Answer, Call, Input, Invalid, Next, PageNumber, Refusal, Viewer, When
from handrail.actions.pagination import WhichPage, paginate_lines
from rota import tasks
from rota.actions.arguments import (
    LINKED,
    PUBLISHED,
    Day,
    Handle,
    ShiftId,
    day_of,
    handle_of,
    me,
    numbered,
    publication_of,
    shift_of,
    staff_action,
)
from rota.actions.open_shifts import Offered, OfferId, illegal, still_to_work, take
from rota.engine.results import Swap, Trial
from rota.engine.rules.presence import Unavailable
from rota.engine.swaps import held
from rota.formats import counts, wording
from rota.models import Offer
from rota.replies import conflicts
from rota.replies.summary import breach_line
from rota.services import reminders, swapping
from rota.services.drafts import days_gone
from rota.services.people import own_row
from rota.services.problems import as_published, excerpt
from rota.state import Publication, RotaState
from rota.workbench import MANAGER, STAFF, rota


class Proposal(Input):
    date: Day
    shift: ShiftId
    to: Annotated[Handle | None, Field(description="The colleague's handle; omit for anyone.")] = (
        None
    )
    take_date: Annotated[
        dt.date | None, Field(description="For a two-way swap: the date of their shift.")
    ] = None
    take_shift: Annotated[ShiftId | None, Field(description="And its id.")] = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.take_date or self.take_shift) and not (
            self.to and self.take_date and self.take_shift
        ):
            raise ValueError(
                _("A two-way swap needs the colleague, and the date and name of their shift.")
            )
        return self


def _offer(call: Call[RotaState], args: Proposal) -> tuple[Offer, Publication]:
    """The offer that the arguments describe. It is not saved."""
    who, publication = me(call).handle, publication_of(call, args.date)
    period, shift = publication.period, shift_of(publication.shifts, args.shift)
    if not (own := held(publication.roster, swapping.slot_in(period, who, args.date, shift))):
        reason = _("You do not work that shift.")
        raise Refusal.of("not_yours", reason, _("my_shifts lists yours."), message=reason)
    offer = Offer(document=call.document, giver=who, date=args.date, shift=shift)
    offer.role = own.role or ""
    if args.to is not None:
        offer.taker = handle_of(call.state, args.to)
        if offer.taker == who:
            raise Invalid.of(
                "input",
                _("`to` is you."),
                _("Give a colleague's handle."),
                message=_("Choose a colleague, not yourself."),
                field="to",
            )
    if args.take_date and args.take_shift:
        day_of(period, args.take_date)
        publication_of(call, args.take_date)
        offer.return_date = args.take_date
        offer.return_shift = shift_of(publication.shifts, args.take_shift)
    still_to_work(call, offer)
    return offer, publication


class Search(Proposal):
    page: PageNumber = 1


class Option(BaseModel):
    to: str
    take_date: dt.date | None = None
    take_shift: str | None = None


class Options(BaseModel):
    legal: list[Option]
    """Each keeps every hard rule with no other change."""
    complete: bool = True
    other_changes: int | None = None
    """Where none is legal: with how many other changes it could be done."""


@staff_action(
    gettext_lazy("Find a swap"), writes=False, when=[LINKED, PUBLISHED], text_says_all=True
)
def find_swap(call: Call[RotaState], args: Search) -> Answer[Options]:
    """List who could take one of your shifts, or trade for it, with nothing else changed. With
    `to`, judge that one swap, and if it is not legal say whether other changes would allow it."""
    offer, publication = _offer(call, args)
    if offer.taker:
        return _judge_one(call, offer, publication)
    period = publication.period
    give = swapping.slot_in(period, offer.giver, offer.date, offer.shift)
    gone = days_gone(call.state, period, call.now)
    state = excerpt(call.state, period.start, call.state.published[-1].period.last)
    found = call.compute(
        tasks.legal_swaps,
        tasks.SwapSearchInput(state=state, on=offer.date, give=give, from_day=gone),
    )
    data = Options(
        legal=[_option(publication, swap) for swap in found.swaps], complete=found.complete
    )
    if not found.swaps and found.complete:
        off = Unavailable(people=(offer.giver,), days=(str(offer.date),), shifts=(offer.shift,))
        question = tasks.RuleTrialInput.of(call, off, [period])
        lead = _("Nobody can take or trade for %(slot)s as the roster stands.") % {
            "slot": wording.slot(period, give)
        }
        return _with_changes([lead], call.compute(tasks.try_rule, question).trials[0])
    lines = [
        _("- %(to)s trades %(slot)s.") % {"to": swap.to, "slot": wording.slot(period, swap.take)}
        if swap.take
        else _("- %(to)s takes it.") % {"to": swap.to}
        for swap in found.swaps
    ]
    page = paginate_lines(lines, args.page, 1200)
    swaps, what = counts.legal_swaps(len(lines)), wording.slot(period, give)
    head = (
        _("%(swaps)s for %(what)s:") % {"swaps": swaps, "what": what}
        if found.complete
        else _("%(swaps)s for %(what)s, and there may be more:") % {"swaps": swaps, "what": what}
    )
    arguments = {"date": str(offer.date), "shift": offer.shift}
    step = Next(
        tool="offer_swap", arguments=arguments, why=_("Add `to` to offer it to one person.")
    )
    return Answer("\n".join([head, *page.items, page.note]), data, [step])


def _option(publication: Publication, swap: Swap) -> Option:
    if swap.take is None:
        return Option(to=swap.to)
    day = publication.period.date_of(swap.take.day)
    return Option(to=swap.to, take_date=day, take_shift=swap.take.shift)


def _case(call: Call[RotaState], publication: Publication) -> tasks.PeriodInput:
    return tasks.PeriodInput(
        problem=as_published(call.state, publication),
        roster=publication.roster,
        from_day=days_gone(call.state, publication.period, call.now),
    )


def _judge_one(call: Call[RotaState], offer: Offer, publication: Publication) -> Answer[Options]:
    swap = swapping.swap_of(publication.period, offer, offer.taker)
    changes, broken = swapping.judge(call.state, offer, offer.taker)
    if not broken:
        option = _option(publication, swap)
        arguments = {"date": str(offer.date), "shift": offer.shift}
        arguments |= option.model_dump(mode="json", exclude_none=True)
        step = Next(tool="offer_swap", arguments=arguments)
        return Answer(_("Legal, with nothing else changed."), Options(legal=[option]), [step])
    lines = [_("Not legal as the roster stands:")]
    lines += wording.truncated([f"- {breach_line(each)}" for each in broken], 500)
    if not changes.count:
        return Answer("\n".join(lines), Options(legal=[]))
    question = tasks.SwapTrialInput(**dict(_case(call, publication)), swap=swap)
    return _with_changes(lines, call.compute(tasks.force_swap, question))


def _with_changes(lines: list[str], trial: Trial) -> Answer[Options]:
    count = trial.changes.count if trial.changes else None
    if trial.possible == "no":
        lines += [_("No other changes would allow it:")]
        lines += wording.truncated(conflicts.blocking(trial.conflict), 800)
    elif count:
        others = counts.other_changes(count)
        lines += [
            _("Possible with %(others)s, which only the manager can make.") % {"others": others}
        ]
        lines += [] if trial.fewest else [_("Time ran out, so fewer changes may do.")]
    elif trial.possible == "unknown":
        lines += [_("Time ran out before it was known whether other changes would allow it.")]
    return Answer("\n".join(lines), Options(legal=[], other_changes=count or None))


@staff_action(gettext_lazy("Offer"), writes=True, when=[LINKED, PUBLISHED], text_says_all=True)
def offer_swap(call: Call[RotaState], args: Proposal) -> Answer[Offered]:
    """Offer one of your shifts to anyone, to one colleague, or in trade for one of theirs. It stays
    yours until the offer is accepted, and replaces your earlier offer of it."""
    offer = _offer(call, args)[0]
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
