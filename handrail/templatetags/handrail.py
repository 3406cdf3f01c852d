"""`{% load handrail %}`: controls that run tools."""

import json
from collections.abc import Hashable
from typing import Any

from django import template
from django.conf import settings
from django.template import Context
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Action, workbench_named
from handrail.actions.access import barrier
from handrail.approvals import proof
from handrail.approvals.card import Card
from handrail.approvals.models import Approval, Given
from handrail.history.models import Origin
from handrail.pages import calls, fragments
from handrail.pages.accounts import first_admin
from handrail.pages.approvals import presence
from handrail.pages.shelf import shelf_of
from handrail.transports import forms

register = template.Library()
register.simple_tag(first_admin.is_needed, name="lacks_admin")


@register.simple_tag(takes_context=True)
def can(context: Context, tool: str) -> bool:
    """Whether the page's own controls can run `tool` now."""
    return barrier(_action(context, tool), context["viewer"], Origin.PAGE) is None


@register.inclusion_tag("handrail/forms/form.html", takes_context=True)
def tool_form(
    context: Context,
    tool: str,
    /,
    *,
    label: str = "",
    css: str = "",
    initial: dict[str, Any] | None = None,
    inspector: bool = False,
    **fixed: Any,
) -> dict[str, Any]:
    """A form made from the tool's schema; nothing while the tool does not exist."""
    action = _action(context, tool)
    return {
        "action": action if inspector or can(context, tool) else None,
        "fields": forms.fields(action.form_schema, fixed, initial),
        "fixed": as_json(fixed),
        "label": label or action.title,
        "css": css,
        "inspector": inspector,
    }


@register.simple_tag(takes_context=True)
def tool_button(
    context: Context, tool: str, /, *, label: str = "", css: str = "", **arguments: Any
) -> str:
    """A button that runs the tool on these arguments; nothing while the tool does not exist."""
    if not can(context, tool):
        return ""
    return format_html(
        '<button type="button" class="{}" data-tool="{}" data-arguments="{}">{}</button>',
        css,
        tool,
        as_json(arguments),
        label or _action(context, tool).title,
    )


@register.simple_tag(takes_context=True)
def latest_reply(context: Context, tool: str) -> calls.Logged | None:
    return calls.latest_reply(context["viewer"], tool)


@register.simple_tag(takes_context=True)
def tool_title(context: Context, tool: str) -> str:
    action = context["viewer"].workbench.actions.get(tool)
    return str(action.title) if action else tool


@register.inclusion_tag("approvals/proof.html", takes_context=True)
def proof_fields(context: Context, needs: str = "", purpose: str = proof.ACCOUNT) -> dict[str, Any]:
    """The password, passkey or sign-in that `proof.given` will look for in this form."""
    request = context["request"]
    ways = proof.ways(request, Given(needs or proof.required(request)), purpose)
    return {"ways": ways, "has_no_secret": proof.is_open_demo(request.user)}


@register.inclusion_tag("approvals/proof.html", takes_context=True)
def presence_fields(context: Context) -> dict[str, Any]:
    """What `presence.confirm` will look for, which is nothing while the person is confirmed."""
    if presence.is_confirmed(context["request"]):
        return {}
    return proof_fields(context, purpose=presence.PURPOSE)


@register.simple_tag(takes_context=True)
def card_of(context: Context, approval: Approval) -> Card:
    """With names in place of handles."""
    card, display = approval.card, context["viewer"].display
    changes, lifted = ([*map(display, lines)] for lines in (card.changes, card.lifted))
    return Card(title=display(card.title), changes=changes, lifted=lifted)


@register.simple_tag(takes_context=True)
def click_is_enough(context: Context) -> bool:
    return proof.required(context["request"]) == Given.CLICK


@register.simple_tag
def fragment(name: str, /, **values: Hashable) -> str:
    return fragments.render(name, **values)


@register.simple_tag(takes_context=True)
def part(context: Context, name: str, id: object, /, **values: Hashable) -> str:
    return fragments.part(str(id), fragments.render(name, **values), context["on_show"])


@register.simple_tag
def origin_trial() -> str:
    """Without a token for this site, Chrome offers WebMCP only behind a flag."""
    if not settings.ORIGIN_TRIAL:
        return ""
    return format_html('<meta http-equiv="origin-trial" content="{}">', settings.ORIGIN_TRIAL)


@register.inclusion_tag("handrail/item_controls.html", takes_context=True)
def item_controls(context: Context, app: str, kind: str, pk: int) -> dict[str, Any]:
    """Archive, Restore and Delete, on the page of a shelf's item that is not a document."""
    item = shelf_of(workbench_named(app)).find(context["request"].user, f"{kind}-{pk}")
    return {"item": item}


@register.filter
def origin_name(origin: str) -> str:
    """The other origins are the names of protocols, in every language."""
    names = {
        "page": _("page"),
        "inspector": _("inspector"),
        "assistant": pgettext("origin", "assistant"),
    }
    return names.get(origin, origin)


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _action(context: Context, tool: str) -> Action:
    workbench = context["viewer"].workbench
    if tool not in workbench.actions:
        raise template.TemplateSyntaxError(f"{workbench.name} has no action {tool!r}.")
    action: Action = workbench.actions[tool]
    return action
