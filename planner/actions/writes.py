"""The steps that all writes share: check the rules and the protected tracks, then reply."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from handrail.actions import Answer, Call, Event, Fault, Next, Refusal, Viewer
from planner.engine.answers import Status
from planner.engine.catalogue import is_placeholder
from planner.engine.check import assumptions, distinct_faults, faults_of_change, permissions_wanted
from planner.events import CatalogueChosen
from planner.replies import wording
from planner.replies.changes import changed, protection_fault, unsure_fault
from planner.replies.conditions import provided
from planner.services.change import PlanChange
from planner.services.context import PlanContext, as_faults
from planner.services.payloads import GoalQuery, Survey
from planner.state import PlanState
from planner.tasks import reach_together, survey_tracks, weigh_pick

MAX_FAULTS = 12
MAX_OFFERED = 2
_LOST = (Status.CLOSED, Status.IMPOSSIBLE)


def pin_edition(call: Call[PlanState], context: PlanContext) -> None:
    """Tie a plan to the site's only catalogue, so that importing another does not move it."""
    if call.state.catalogue is None:
        call.record(CatalogueChosen(catalogue=context.edition.pk, name=context.catalogue.name))


def survey(call: Call[PlanState], context: PlanContext | None) -> Survey:
    """The status of each track. A write needs it several times, so it is fetched once."""
    if context is None:
        return Survey()
    fetched, solver_input = call.cached(_surveys), context.solver_input
    if (key := solver_input.model_dump_json()) not in fetched:
        fetched[key] = call.compute(survey_tracks, solver_input)
    return fetched[key]


def _surveys(viewer: Viewer[PlanState]) -> dict[str, Survey]:
    return {}


def new_violations(was: PlanContext, context: PlanContext) -> list[Fault]:
    """The faults that a change of the plan's terms or degree gives to its courses."""

    def found(each: PlanContext) -> dict[tuple[object, str], str]:
        plan = replace(each.plan, first_open_term=1)
        return distinct_faults(each.catalogue, plan, plan.courses)

    old, remedy = found(was), _("Move or remove courses first.")
    new = [(key[1], reason) for key, reason in found(context).items() if key not in old]
    return [Fault(rule=rule, reason=reason, remedy=remedy) for rule, reason in new[:6]]


def protection_faults(
    call: Call[PlanState],
    was: PlanContext | None,
    context: PlanContext,
    pick: tuple[str, int] | None = None,
) -> list[Fault]:
    """A fault for each protected track that is not shown to stay open. With `pick`, it says why.

    A track that a catalogue edit has already closed is skipped, or the plan could never change.
    """
    if not context.state.protected:
        return []
    before = survey(call, was)
    after = survey(call, context)
    codes = [
        code
        for code in context.state.protected
        if (code in context.catalogue.tracks or code in before.tracks)
        and after.of(code).status != Status.OPEN
        and before.of(code).status not in _LOST
    ]
    why = {
        c: _("That degree does not offer it.") for c in codes if c not in context.catalogue.tracks
    }
    faults = [protection_fault(context.state.protected[c], Status.CLOSED, why[c]) for c in why]
    codes = [code for code in codes if code not in why]
    if codes and was and pick:
        effect = call.compute(weigh_pick, was.pick(*pick, codes))
        why = {closed.track: closed.reason for closed in effect.closed}
    faults += (
        protection_fault(context.state.protected[code], after.of(code).status, why.get(code, ""))
        for code in codes
    )
    faults += (
        unsure_fault(protection, after.of(code).assumed)
        for code, protection in context.state.protected.items()
        if before.of(code).sure and after.of(code).status == Status.OPEN and not after.of(code).sure
    )
    return faults or _together_faults(call, was, context)


def joint_status(call: Call[PlanState], context: PlanContext, tracks: list[str]) -> Status:
    return call.compute(
        reach_together, GoalQuery(solver_input=context.solver_input, tracks=tracks)
    ).status


