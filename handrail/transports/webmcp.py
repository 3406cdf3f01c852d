"""The generated half of the browser bundle: what static/handrail/ needs to know of a document."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.translation import gettext as _

from handrail.actions import Action, Viewer
from handrail.actions.reply import REPLY_SCHEMA
from handrail.actions.tool_schema import is_simplified


def manifest(request: HttpRequest, viewer: Viewer[Any], exposed_to: list[str]) -> dict[str, Any]:
    """Every action is described once, here. The page's status then names those that exist."""
    workbench, document = viewer.workbench, viewer.document
    actions = workbench.actions_beside(viewer.member.role)
    return {
        "api": f"/api/{workbench.name}/{document.pk}",
        "live": reverse("live", args=[workbench.name, document.pk]),
        "events": reverse("events"),
        "document": document.pk,
        "csrf": {"cookie": settings.CSRF_COOKIE_NAME, "token": get_token(request)},
        "waitSeconds": settings.CALL_WAIT_SECONDS,
        "actions": {action.name: _describe(action) for action in actions},
        "outputSchema": REPLY_SCHEMA,
        "everyTool": [tool.name for tool in viewer.possible_tools()],
        "exposedTo": exposed_to,
        "words": {
            "lost": _(
                "The site could not be reached, so it is not known whether this was done. "
                "Read the document before you call again."
            ),
            "lostOnPage": _(
                "The site could not be reached, so it is not known whether this was done. "
                "Reload the page to see."
            ),
            "unsendable": _("Nothing was changed. The arguments cannot be written as JSON."),
            "cancelled": _("Nothing was changed. The call was cancelled."),
            "close": _("Close"),
            "copied": _("Copied"),
            "saving": _("Saving…"),
            "saved": _("Saved"),
            "unsaved": _("Not saved"),
        },
    }


def _describe(action: Action) -> dict[str, Any]:
    exact = {"formSchema": action.input_schema} if is_simplified(action.input_schema) else {}
    return {**action.descriptor(), **exact, "textSaysAll": action.text_says_all}
