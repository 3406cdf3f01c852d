"""Publishing a period, and going on to the next."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, Input, Refusal, Viewer, When
from rota.actions.setup import turn_to
from rota.engine.check import check
from rota.engine.entities import Roster
from rota.engine.problem import Problem
from rota.engine.swaps import moves
from rota.engine.wording import listed, n_people
from rota.events import Published
from rota.formats import wording
from rota.models import Offer
from rota.replies.summary import Summary, conclude, past_warning
from rota.services import mail, notices, wages
from rota.services.drafts import days_gone, draft_of
from rota.services.swapping import (
    UNSETTLED,
    broken_later,
    close,
    describe,
    offers,
    swap_of,
    taken_in,
)
from rota.state import Publication, RotaState
from rota.workbench import rota


def _is_ready(viewer: Viewer[RotaState]) -> bool:
    if not viewer.state.current:
        return False
    draft = draft_of(viewer.state)
    return draft.unpublished and draft.verdict.valid


READY = When[RotaState](
    _is_ready,
    gettext_lazy(
        "It needs a draft that keeps the hard rules, was solved or kept since they "
        "last changed, and is not yet published."
    ),
)


@rota.action(gettext_lazy("Publish"), writes=True, when=[READY], approval=True, text_says_all=True)
def publish_roster(call: Call[RotaState], args: Input) -> Answer[Summary]:
    """Show the draft to staff. The reply says who gets no email about it. The manager must
    approve a card that lists every change. It cannot be undone."""
    state, was = call.state, call.state.publication
    when = wording.period(state.period)
    card = [*_changes_to_the_past(call), *_reversed_swaps(call), *_card(call)]
    call.record(Published(period=state.period, shifts=state.shifts, roster=state.draft))
    assert state.publication is not None
    affected = notices.affected(was, state.publication)
    unreached = mail.unreached(call.document, affected)
    call.confirm(_("Publish %(when)s") % {"when": when}, [*unreached, *card])
    close_stale_offers(call, state.publication)
    notices.shifts_changed(call.document, was, state.publication)
    edition, people = state.publication.edition, n_people(len(affected))
    done = _("Published edition %(edition)s of %(when)s. It changes the shifts of %(people)s.") % {
        "edition": edition,
        "when": when,
        "people": people,
    }
    return conclude(call, done, *unreached)


def _changes_to_the_past(call: Call[RotaState]) -> list[str]:
    """A manager may correct the record by hand, but a solve that has gone stale may not."""
    state, made = call.state, draft_of(call.state).changes
    gone = days_gone(state, state.period, call.now) if state.publication else 0
    changed = [each for each in (*made.removed, *made.added) if each.person in state.people]
    past = sorted({each.day for each in changed if each.day < gone})
    if not (days := listed(map(state.period.day_name, past))):
        return []
    if state.outcome:
        reason = _("The draft changes days that have passed since it was solved: %(days)s.") % {
            "days": days
        }
        raise Refusal.of("past", reason, _("Solve again."))
    return [_("Warning: this changes days that have passed: %(days)s.") % {"days": days}]


def _reversed_swaps(call: Call[RotaState]) -> list[str]:
    period, removed = call.state.period, set(draft_of(call.state).changes.removed)
    dates = (period.start, period.date_of(period.days - 1))
    done = Offer.objects.filter(document=call.document, status=Offer.Status.DONE, date__range=dates)
    return [
        _("Warning: this reverses a swap or claim. %(swap)s") % {"swap": describe(offer)}
        for offer in done.order_by("pk")
        if removed.intersection(taken_in(period, offer))
    ]


def _card(call: Call[RotaState]) -> list[str]:
    state, draft, was = call.state, draft_of(call.state), call.state.publication
    warnings = [*past_warning(draft), *budget_warnings(call, draft.problem, state.draft)]
    if was is None:
        shifts = "; ".join(map(wording.shift, state.shifts))
        times = _("Shifts: %(shifts)s.") % {"shifts": shifts}
        return [*warnings, times, *wording.days(state.period, state.shifts, state.draft)]
    warnings += [
        _("In a later period: %(text)s") % {"text": each.text}
        for each in broken_later(state, was, state.draft)
    ]
    retimed = [
        _("Shift now: %(shift)s.") % {"shift": wording.shift(s)}
        for s in state.shifts
        if s not in was.shifts
    ]
    if was.period != state.period:
        retimed.append(_("Time zone now: %(time_zone)s.") % {"time_zone": state.period.time_zone})
    ids = {shift.id for shift in state.shifts}
    retimed += [
        _("Shift dropped: %(name)s.") % {"name": s.id} for s in was.shifts if s.id not in ids
    ]
    return [*warnings, *retimed, *wording.changes(state.period, draft.changes)]


def budget_warnings(call: Call[RotaState], problem: Problem, roster: Roster) -> list[str]:
    """For a card only. To refuse instead would let an agent test any roster against the budget."""
    if (budget := call.state.budget) is None:
        return []
    verdict = check(wages.with_wages(problem, call.document.pk, budget), roster)
    warnings = [
        _("Warning: %(text)s") % {"text": each.text}
        for each in verdict.breaches
        if each.rule == budget.id
    ]
    if who := ", ".join(wages.unpaid(call.document.pk, sorted(each.person for each in roster))):
        warnings.append(
            _(
                "The wage budget cannot be checked, because there is no pay on record for "
                "%(people)s."
            )
            % {"people": who}
        )
    return warnings


def close_stale_offers(call: Call[RotaState], publication: Publication) -> None:
    """Those of a shift that has gone to someone else."""
    for offer in (each for each in offers(call, *UNSETTLED) if each.giver):
        going = moves(swap_of(publication.period, offer, offer.taker or offer.giver))[0]
        if publication.covers(offer.date) and not set(going) <= set(publication.roster):
            close(offer)


@rota.action(
    gettext_lazy("Start the next period"),
    writes=True,
    when=[
        When[RotaState](
            lambda viewer: viewer.state.publication is not None,
            gettext_lazy("Publish this period first."),
        )
    ],
    text_says_all=True,
)
def start_next_week(call: Call[RotaState], args: Input) -> Answer[Summary]:
    """Go on to the period after this one. People, shifts and recurring rules stay, and rest, runs
    and fairness carry over from what was published. set_period comes back."""
    following = call.state.period.following()
    published = call.state.publication_on(following.start)
    return turn_to(call, published.period if published else following)
