from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call
from handrail.actions.common import WhichVersion, add_call_tools, add_list_actions, undo
from rota.replies.summary import Summary, conclude
from rota.services import time_off
from rota.state import RotaState
from rota.workbench import rota

add_list_actions(rota)


@rota.action(gettext_lazy("Undo"), writes=True, approval=True, text_says_all=True)
def undo_to(call: Call[RotaState], args: WhichVersion) -> Answer[Summary]:
    """With no arguments, undo the last change. To go back further, give a version that list_actions
    showed. No undo passes a publication or a swap, and going back past a pin needs the manager's
    approval."""
    with time_off.telling_of_changes(call) as told:
        done = undo(call, args.version)
    return conclude(call, done, *told)


add_call_tools(rota)
