"""How far each track has come, and how long it can wait."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, WhichPage
from planner.actions.arguments import TrackOrDeclared, named_or_declared, read_action
from planner.engine.answers import Status
from planner.engine.check import listed
from planner.replies import wording
from planner.replies.audit import audit_head, audit_lines
from planner.services.context import PlanContext
from planner.services.payloads import Deadlines, Detail
from planner.services.stages import stages
from planner.state import PlanState
from planner.tasks import detail_track, find_deadlines


class WhichTrack(Input):
    track: TrackOrDeclared = None
    graph: Annotated[
        bool, Field(description="Also give the prerequisite graph, which is long, in `data`.")
    ] = False
    page: PageNumber = 1


@read_action(gettext_lazy("Audit a track"))
def audit_track(call: Call[PlanState], args: WhichTrack) -> Answer[Detail]:
    """The degree audit: match the plan's courses to the requirements of a track and of the plan's
    degree, and say what is met and what is still short. Declared tracks are audited together. It
    tells earned, in-progress, planned and unverified courses apart."""
    context = PlanContext.of(call)
    code = named_or_declared(context, args.track)[0]
    found = stages(call, context)
    detail = call.compute(detail_track, context.about(code))
    graph = detail.graph if args.graph else None
    begun = {course: stage for course, stage in found.items() if stage != "planned"}
    detail = detail.model_copy(update={"stages": begun, "graph": graph})
    if (audit := detail.audit) is None:
        text = _("The audit of %(track)s ran out of time. Try again.")
        return Answer(text % {"track": context.label(code)}, detail)
    codes = audit.tracks or (code,)
    status = detail.together.status if detail.together and codes[1:] else detail.status
    head = audit_head(listed(map(context.label, codes), _("together with")), status, detail)
    text = wording.paged(head, audit_lines(context, detail, found, len(head)), args.page)
    if audit.complete:
        return Answer(text, detail)
    tool = "plan_for_track" if status == Status.OPEN else "explain_infeasibility"
    ask = {"track": codes[0], **({"also": list(codes[1:])} if codes[1:] else {})}
    return Answer(text, detail, [Next(tool=tool, arguments=ask)])


@read_action(gettext_lazy("List the last safe moments"))
def list_deadlines(call: Call[PlanState], args: WhichPage) -> Answer[Deadlines]:
    """For each open track, the last safe moment: what must be added by which term, or the track
    closes. The most urgent come first."""
    context = PlanContext.of(call)
    found = call.compute(find_deadlines, context.solver_input)
    due = sorted(
        (each.term, context.label(c), each.text) for c, each in found.tracks.items() if each
    )
    lines = [f"{name}: {text}." for _term, name, text in due]
    unhurried = [context.label(code) for code, each in found.tracks.items() if each is None]
    lines += wording.full_list(_("Need no particular course"), unhurried)
    head = _("Open tracks: %(count)d.") % {"count": len(found.tracks)}
    if not found.complete:
        head += " " + _("The search ran out of time, so some are left out.")
    return Answer(wording.paged(head, lines, args.page), found)
