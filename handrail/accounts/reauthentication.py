"""A fresh sign-in at the provider, as proof that the person is at the browser.

It is asked for one purpose, such as one approval, and works once.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from handrail.accounts.models import User

MAX_AGE_SECONDS = 120
# The agent can delete these from the address, so only the ID token's `auth_time` is believed.
AUTH_PARAMS = {"prompt": "login", "max_age": "0"}
_ROUNDING_SECONDS = 1
_PROOF = "provider_proof"


def is_offered_to(user: User) -> bool:
    return bool(settings.OIDC) and user.socialaccount_set.exists()  # type: ignore[attr-defined]


def begin(purpose: str = "") -> dict[str, Any]:
    """What waits in the session while the person is at the provider."""
    return {"purpose": purpose, "asked_at": _now()}


def is_fresh(begun: dict[str, Any], id_token: dict[str, Any]) -> bool:
    """Whether the provider says that the person signed in after they were sent there."""
    if not isinstance(auth_time := id_token.get("auth_time"), int | float):
        return False
    # By both clocks, since the provider's may run ahead of ours, or it may backdate `iat`.
    latest = max(_now(), id_token["iat"])
    return bool(latest - auth_time <= _now() - begun["asked_at"] + _ROUNDING_SECONDS)


def hold(request: HttpRequest, purpose: str) -> None:
    request.session[_PROOF] = {"purpose": purpose, "at": _now()}


def is_held(request: HttpRequest, purpose: str) -> bool:
    held = request.session.get(_PROOF)
    return bool(held and held["purpose"] == purpose and _now() - held["at"] < MAX_AGE_SECONDS)


def spend(request: HttpRequest, purpose: str) -> bool:
    return is_held(request, purpose) and bool(request.session.pop(_PROOF))


def _now() -> float:
    return timezone.now().timestamp()
