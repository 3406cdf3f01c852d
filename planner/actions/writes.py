"""What every write does around its own events: hold the protections, and say where it leads."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.actions import Answer, Call, Event, Fault, Next, Refusal
from planner.engine import answers
from planner.engine.answers import Status
from planner.engine.check import assumptions, faults_of_change, misfits
from planner.events import CatalogueChosen
from planner.replies import wording
from planner.services.context import Desk, as_faults
from planner.services.payloads import Aim, Survey
from planner.services.summary import Standing, standing
from planner.state import PlanState, Protection
from planner.tasks import reach_together, survey_tracks, weigh_pick

MAX_FAULTS = 12
_LOST = (Status.CLOSED, Status.IMPOSSIBLE)


def keep_edition(call: Call[PlanState], desk: Desk) -> None:
    """Tie a plan to the site's only catalogue, so that importing another does not move it."""
    if call.state.catalogue is None:
        call.record(CatalogueChosen(catalogue=desk.edition.pk, name=desk.catalogue.name))


def protection_fault(protection: Protection, status: Status, why: str = "") -> Fault:
    words = {"track": protection.name, "date": timezone.localdate(protection.since).isoformat()}
    cited = _("On %(date)s the student gave the instruction to protect %(track)s.") % words
    if status == Status.UNKNOWN:
        rule = "protection_unknown"
        effect = _("The search ran out of time before it could show that the track stays open.")
        remedy = _("Try again, or release it with protect_track, which the student must approve.")
        advice = _("Try again, or release the track.")
    else:
        rule = "protection"
        effect = " ".join([_("This would close it."), wording.clip(why)]).strip()
        remedy = _(
            "Choose otherwise, or release it with protect_track, which the student must approve."
        )
        advice = _("Choose otherwise, or release the track.")
    protected = _("%(track)s has been protected since %(date)s.") % words
    message = f"{protected} {effect} {advice}"
    return Fault(rule=rule, reason=f"{cited} {effect}", remedy=remedy, message=message)


def new_misfits(was: Desk, desk: Desk) -> list[Fault]:
    """The faults that a change of the plan's terms or degree gives to its courses."""

    def found(each: Desk) -> dict[tuple[str, str], answers.Fault]:
        faults = misfits(each.catalogue, replace(each.plan, first_open_term=1))
        return {(code, fault.rule): fault for code in faults for fault in faults[code]}

    old = found(was)
    remedy = _("Move or remove courses first.")
    reasons = [fault for key, fault in found(desk).items() if key not in old]
    return [Fault(rule=fault.rule, reason=fault.reason, remedy=remedy) for fault in reasons[:6]]


def protection_faults(
    call: Call[PlanState], was: Desk | None, desk: Desk, pick: tuple[str, int] | None = None
) -> list[Fault]:
    """One for each protection that is not shown to hold. If the change is a `pick`, they say why.

    One that an edit of the catalogue has already broken binds nothing, or it would freeze the plan.
    """
    if not desk.state.protected:
        return []
    before = call.compute(survey_tracks, was.situation) if was else Survey()
    after = call.compute(survey_tracks, desk.situation)
    codes = [
        code
        for code in desk.state.protected
        if (code in desk.catalogue.tracks or code in before.tracks)
        and after.of(code).status != Status.OPEN
        and before.of(code).status not in _LOST
    ]
    why = {c: _("That degree does not offer it.") for c in codes if c not in desk.catalogue.tracks}
    faults = [protection_fault(desk.state.protected[c], Status.CLOSED, why[c]) for c in why]
    codes = [code for code in codes if code not in why]
    if codes and was and pick:
        effect = call.compute(weigh_pick, was.pick(*pick, codes))
        why = {closed.track: closed.reason for closed in effect.closed}
    faults += (
        protection_fault(desk.state.protected[code], after.of(code).status, why.get(code, ""))
        for code in codes
    )
    return faults or _together_faults(call, was, desk)


def joint_status(call: Call[PlanState], desk: Desk, tracks: list[str]) -> Status:
    return call.compute(reach_together, Aim(situation=desk.situation, tracks=tracks)).status


