"""Publishing a period, and going on to the next."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, Input, Refusal, Viewer, When
from rota.actions.setup import turn_to
from rota.engine.check import changes, check
from rota.engine.entities import Period, Roster, Shift
from rota.engine.problem import Problem
from rota.engine.results import Changes
from rota.engine.swaps import held, moves
from rota.engine.wording import listed, n_people
from rota.events import Published
from rota.formats import wording
from rota.models import Offer
from rota.replies.contracts import contract_warning
from rota.replies.summary import Summary, conclude, past_warning
from rota.services import gaps, knock_on, mail, notices, wages
from rota.services.drafts import days_gone, draft_of
from rota.services.other_rotas import hold_shared_people
from rota.services.problems import as_published, with_published
from rota.services.roles import forced_role_warning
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
    state = viewer.state
    if not (state.current or state.repair):
        return False
    draft = draft_of(state)
    if draft.repaired:
        own = any(each.period == state.period for each in draft.repaired)
        return draft.verdict.valid or not own
    return state.current and draft.unpublished and draft.verdict.valid


READY = When[RotaState](
    _is_ready,
    gettext_lazy(
        "It needs a draft that keeps the hard rules, was solved or kept since they "
        "last changed, and is not yet published."
    ),
)


@rota.action(gettext_lazy("Publish"), writes=True, when=[READY], approval=True, text_says_all=True)
def publish_roster(call: Call[RotaState], args: Input) -> Answer[Summary]:
    """Show the draft to staff; or, after a repair, every period that it changed. The reply says
    who gets no email about it. The manager must approve a card that lists every change. It cannot
    be undone."""
    state = call.state
    hold_shared_people(state)
    if not _is_ready(call):
        reason = _("Another rota has just published a shift that clashes with this draft.")
        raise Refusal.of("busy", reason, _("Solve again."))
    repaired = draft_of(state).repaired
    card = _repair_card(call, repaired) if repaired else _draft_card(call)
    drafts = [Published(period=p.period, shifts=p.shifts, roster=p.roster) for p in repaired]
    drafts = drafts or [Published(period=state.period, shifts=state.shifts, roster=state.draft)]
    card = [
        *gaps.warnings(call, [each.period for each in drafts]),
        *knock_on.warnings(call, drafts),
        *card,
    ]
    editions = [_publish(call, each) for each in drafts]
    affected = notices.affected(*editions)
    unreached = mail.unreached(call.document, affected)
    when = listed(wording.period(each.period) for each in drafts)
    call.confirm(_("Publish %(when)s") % {"when": when}, [*unreached, *card])
    notices.shifts_changed(call.document, *editions)
    if len(editions) == 1:
        done = _("Published edition %(edition)s of %(when)s. It changes the shifts of %(people)s.")
    else:
        done = _("Published the repair of %(when)s. It changes the shifts of %(people)s.")
    facts = {"edition": editions[0][1].edition, "when": when, "people": n_people(len(affected))}
    return conclude(call, done % facts, *unreached)


def _publish(call: Call[RotaState], event: Published) -> notices.Edition:
    was = call.state.publication_on(event.period.start)
    call.record(event)
    now = call.state.publication_on(event.period.start)
    assert now is not None
    close_stale_offers(call, now)
    return was, now


def _draft_card(call: Call[RotaState]) -> list[str]:
    past, made = _changes_to_the_past(call), draft_of(call.state).changes
    return [*past, *_reversed_swaps(call, call.state.period, made), *_card(call)]


def _repair_card(call: Call[RotaState], repaired: list[Publication]) -> list[str]:
    then = with_published(call.state, *repaired)
    was = {each.period.start: each for each in call.state.published}
    warnings, lines = [], []
    for each in repaired:
        old = was[each.period.start]
        made = changes(old.roster, each.roster)
        warnings += _reversed_swaps(call, each.period, made)
        if call.state.budget:
            warnings += budget_warnings(call, as_published(then, each), each.roster)
        lines += [
            *_retimed(old, each.period, each.shifts),
            *wording.changes(each.period, made, each.shifts),
        ]
    return [*dict.fromkeys(warnings), *lines]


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


def _reversed_swaps(call: Call[RotaState], period: Period, made: Changes) -> list[str]:
    removed, dates = made.removed, (period.start, period.last)
    done = Offer.objects.filter(document=call.document, status=Offer.Status.DONE, date__range=dates)
    return [
        _("Warning: this reverses a swap or claim. %(swap)s") % {"swap": describe(offer)}
        for offer in done.order_by("pk")
        if any(held(removed, e) and not held(made.added, e) for e in taken_in(period, offer))
    ]


def _card(call: Call[RotaState]) -> list[str]:
    state, draft, was = call.state, draft_of(call.state), call.state.publication
    warnings = [*past_warning(draft), *budget_warnings(call, draft.problem, state.draft)]
    warnings += contract_warning(draft.problem.grid(), state.draft)
    if was is None:
        shifts = "; ".join(map(wording.shift, state.shifts))
        times = _("Shifts: %(shifts)s.") % {"shifts": shifts}
        return [
            *warnings,
            *forced_role_warning(state),
            times,
            *wording.days(state.period, state.shifts, state.draft),
        ]
    warnings += [
        _("In a later period: %(text)s") % {"text": each.text}
        for each in broken_later(state, was, state.draft)
    ]
    retimed = _retimed(was, state.period, state.shifts)
    return [*warnings, *retimed, *wording.changes(state.period, draft.changes, state.shifts)]


def _retimed(was: Publication, period: Period, shifts: tuple[Shift, ...]) -> list[str]:
    new = (each for each in shifts if each not in was.shifts)
    lines = [_("Shift now: %(shift)s.") % {"shift": wording.shift(each)} for each in new]
    if was.period != period:
        lines.append(_("Time zone now: %(time_zone)s.") % {"time_zone": period.time_zone})
    ids = {shift.id for shift in shifts}
    dropped = (each.id for each in was.shifts if each.id not in ids)
    return lines + [_("Shift dropped: %(name)s.") % {"name": name} for name in dropped]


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
        if publication.covers(offer.date) and not all(held(publication.roster, e) for e in going):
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
