"""Signing in through the institution's OpenID Connect provider.

The provider says who someone is. Which account that is, and its roles, are decided by this site.
"""

import logging
from typing import Any, NoReturn

from allauth.account.signals import user_logged_in
from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from requests import RequestException

from handrail.accounts import agent_mark, reauthentication
from handrail.accounts.models import User
from handrail.accounts.oidc_accounts import NoAccount, account_for

logger = logging.getLogger(__name__)

PROVIDER = "oidc"
# Any `max_age` obliges the provider to say when the person last signed in there.
_MAX_SIGN_IN_AGE = str(365 * 24 * 3600)


@require_GET
@never_cache
def start(request: HttpRequest) -> Any:
    """A link and not a form, since the site's policy lets no form lead to another origin."""
    return _to_provider(request, {"max_age": _MAX_SIGN_IN_AGE}, reauthentication.begin())


@login_required
@require_GET
@never_cache
def confirm(request: HttpRequest) -> Any:
    begun = reauthentication.begin(request.GET.get("purpose", "")[:100] or "none")
    return _to_provider(request, dict(reauthentication.AUTH_PARAMS), begun)


def _to_provider(request: HttpRequest, params: dict[str, str], begun: dict[str, Any]) -> Any:
    if not settings.OIDC:
        raise Http404
    provider, back = get_adapter().get_provider(request, PROVIDER), get_next_redirect_url(request)
    try:
        return provider.redirect(request, "login", back, begun, auth_params=params)
    except RequestException as error:
        return _failed(request, error)


@require_GET
@never_cache
def callback(request: HttpRequest, provider_id: str) -> Any:
    if not settings.OIDC:
        raise Http404
    try:
        return views.callback(request, provider_id)
    except RequestException as error:
        return _failed(request, error)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """The last hook before allauth looks the `sub` up, which it does whatever the issuer."""
        _ties_to_other_issuers(sociallogin).filter(uid=sociallogin.account.uid).delete()
        return super().populate_user(request, sociallogin, data)

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if purpose := (sociallogin.state["data"] or {}).get("purpose"):
            raise ImmediateHttpResponse(_confirmed(request, sociallogin, purpose))
        if not sociallogin.is_existing:
            _connect(request, sociallogin)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Any = None, **kwargs: Any
    ) -> NoReturn:
        raise ImmediateHttpResponse(_failed(request, exception or "refused, or out of date"))


@transaction.atomic
def _connect(request: HttpRequest, sociallogin: Any) -> None:
    """Tie a first sign-in to an account. From then on only the provider's `sub` counts."""
    assert settings.OIDC
    _ties_to_other_issuers(sociallogin).delete()
    claims = {**_id_token(sociallogin), **sociallogin.account.extra_data.get("userinfo", {})}
    try:
        user = account_for(
            claims, sociallogin.user, match=settings.OIDC.match, role=settings.OIDC.role
        )
    except NoAccount as refusal:
        messages.error(request, str(refusal))
        raise ImmediateHttpResponse(redirect("account_login")) from None
    sociallogin.connect(request, user)


def _ties_to_other_issuers(sociallogin: Any) -> Any:
    """A `sub` names a person at one issuer only. After a change of provider, people tie anew."""
    ties = SocialAccount.objects.filter(provider=PROVIDER, extra_data__id_token__has_key="iss")
    issuer = _id_token(sociallogin).get("iss")
    return ties.exclude(extra_data__id_token__iss=issuer) if issuer else ties.none()


def _confirmed(request: HttpRequest, sociallogin: Any, purpose: str) -> HttpResponse:
    if not sociallogin.is_existing or sociallogin.user != request.user:
        messages.error(request, _("That was another person's sign-in, so it confirms nothing."))
    elif _is_fresh(sociallogin):
        reauthentication.hold(request, purpose)
    else:
        text = _("Your institution did not say that you signed in just now. Try again.")
        messages.error(request, text)
    return redirect(sociallogin.get_redirect_url(request) or settings.LOGIN_REDIRECT_URL)


@receiver(user_logged_in)
def _keep_the_mark(
    request: HttpRequest, user: User, sociallogin: Any = None, **kwargs: Any
) -> None:
    """A provider that remembers the browser signs it in again with no question asked."""
    if sociallogin and not _is_fresh(sociallogin):
        agent_mark.inherit(request, user)


def _is_fresh(sociallogin: Any) -> bool:
    begun = sociallogin.state["data"]
    return bool(begun) and reauthentication.is_fresh(begun, _id_token(sociallogin))


def _id_token(sociallogin: Any) -> dict[str, Any]:
    return dict(sociallogin.account.extra_data.get("id_token", {}))


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("A sign-in through the provider failed: %s", cause)
    text = _("That sign-in did not finish. Try again, and tell this site's admin if it goes on.")
    messages.error(request, text)
    return redirect("account_login")