def _together_faults(
    call: Call[PlanState], was: PlanContext | None, context: PlanContext
) -> list[Fault]:
    codes = context.kept_together
    if not codes or (status := joint_status(call, context, codes)) == Status.OPEN:
        return []
    if was and codes in was.keep and joint_status(call, was, codes) == Status.CLOSED:
        return []
    sentence = _("The student gave the instruction to keep %(tracks)s possible together.")
    reason = sentence % {"tracks": wording.short_list([context.label(code) for code in codes])}
    if status == Status.UNKNOWN:
        reason += " " + _("The search ran out of time before it could show that they are.")
        return [Fault(rule="protection_unknown", reason=reason, remedy=_("Try again."))]
    reason += " " + _("After this, no one schedule would finish them all.")
    remedy = _("Choose otherwise, or call protect_track with together false, which needs approval.")
    message = reason + " " + _("Choose otherwise, or keep each track on its own.")
    return [Fault(rule="protection_together", reason=reason, remedy=remedy, message=message)]


def change(
    call: Call[PlanState],
    was: PlanContext,
    events: Sequence[Event[PlanState]],
    *,
    done: str = "",
    in_past: bool = False,
    excused: Collection[str] = (),
) -> Answer[PlanChange]:
    """Record a change of courses, unless it breaks a rule or a protection. All faults are given."""
    pin_edition(call, was)
    call.record(*events)
    context = PlanContext.of(call)
    plan = replace(context.plan, first_open_term=1) if in_past else context.plan
    found = faults_of_change(context.catalogue, was.plan, plan)
    faults = as_faults([fault for fault in found if fault.rule not in excused][:MAX_FAULTS])
    placed = [code for code, term in plan.courses.items() if was.plan.courses.get(code) != term]
    is_pick = len(placed) == 1 and context.plan.without(*placed) == was.plan
    pick = (placed[0], plan.courses[placed[0]]) if is_pick else None
    if faults := faults + protection_faults(call, was, context, pick):
        raise Refusal(*faults, next=permission_steps(context, {c: plan.courses[c] for c in placed}))
    done = done or wording.clip(" ".join(event.describe() for event in events))
    done = provided(done, assumptions(context.catalogue, context.plan, placed))
    return changed(was, context, (survey(call, was), survey(call, context)), done)


def permission_steps(context: PlanContext, courses: Mapping[str, int]) -> list[Next]:
    """For a course that lacks what a permission could replace, both ways to get it."""
    catalogue, plan = context.catalogue, context.plan
    given, earned = _("Only if the student has it."), _("To meet its rule with courses.")
    for code, term in courses.items():
        if wanted := permissions_wanted(catalogue, plan, code, term):
            records = ({"course": code, "condition": text} for text in wanted[:MAX_OFFERED])
            return [
                Next(tool="explain_requirement", arguments={"course": code}, why=earned),
                *(Next(tool="record_permission", arguments=each, why=given) for each in records),
            ]
    return []


def require_real(code: str) -> None:
    """Only a real course can be on the student's record."""
    if is_placeholder(code):
        reason = _("A placeholder is not a course.")
        raise Refusal.of("placeholder", reason, _("Swap it for the real one first."))


def conclude_fact(call: Call[PlanState], was: PlanContext, lines: list[str]) -> Answer[PlanChange]:
    """Give the state after something that has happened, which no rule or protection can refuse."""
    context = PlanContext.of(call)
    before, after = survey(call, was), survey(call, context)
    old = distinct_faults(was.catalogue, was.plan, was.plan.courses)
    found = distinct_faults(context.catalogue, context.plan, context.plan.courses)
    new = [reason for key, reason in found.items() if key not in old]
    notes = [_("No longer fits: %s") % wording.short_list(new)] if new else []
    if lost := [
        protection.name
        for code, protection in context.state.protected.items()
        if after.of(code).status in _LOST and before.of(code).status not in _LOST
    ]:
        sentence = _("A protection cannot change what has happened: %(tracks)s is now closed.")
        notes.append(sentence % {"tracks": wording.short_list(lost)})
    return changed(was, context, (before, after), " ".join([*lines, *notes]))


def conclude(
    call: Call[PlanState], was: PlanContext | None, done: str, steps: Sequence[Next] = ()
) -> Answer[PlanChange]:
    """Refuse the recorded change if it endangers a protected track, or give the resulting state."""
    context = PlanContext.of(call)
    was = was if was and was.edition == context.edition else None
    if faults := protection_faults(call, was, context):
        raise Refusal(*faults)
    return changed(was, context, (survey(call, was), survey(call, context)), done, steps)
