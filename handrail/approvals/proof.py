"""Proof that it is the person, and not their agent, who answers.

An agent can press any button in the browser that it drives. So once a session has made a WebMCP
call, approving, connecting an agent and changing what counts as proof all take more than a click.
A person or an admin can ask for that in every session.
"""

from dataclasses import dataclass

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from handrail.accounts import agent_mark, reauthentication
from handrail.accounts.models import User
from handrail.approvals import passkeys
from handrail.approvals.models import Given, ProofRule

# Where a password will do, so will a fresh sign-in at the provider.
WEAKEST_FIRST = [Given.CLICK, Given.PASSWORD, Given.PASSKEY]
ACCOUNT = "account"


@dataclass(frozen=True)
class Ways:
    """What a form offers a person, so that they can give the proof that it needs."""

    password: bool
    passkey: bool
    provider: str
    provider_url: str
    signed_in_afresh: bool
    agent_seen: bool


def strongest(*needs: Given) -> Given:
    return max(needs, key=WEAKEST_FIRST.index, default=Given.CLICK)


def by_rule(user: User) -> Given:
    """The strongest that is asked for by the person, or by a rule for one of their roles."""
    for_role = Q(user=None) & (Q(role="") | Q(role__in=user.groups.values("name")))
    asked = ProofRule.objects.filter(Q(user=user) | for_role).values_list("needs", flat=True)
    return strongest(*map(Given, asked))


def required(request: HttpRequest) -> Given:
    least = Given.PASSWORD if must_rule_out_agent(request) else Given.CLICK
    return strongest(least, by_rule(_person(request)))


def must_rule_out_agent(request: HttpRequest) -> bool:
    user = request.user
    return isinstance(user, User) and agent_mark.is_set(request) and not is_open_demo(user)


def is_open_demo(user: User) -> bool:
    """Such an account has no secret to ask for, and anyone can sign in to it."""
    return user.is_demo and not has_a_secret(user)


def has_a_secret(user: User) -> bool:
    return (
        user.has_usable_password() or user.passkeys.exists() or reauthentication.is_offered_to(user)
    )


def ways(request: HttpRequest, needs: Given, purpose: str) -> Ways | None:
    if needs == Given.CLICK:
        return None
    user = _person(request)
    any_will_do = needs != Given.PASSKEY
    by_provider = any_will_do and reauthentication.is_offered_to(user)
    query = {"purpose": purpose, "next": request.get_full_path()}
    return Ways(
        password=any_will_do and user.has_usable_password(),
        passkey=user.passkeys.exists(),
        provider=settings.OIDC.name if by_provider and settings.OIDC else "",
        provider_url=reverse("oidc_confirm", query=query),
        signed_in_afresh=by_provider and reauthentication.is_held(request, purpose),
        agent_seen=agent_mark.is_set(request),
    )


def given(
    request: HttpRequest, needs: Given | None = None, *, purpose: str = ACCOUNT
) -> Given | None:
    """How a posted form was confirmed. None, with a message for the page, if it is not enough.

    The form has `{% proof_fields %}`, with the same `purpose`.
    """
    user = _person(request)
    needs = needs or required(request)
    if answer := request.POST.get("passkey"):
        if passkeys.verify(request, user, answer):
            return Given.PASSKEY
        problem = _("That passkey was not accepted. Try again.")
    elif needs == Given.CLICK:
        return Given.CLICK
    elif needs == Given.PASSKEY:
        problem = _("This needs your passkey.")
    elif reauthentication.spend(request, purpose):
        return Given.PROVIDER
    elif not user.has_usable_password():
        problem = _("First confirm that it is you.")
    elif not (problem := _password_problem(request, user)):
        return Given.PASSWORD
    messages.error(request, _("Nothing was changed.") + " " + problem)
    return None


def _person(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def _password_problem(request: HttpRequest, user: User) -> str:
    if not (password := request.POST.get("password")):
        return _("This needs your password.")
    try:
        # Through allauth, so that guesses here count against the same limit as at sign-in.
        found = get_adapter(request).authenticate(
            request, username=user.username, password=password
        )
    except ValidationError as throttled:
        return " ".join(throttled.messages)
    return "" if found == user else _("That is not your password.")
