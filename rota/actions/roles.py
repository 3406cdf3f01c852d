"""Roles, and who may cover them."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Refusal
from rota.actions.arguments import RoleId, role_of, skill_of
from rota.engine.entities import Name, Role
from rota.engine.roles import roles_open_to
from rota.engine.rules.cover import Coverage
from rota.engine.rules.presence import Pinned
from rota.engine.wording import listed
from rota.events.roles import RoleRemoved, RoleSet
from rota.replies.summary import Summary, conclude
from rota.services.roles import forced_role_warning
from rota.state import RotaState
from rota.workbench import rota


class RoleInput(Input):
    role: RoleId
    covered_by: Annotated[
        list[Name],
        Field(max_length=40, description="Skills, such as a higher band, that may fill it."),
    ] = []
    remove: Annotated[bool, Field(description="Make it a plain skill again.")] = False


@rota.action(gettext_lazy("Save the role"), writes=True, text_says_all=True)
def set_role(call: Call[RotaState], args: RoleInput) -> Answer[Summary]:
    """Make a skill a role, or say which other skills may cover it. Whoever can fill a role fills
    exactly one on each shift. A cover rule with `role` makes its role by itself."""
    state = call.state
    if args.remove:
        return _remove(call, role_of(state, args.role))
    name = skill_of(state, args.role, "role")
    covers = {skill_of(state, each, "covered_by") for each in args.covered_by} - {name}
    event = RoleSet(role=Role(id=name, covered_by=tuple(sorted(covers))))
    if state.roles.get(name) != event.role:
        call.record(event)
    roles = call.state.roles.values()
    able = [who for who, each in state.people.items() if name in roles_open_to(each, roles)]
    who = _("It can be filled by %(people)s.") % {"people": listed(able) or _("nobody")}
    return conclude(call, event.describe(), who, *forced_role_warning(call.state))


def _remove(call: Call[RotaState], name: str) -> Answer[Summary]:
    naming = [
        str(number)
        for number, rule in call.state.rules.items()
        if isinstance(rule, Coverage | Pinned) and rule.role == name
        if rule.carried(call.state.period.start)
    ]
    if naming:
        reason = _("These rules ask for that role: %(rules)s.") % {"rules": listed(naming)}
        raise Refusal.of("role", reason, _("Change or remove them first."))
    call.record(event := RoleRemoved(role=name))
    return conclude(call, event.describe())
