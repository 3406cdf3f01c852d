"""Whether a member may run an action now."""

from http import HTTPStatus
from typing import Any

from django.utils.translation import gettext as _

from handrail.actions.action import Action
from handrail.actions.reply import Refusal
from handrail.actions.workbench import Viewer
from handrail.history.models import Origin


def barrier(action: Action, viewer: Viewer[Any], origin: Origin) -> Refusal | None:
    """Why this person cannot run the action now, from there; None if they can."""
    name = {"name": action.name}
    if viewer.member.role not in action.roles:
        return Refusal.of(
            "role",
            _("`%(name)s` is not for your role in this document.") % name,
            _("Ask a member who is: %(roles)s.")
            % {"roles": ", ".join(str(viewer.workbench.roles[r]) for r in sorted(action.roles))},
            message=_("Your role here does not allow this."),
            http_status=HTTPStatus.FORBIDDEN,
        )
    if action.withheld is not None and origin != Origin.PAGE:
        return Refusal.of(
            "withheld",
            _("`%(name)s` is withheld from agents.") % name + f" {action.withheld}",
            _("The person can do it on the page."),
            message=_("This can be done only with the page's own controls."),
            http_status=HTTPStatus.FORBIDDEN,
        )
    if action.writes and not action.allows(viewer.level_from(origin)):
        return Refusal.of(
            "level",
            _("`%(name)s` makes changes, and this agent may only read.") % name,
            _("The person can do it on the page."),
            message=_("You may only read this."),
            http_status=HTTPStatus.FORBIDDEN,
        )
    if viewer.is_frozen(action):
        return Refusal.of(
            "archived",
            _("This document is archived, so it can be read but not changed."),
            _("Its owner can restore it on its page."),
        )
    for condition in action.when:
        if not viewer.meets(condition):
            reason = _("`%(name)s` does not exist now.") % name
            message = _("“%(title)s” is not possible just now.") % {"title": action.title}
            remedy = str(condition.unlock)
            message += f" {condition.message or remedy}"
            return Refusal.of("absent", reason, remedy, message=message)
    return None
