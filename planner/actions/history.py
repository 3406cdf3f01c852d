"""A plan's history, and undo."""

from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call
from handrail.actions.common import WhichVersion, add_call_tools, add_list_actions, undo
from planner.actions.arguments import EVERYONE
from planner.actions.status import without_catalogue
from planner.actions.writes import conclude
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.state import PlanState
from planner.workbench import planner

add_list_actions(planner, roles=EVERYONE)


@planner.action(gettext_lazy("Undo"), writes=True, approval=True, text_says_all=True)
def undo_to(call: Call[PlanState], args: WhichVersion) -> Answer[PlanChange]:
    """With no arguments, undo the last change. To go back further, give a version that list_actions
    showed. Going back past a protection needs the student's approval."""
    was = PlanContext.find(call)
    done = undo(call, args.version)
    if PlanContext.find(call) is None:
        empty = without_catalogue(call)
        return Answer(f"{done}\n{empty.text}", PlanChange(), empty.next, message=done)
    return conclude(call, was, done)


add_call_tools(planner)