def _together_faults(call: Call[PlanState], was: Desk | None, desk: Desk) -> list[Fault]:
    codes = next((codes for codes in desk.keep if codes[1:]), None)
    if not codes or (status := joint_status(call, desk, codes)) == Status.OPEN:
        return []
    if was and codes in was.keep and joint_status(call, was, codes) == Status.CLOSED:
        return []
    reason = _("The student gave the instruction to keep %(tracks)s possible together.") % {
        "tracks": wording.some([desk.label(code) for code in codes])
    }
    if status == Status.UNKNOWN:
        reason += " " + _("The search ran out of time before it could show that they are.")
        return [Fault(rule="protection_unknown", reason=reason, remedy=_("Try again."))]
    reason += " " + _("After this, no one schedule would finish them all.")
    remedy = _("Choose otherwise, or call protect_track with together false, which needs approval.")
    message = reason + " " + _("Choose otherwise, or keep each track on its own.")
    return [Fault(rule="protection_together", reason=reason, remedy=remedy, message=message)]


def change(
    call: Call[PlanState],
    was: Desk,
    events: Sequence[Event[PlanState]],
    *,
    done: str = "",
    in_past: bool = False,
) -> Answer[Standing]:
    """Record a change of courses, unless it breaks a rule or a protection. All faults are given."""
    keep_edition(call, was)
    call.record(*events)
    desk = Desk.of(call.state)
    plan = replace(desk.plan, first_open_term=1) if in_past else desk.plan
    faults = as_faults(faults_of_change(desk.catalogue, was.plan, plan)[:MAX_FAULTS])
    placed = [code for code, term in plan.courses.items() if was.plan.courses.get(code) != term]
    is_pick = len(placed) == 1 and desk.plan.without(*placed) == was.plan
    pick = (placed[0], plan.courses[placed[0]]) if is_pick else None
    if faults := faults + protection_faults(call, was, desk, pick):
        raise Refusal(*faults)
    lines = [done or wording.clip(" ".join(event.describe() for event in events))]
    if assumed := assumptions(desk.catalogue, plan, placed):
        lines += wording.assumed(["; ".join(assumed)])
    return conclude(call, was, " ".join(lines))


def conclude(
    call: Call[PlanState], was: Desk | None, done: str, steps: Sequence[Next] = ()
) -> Answer[Standing]:
    """Refuse the recorded change if it endangers a protected track, or give the resulting state."""
    desk = Desk.of(call.state)
    was = was if was and was.edition == desk.edition else None
    if faults := protection_faults(call, was, desk):
        raise Refusal(*faults)
    before = call.compute(survey_tracks, was.situation) if was else Survey()
    after = call.compute(survey_tracks, desk.situation)
    plan = standing(desk, call.state, after)
    lines = [done, *_shifts(desk, before, after), wording.tally(plan), *wording.term_lines(plan)]
    kept = (track for track in plan.tracks if track.protected_since)
    lines += wording.assumed(text for track in kept for text in track.assumed if text not in done)
    if not steps and (lost := _closed_by(before, after)):
        why = _("If the student wants it back.")
        steps = [Next(tool="explain_infeasibility", arguments={"track": lost[0]}, why=why)]
    message = " ".join([done, *_shifts(desk, before, after)])
    return Answer(_within_budget(lines), plan, steps, message=message)


def _closed_by(before: Survey, after: Survey) -> list[str]:
    return [code for code in after.having(Status.CLOSED) if before.of(code).status == Status.OPEN]


def _shifts(desk: Desk, before: Survey, after: Survey) -> list[str]:
    shifts = [
        (_("This closed: %(tracks)s."), Status.OPEN, Status.CLOSED),
        (_("This reopened: %(tracks)s."), Status.CLOSED, Status.OPEN),
    ]
    return [
        sentence % {"tracks": wording.some(names, 300)}
        for sentence, old, new in shifts
        if (names := [desk.label(c) for c in after.having(new) if before.of(c).status == old])
    ]


def _within_budget(lines: list[str]) -> str:
    text = "\n".join(lines)
    if len(text) <= wording.PAGE_CHARACTERS:
        return text
    kept = text[: wording.PAGE_CHARACTERS].rpartition("\n")[0]
    return kept + "\n" + _("plan_status gives the rest.")
