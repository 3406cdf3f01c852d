"""Offers and open shifts: finding them, and checking them against the published roster."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import product

from django.db.models import Q
from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Viewer
from rota.engine.check import changes, newly_broken
from rota.engine.entities import Assignment, Period, Roster
from rota.engine.periods import horizon
from rota.engine.placing import in_best_role, to_lessen
from rota.engine.results import Breach, Changes, Swap
from rota.engine.roles import roles_open_to
from rota.engine.swaps import check_claim, check_swap, moves
from rota.engine.wording import date_name, shift_as_worked
from rota.models import Offer
from rota.services.drafts import coming, days_gone, first_open_day
from rota.services.history import published_between
from rota.services.problems import (
    as_published,
    cached_verdict,
    cover_verdict,
    hard_verdict,
    with_published,
    without_history,
)
from rota.state import Publication, RotaState

MAX_GAPS_TRIED = 40
MAX_JUDGED = 30
UNSETTLED = (Offer.Status.OPEN, Offer.Status.ACCEPTED)


def slot_in(period: Period, person: str, day: date, shift: str) -> Assignment:
    return Assignment(person=person, day=period.day_of(day), shift=shift)


def swap_of(period: Period, offer: Offer, taker: str) -> Swap:
    back = offer.return_date
    return Swap(
        give=slot_in(period, offer.giver, offer.date, offer.shift),
        to=taker,
        take=slot_in(period, taker, back, offer.return_shift) if back else None,
    )


def taken_in(period: Period, offer: Offer) -> Roster:
    """The shifts that people gained through an offer that was carried out."""
    if offer.giver:
        return moves(swap_of(period, offer, offer.taker))[1]
    return (slot_in(period, offer.taker, offer.date, offer.shift),)


def judge(state: RotaState, offer: Offer, taker: str) -> tuple[Changes, tuple[Breach, ...]]:
    """What accepting an offer would change, and the hard rules that exactly that would break."""
    publication = state.publication_on(offer.date)
    assert publication is not None
    problem, roster = as_published(state, publication), publication.roster
    if offer.giver:
        verdict = check_swap(problem, roster, swap_of(publication.period, offer, taker))
        after, broken = verdict.roster, verdict.broken
    else:
        claim = slot_in(publication.period, taker, offer.date, offer.shift)
        claim = in_best_role(problem, roster, claim.model_copy(update={"role": offer.role or None}))
        after, broken = (*roster, claim), check_claim(problem, roster, claim)
    return changes(roster, after), broken or broken_later(state, publication, after)


def broken_later(state: RotaState, publication: Publication, roster: Roster) -> tuple[Breach, ...]:
    """What a changed roster would break in later published periods: Monday's rest, say."""
    then = with_published(state, publication.model_copy(update={"roster": roster}))
    period, days = publication.period, horizon(r for r in state.all_rules.values() if r.hard)
    return tuple(
        breach
        for later in published_between(
            state, period.following().start, period.date_of(period.days + days)
        )
        for breach in newly_broken(
            cached_verdict(state, later, None), hard_verdict(then, later, None)
        )
    )


def waits_for_manager(state: RotaState) -> bool:
    """Under a wage budget every swap does: a verdict that read pay would tell staff about it."""
    return state.swaps_need_manager or state.budget is not None


def offers(viewer: Viewer[RotaState], *statuses: Offer.Status) -> list[Offer]:
    """The open or accepted ones whose shifts are still to come."""
    return [each for each in viewer.once(_unsettled) if each.status in statuses]


def _unsettled(viewer: Viewer[RotaState]) -> list[Offer]:
    if not (published := viewer.state.published):
        return []
    today = first_open_day(viewer.state, viewer.now)
    found = Offer.objects.filter(
        Q(return_date=None) | Q(return_date__gte=today),
        document=viewer.document,
        date__gte=max(today, published[0].period.start),
        status__in=UNSETTLED,
    )
    return list(found.order_by("date", "pk"))


def offered_to(viewer: Viewer[RotaState], handle: str) -> list[Offer]:
    theirs, waiting = ("", handle), offers(viewer, Offer.Status.OPEN)
    return [each for each in waiting if each.taker in theirs and each.giver not in theirs]


def own_offers(viewer: Viewer[RotaState], handle: str) -> list[Offer]:
    """What a person has offered, and what they have taken that waits for the manager."""
    return [
        each
        for each in offers(viewer, *UNSETTLED)
        if each.giver == handle or (each.taker, each.status) == (handle, Offer.Status.ACCEPTED)
    ]


def close(offer: Offer) -> None:
    offer.status = Offer.Status.CLOSED
    offer.save(update_fields=["status"])


def open_shifts(viewer: Viewer[RotaState], handle: str, on: date | None = None) -> list[Offer]:
    """Those that a manager posted, then those that are short of someone like this person.

    The second sort are not saved until they are claimed. With `on`, only that day's are sought.
    """
    found = _posted(viewer, handle)
    for publication in coming(viewer.state, viewer.now):
        if on is None or publication.covers(on):
            for day, shift, role in _gaps(viewer, publication, handle, on):
                found.setdefault((day, shift), _gap(viewer, day, shift, role))
    return [found[key] for key in sorted(found)]


