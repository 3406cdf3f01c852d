"""Hiding names from one's own pages and downloads."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Answer, Call, Input
from rota.models import Screen
from rota.state import RotaState
from rota.workbench import MANAGER, STAFF, rota


class Hidden(Input):
    hide: bool


@rota.action(
    gettext_lazy("Hide names"),
    writes=True,
    roles=[MANAGER, STAFF],
    shows_to=MANAGER,
    withheld=gettext_lazy("It keeps names from an agent that reads the page, so it is not a tool."),
)
def hide_private_fields(call: Call[RotaState], args: Hidden) -> Answer[Hidden]:
    """Have one's own pages and downloads made without even names."""
    if args.hide:
        Screen.objects.get_or_create(member=call.member)
    else:
        Screen.objects.filter(member=call.member).delete()
    return Answer(_("Names are hidden.") if args.hide else _("Names are shown."), args)
