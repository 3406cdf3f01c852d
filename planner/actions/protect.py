"""Protecting a track, and releasing it."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Fault, Input, Next, Refusal
from planner.actions.arguments import TrackName, write_action
from planner.actions.writes import conclude, joint_status, pin_edition, survey
from planner.engine.answers import Status
from planner.events import TogetherSet, TrackProtected, TrackReleased
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.lookup import find
from planner.state import PlanState


class Instruction(Input):
    track: TrackName
    release: Annotated[
        bool, Field(description="True lifts the protection, once the student has approved.")
    ] = False
    together: Annotated[
        bool | None,
        Field(
            description="True: all protected tracks must fit in one schedule. False: each alone."
        ),
    ] = None


@write_action(gettext_lazy("Protect a track"), roles=["owner"], approval=True)
def protect_track(call: Call[PlanState], args: Instruction) -> Answer[PlanChange]:
    """Keep a track (a major or minor) reachable: any change that would close it is then refused,
    whoever asks. Releasing it again needs the student's approval."""
    context = PlanContext.of(call)
    names = {code: protection.name for code, protection in call.state.protected.items()}
    names |= {code: track.name for code, track in context.catalogue.tracks.items()}
    code = find(args.track, names, "track", _("track"))
    switches = args.together not in (None, call.state.together)
    done = []
    if args.release:
        done.append(_release(call, code))
    elif code not in call.state.protected or not switches:
        done.append(_protect(call, context, code))
    if switches:
        call.record(mode := TogetherSet(together=bool(args.together)))
        done.append(mode.describe())
    if not args.release:
        _check_together(call)
    steps = []
    if len(call.state.protected) > 1 and args.together is None and not call.state.together:
        why = _("Only if the student means to finish all the protected tracks, not just one.")
        both = {"track": next(iter(call.state.protected)), "together": True}
        steps.append(Next(tool="protect_track", arguments=both, why=why))
    return conclude(call, context, " ".join(done), steps)


def _check_together(call: Call[PlanState]) -> None:
    context = PlanContext.of(call)
    codes = context.kept_together
    if codes and joint_status(call, context, codes) == Status.CLOSED:
        names = wording.short_list([context.label(code) for code in codes])
        fault = Fault(
            rule="tracks_not_together",
            reason=_("No one schedule finishes all of: %(tracks)s.") % {"tracks": names},
            remedy=_("Protect each on its own, or make room first."),
        )
        ask = {"track": codes[0], "also": codes[1:5]}
        raise Refusal(fault, next=[Next(tool="explain_infeasibility", arguments=ask)])


def _protect(call: Call[PlanState], context: PlanContext, code: str) -> str:
    words = {"track": context.label(code)}
    if code in call.state.protected:
        reason = _("%(track)s is already protected.") % words
        raise Refusal.of("already_protected", reason, _("Nothing is needed."))
    reach = survey(call, context).of(code)
    if (status := reach.status) != Status.OPEN:
        reason, remedy = _why_not(status)
        if reach.terms_needed:
            reason = "%(track)s: " + wording.too_long(reach.terms_needed)
            remedy = _("First give the plan more terms, or choose its degree.")
        raise Refusal.of(
            f"track_{status}",
            reason % words,
            remedy,
            next=[Next(tool="explain_infeasibility", arguments={"track": code})],
        )
    pin_edition(call, context)
    call.record(TrackProtected(track=code, name=context.label(code)))
    done = _("%(track)s is protected: any change that would close it will be refused.") % words
    if conditions := reach.assumed:
        claim = _("%(track)s is open.") % words
        return only_if(claim, conditions, unproved=reach.unproved) + " " + done
    return done


def _why_not(status: Status) -> tuple[str, str]:
    return {
        Status.CLOSED: (
            _("%(track)s is already closed by this plan."),
            _("Reopen it first, by one of its ways out."),
        ),
        Status.IMPOSSIBLE: (
            _("%(track)s cannot be finished even from an empty plan."),
            _("That is a problem of the catalogue: tell the registrar."),
        ),
        Status.UNKNOWN: (
            _("The search ran out of time before it could show that %(track)s is open."),
            _("Try again."),
        ),
    }[status]


def _release(call: Call[PlanState], code: str) -> str:
    protected = call.state.protected
    if code not in protected:
        names = wording.short_list([each.name for each in protected.values()]) or _("none")
        remedy = _("Protected: %(tracks)s.") % {"tracks": names}
        raise Refusal.of("not_protected", _("It is not protected."), remedy)
    words = {"track": protected[code].name}
    call.confirm(
        _("Stop protecting %(track)s") % words,
        [_("Courses that close %(track)s can then be added.") % words],
    )
    call.record(TrackReleased(track=code, name=protected[code].name))
    return _("%(track)s is no longer protected.") % words