def _posted(viewer: Viewer[RotaState], handle: str) -> dict[tuple[date, str], Offer]:
    """The manager's open shifts in roles that the person can fill, one for each shift."""
    able = "", *roles_open_to(viewer.state.people[handle], viewer.state.roles.values())
    posted = (each for each in offers(viewer, Offer.Status.OPEN) if not each.giver)
    return {(each.date, each.shift): each for each in posted if each.role in able}


def _gap(viewer: Viewer[RotaState], day: date, shift: str, role: str) -> Offer:
    return Offer(document=viewer.document, date=day, shift=shift, role=role)


def _cover_breaches(viewer: Viewer[RotaState], publication: Publication) -> list[Breach]:
    """One for each shift that a breach is about, since a gap in the day can lie under several."""
    gone = days_gone(viewer.state, publication.period, viewer.now)
    return [
        breach.model_copy(update={"days": (day,), "shifts": (shift,)})
        for breach in cover_verdict(viewer.state, publication).breaches
        if breach.rule and not breach.people
        for day, shift in product(breach.days, breach.shifts)
        if day >= gone
    ]


def _gaps(
    viewer: Viewer[RotaState], publication: Publication, handle: str, on: date | None
) -> Iterator[tuple[date, str, str]]:
    period, roster = publication.period, publication.roster
    breaches = _cover_breaches(viewer, publication)
    if not (about_slots := [b for b in breaches if on in (None, period.date_of(b.days[0]))]):
        return
    problem = without_history(viewer.state, publication)
    grid = problem.grid()
    for breach in about_slots[:MAX_GAPS_TRIED]:
        claim = Assignment(person=handle, day=breach.days[0], shift=breach.shifts[0])
        rule = problem.rules.get(breach.rule or 0)
        if rule and (helping := to_lessen(rule, grid, roster, claim)):
            yield period.date_of(claim.day), claim.shift, helping.role or ""


def describe(offer: Offer) -> str:
    what = _shift_on(shift_as_worked(offer.shift, offer.role), offer.date)
    if not offer.giver:
        parts = [_("Open: %(what)s.") % {"what": what}]
    elif offer.taker and offer.status == Offer.Status.OPEN:
        parts = [
            _("%(giver)s offers %(what)s to %(taker)s.")
            % {"giver": offer.giver, "what": what, "taker": offer.taker}
        ]
    else:
        parts = [_("%(giver)s offers %(what)s.") % {"giver": offer.giver, "what": what}]
    if offer.return_date:
        theirs = _shift_on(offer.return_shift, offer.return_date)
        parts.append(_("In return: %(theirs)s.") % {"theirs": theirs})
    if offer.taker and offer.status != Offer.Status.OPEN:
        parts.append(_("Taken by %(taker)s.") % {"taker": offer.taker})
    return " ".join(parts)


def _shift_on(shift: str, day: date) -> str:
    return _("%(shift)s on %(day)s") % {"shift": shift, "day": date_name(day)}


@dataclass(frozen=True)
class Item:
    offer: Offer
    mine: bool
    broken: tuple[Breach, ...] = ()

    @property
    def text(self) -> str:
        return describe(self.offer)


class OfferVerdict(BaseModel):
    offer: int | None
    """None for a shift that is short of cover, which has no row until it is claimed."""
    date: dt.date
    shift: str
    role: str = ""
    broken: tuple[Breach, ...]


def unclaimed(viewer: Viewer[RotaState], handle: str) -> list[Offer]:
    """The saved offers and open shifts that a person could ask for."""
    return [*offered_to(viewer, handle), *_posted(viewer, handle).values()]


def has_gaps(viewer: Viewer[RotaState]) -> bool:
    """Whether any coming shift is short of cover, or over it."""
    return any(_cover_breaches(viewer, each) for each in coming(viewer.state, viewer.now))


def verdicts_for(viewer: Viewer[RotaState], handle: str) -> list[OfferVerdict]:
    """Whether a person can take each offer and open shift. It is a worker's job."""
    others = [*offered_to(viewer, handle), *open_shifts(viewer, handle)][:MAX_JUDGED]
    return [
        OfferVerdict(
            offer=o.pk,
            date=o.date,
            shift=o.shift,
            role=o.role,
            broken=judge(viewer.state, o, handle)[1][:1],
        )
        for o in others
    ]


def swap_list(
    viewer: Viewer[RotaState], handle: str, verdicts: Sequence[OfferVerdict] | None
) -> list[Item]:
    """A person's own offers and claims, then what they are offered, with any verdicts."""
    mine, saved = own_offers(viewer, handle), {each.pk: each for each in unclaimed(viewer, handle)}
    if verdicts is None:
        others = [Item(each, mine=False) for each in saved.values()][:MAX_JUDGED]
    else:
        others = [
            Item(
                saved[v.offer] if v.offer else _gap(viewer, v.date, v.shift, v.role),
                False,
                v.broken,
            )
            for v in verdicts
            if v.offer is None or v.offer in saved
        ]
    claimed = {("", each.date, each.shift) for each in mine if not each.giver}
    return [
        *(Item(each, mine=True) for each in mine),
        *(i for i in others if (i.offer.giver, i.offer.date, i.offer.shift) not in claimed),
    ]
