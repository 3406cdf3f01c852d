"""Keeping something from an agent that shares the person's browser, such as private fields.

Until a session makes a WebMCP call, its person counts as present and nothing is asked. After that
they must give their passkey, their password or a fresh sign-in. That holds for a few minutes, and
only until the agent's next call.

For a button that shows something on the page:

    <form method="post">{% csrf_token %}
      {% include "approvals/presence.html" %}
      <button data-needs-proof>Show private fields</button>
    </form>

    if request.method == "POST" and presence.confirm(request): ...  # Remember the choice.
    show = chosen and presence.is_confirmed(request)                # Ask at every rendering.

For a whole page or a download, decorate its view with `@presence.required`. A button can also be
a plain link to `presence.url(back)`, which asks if it must and then goes back.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from handrail.accounts import agent_mark
from handrail.approvals import proof

MAX_AGE_SECONDS = 600
PURPOSE = "presence"


def is_confirmed(request: HttpRequest, within: float = MAX_AGE_SECONDS) -> bool:
    """Whether this request may be shown what an agent must not see."""
    return not proof.must_rule_out_agent(request) or agent_mark.confirmed_within(request, within)


def confirm(request: HttpRequest) -> bool:
    """Check a form that includes approvals/presence.html. If False, a message says why."""
    if is_confirmed(request):
        return True
    if not proof.given(request, purpose=PURPOSE):
        return False
    agent_mark.note_confirmation(request)
    return True


def url(back: str) -> str:
    """The page that asks for the proof, and then leads to `back`."""
    return reverse("confirm_presence", query={"next": back})


def required(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Send the person to confirm that they are there, before the view runs."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        posted = request.method == "POST"
        # A form that was opened in time may take a while to fill in.
        if is_confirmed(request, MAX_AGE_SECONDS * (3 if posted else 1)):
            return view(request, *args, **kwargs)
        if posted:
            text = _("Nothing was changed. Confirm that it is you, then send the form again.")
            messages.error(request, text)
        return redirect(url(request.get_full_path()))

    return guarded
