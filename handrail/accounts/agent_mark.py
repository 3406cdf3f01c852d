"""The mark that a session gets with its first WebMCP call, and keeps until it ends.

It is on the session, so every tab has it, whatever origin later calls claim. An agent can also
sign out and in again where that takes no secret, so the account remembers its last such call.
"""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone

from handrail.accounts.models import User

REMEMBERED_FOR = timedelta(days=1)
_PRECISION = timedelta(hours=1)
_MARKED, _CONFIRMED_AT = "agent_seen", "confirmed_at"


def is_set(request: HttpRequest) -> bool:
    return _MARKED in request.session


def note_call(request: HttpRequest, user: User) -> None:
    now = timezone.now()
    if not is_set(request):
        request.session[_MARKED] = True
        request.session.save()  # The call's card can be pressed before its reply is sent.
    if not user.agent_seen_at or now - user.agent_seen_at > _PRECISION:
        User.objects.filter(pk=user.pk).update(agent_seen_at=now)


def inherit(request: HttpRequest, user: User) -> None:
    """For a sign-in that took no secret, and so may have been the agent's."""
    if user.agent_seen_at and timezone.now() - user.agent_seen_at < REMEMBERED_FOR:
        request.session[_MARKED] = True


def note_confirmation(request: HttpRequest) -> None:
    request.session[_CONFIRMED_AT] = timezone.now().timestamp()


def forget_confirmation(request: HttpRequest) -> None:
    request.session.pop(_CONFIRMED_AT, None)


def confirmed_within(request: HttpRequest, seconds: float) -> bool:
    confirmed_at: float = request.session.get(_CONFIRMED_AT, 0)
    return timezone.now().timestamp() - confirmed_at < seconds
