"""Declaring majors and minors."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Next, Refusal
from planner.actions.arguments import TrackName, write_action
from planner.actions.writes import conclude, pin_edition
from planner.engine.answers import Status
from planner.events import TrackDeclared
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.lookup import find
from planner.services.payloads import GoalQuery
from planner.state import PlanState
from planner.tasks import reach_together

MAX_DECLARED = 5


class Declaration(Input):
    track: TrackName
    withdraw: Annotated[bool, Field(description="True takes the declaration back.")] = False


@write_action(gettext_lazy("Declare a track"))
def declare_track(call: Call[PlanState], args: Declaration) -> Answer[PlanChange]:
    """Record that the student has declared a major or minor; set_plan gives their degree. The
    audit then covers all that is declared together, and routes finish it all. It refuses no later
    change: protect_track does that."""
    context, declared = PlanContext.of(call), call.state.declared
    names = declared | {code: track.name for code, track in context.catalogue.tracks.items()}
    code = find(args.track, names, "track", _("track"))
    name = declared.get(code) or context.label(code)
    if (code in declared) != args.withdraw:
        reason = _("%s is not declared.") if args.withdraw else _("%s is already declared.")
        raise Refusal.of("declaration", reason % name, _("Nothing is needed."))
    if not args.withdraw and len(declared) >= MAX_DECLARED:
        reason = _("A plan can declare at most %d tracks.") % MAX_DECLARED
        raise Refusal.of("too_many_declared", reason, _("Withdraw one first."))
    pin_edition(call, context)
    call.record(event := TrackDeclared(track=code, name=name, declared=not args.withdraw))
    if args.withdraw:
        return conclude(call, context, event.describe())
    outcome, step = _outcome(call, name)
    return conclude(call, context, outcome, [step])


def _outcome(call: Call[PlanState], name: str) -> tuple[str, Next]:
    context = PlanContext.of(call)
    codes = context.declared
    reach = call.compute(reach_together, GoalQuery(solver_input=context.solver_input, tracks=codes))
    words = {"name": name, "all": wording.short_list(list(map(context.label, codes)))}
    if reach.status == Status.CLOSED:
        text = _("Declared %(name)s, but no schedule finishes all that is declared: %(all)s.")
        ask = {"track": codes[0], "also": codes[1:]}
        return text % words, Next(tool="explain_infeasibility", arguments=ask)
    if reach.status == Status.OPEN:
        claim = _("Declared %(name)s, and all that is declared can be finished.") % words
        return only_if(claim, reach.assumed, unproved=reach.unproved), Next(tool="audit_track")
    text = _("Declared %(name)s; time ran out to check that it can be finished.")
    return text % words, Next(tool="audit_track")
