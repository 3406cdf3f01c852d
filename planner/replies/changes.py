"""The reply to a write: what it did to the tracks, or which protection refused it."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.actions import Answer, Fault, Next
from planner.engine.answers import Status
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.services.change import PlanChange, change_between
from planner.services.context import PlanContext
from planner.services.payloads import Survey
from planner.services.summary import summarise
from planner.state import Protection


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


def unsure_fault(protection: Protection, conditions: Sequence[str]) -> Fault:
    claim = _("%(track)s is protected, and this would leave it open.") % {"track": protection.name}
    remedy = _("Choose otherwise, record the permission first, or release the track.")
    return Fault(rule="protection", reason=only_if(claim, conditions), remedy=remedy)


def changed(
    was: PlanContext | None,
    context: PlanContext,
    surveys: tuple[Survey, Survey],
    done: str,
    steps: Sequence[Next] = (),
) -> Answer[PlanChange]:
    """`surveys` are from before and after. Of the terms, only those that changed are listed."""
    before, after = surveys
    old, plan = summarise(was, before) if was else None, summarise(context, after)
    unchanged = wording.term_lines(old) if old else []
    shifts = _shifts(context, before, after)
    lines = [done, *shifts, wording.track_counts(plan)]
    lines += (line for line in wording.term_lines(plan) if line not in unchanged)
    kept = (track for track in plan.tracks if track.protected_since)
    lines += wording.assumed(text for track in kept for text in track.assumed if text not in done)
    message = " ".join([done, *shifts])
    return Answer(_within_budget(lines), change_between(old, plan), steps, message=message)


def _shifts(context: PlanContext, before: Survey, after: Survey) -> list[str]:
    shifts = [
        (_("This closed: %(tracks)s."), Status.OPEN, Status.CLOSED),
        (_("This reopened: %(tracks)s."), Status.CLOSED, Status.OPEN),
    ]
    unsure = [c for c in after.having(Status.OPEN) if before.of(c).sure and not after.of(c).sure]
    named = wording.short_list(list(map(context.label, unsure)), 300)
    doubts = [_("Now open only on a further condition: %s.") % named] if unsure else []
    return doubts + [
        sentence % {"tracks": wording.short_list(names, 300)}
        for sentence, old, new in shifts
        if (names := [context.label(c) for c in after.having(new) if before.of(c).status == old])
    ]


def _within_budget(lines: list[str]) -> str:
    text = "\n".join(lines)
    if len(text) <= wording.PAGE_CHARACTERS:
        return text
    kept = text[: wording.PAGE_CHARACTERS].rpartition("\n")[0]
    return kept + "\n" + _("plan_status gives the rest.")
