"""Describing a swap of published shifts, and finding who could take it."""

import datetime as dt
from typing import Annotated, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, model_validator

from handrail.actions import Answer, Call, Input, Invalid, Next, PageNumber, Refusal
from handrail.actions.pagination import paginate_lines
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
    publication_of,
    shift_of,
    staff_action,
)
from rota.actions.open_shifts import still_to_work
from rota.engine.results import Swap, Trial
from rota.engine.rules.presence import Unavailable
from rota.engine.swaps import held
from rota.formats import counts, wording
from rota.models import Offer
from rota.replies import conflicts
from rota.replies.summary import breach_line
from rota.services import swapping
from rota.services.drafts import days_gone
from rota.services.problems import as_published, excerpt
from rota.state import Publication, RotaState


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


def proposed_offer(call: Call[RotaState], args: Proposal) -> tuple[Offer, Publication]:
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
    offer, publication = proposed_offer(call, args)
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
