"""Undo, the list of changes, and the tools for a call that is waiting."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, Refusal
from handrail.actions.common import WhichVersion, add_call_tools, add_list_actions, undo
from lessonplan.replies.readiness import WorkOrder, assess
from lessonplan.services import editing, units
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan

add_list_actions(lessonplan)


@lessonplan.action(gettext_lazy("Undo"), writes=True, approval=True)
def undo_to(call: Call[PlanState], args: WhichVersion) -> Answer[WorkOrder]:
    """With no arguments, undo the last change. To go back further, give a version that list_actions
    showed. Changing a locked section this way needs the teacher's approval."""
    titles, given = call.state.titles, units.held_in(call.state)
    done = undo(call, args.version)
    if editing.in_a_unit(call) and (
        units.held_in(call.state) != given or units.is_unsettled(call.state)
    ):
        reason = _("The unit's schedule has changed since then, and this plan must follow it.")
        raise Refusal.of("unit", reason, _("Choose a later version, or take it out of the unit."))
    if call.state.titles and call.state.titles != titles:
        editing.save_title(call, call.state.titles[1])
    elif titles and not call.state.titles:
        editing.save_title(call, titles[0])
    readiness = assess(call)
    return Answer(f"{done}\n{readiness.text}", readiness.order, readiness.next, message=done)


add_call_tools(lessonplan)
