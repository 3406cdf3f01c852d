"""Which account a first sign-in through the provider belongs to."""

from typing import Any

from allauth.account.adapter import get_adapter
from django.contrib.auth.models import Group
from django.db.models import Q
from django.utils.translation import gettext as _

from handrail.accounts.models import User

Claims = dict[str, Any]
_SIGN_IN_NAMES = ("upn", "preferred_username")


class NoAccount(Exception):
    """Its text is for the person who tried to sign in."""


def account_for(claims: Claims, draft: User, *, match: str, role: str) -> User:
    """The account that the claims name or, given a role, `draft` saved as a new one."""
    vouched = _vouched_names(claims, match)
    if named := _accounts_named(vouched):
        if len(named) > 1 or named[0].socialaccount_set.exists():  # type: ignore[attr-defined]
            raise NoAccount(_("Someone else's account has your address. Ask this site's admin."))
        return named[0]
    claimed = _texts(claims, match, "email", *_SIGN_IN_NAMES)
    if not (role and claimed):
        raise NoAccount(_("You have no account here yet. Ask this site's admin for one."))
    if _may_have_an_account(claimed):
        raise NoAccount(
            _(
                "An account here may be yours, but your institution's sign-in does not confirm "
                "it. Ask this site's admin."
            )
        )
    return _new_account(draft, vouched, role)


def _vouched_names(claims: Claims, match: str) -> list[str]:
    """Many providers let people type any address, so one counts only once it is verified."""
    if match != "email" or _is_true(claims.get("email_verified")):
        return _texts(claims, match)
    if "email_verified" in claims or "tid" not in claims:
        return []
    # Microsoft Entra names its tenant in `tid`, and has `xms_edov` in place of `email_verified`.
    # A member's sign-in name is set by the tenant's admins. A guest's comes from another `idp`.
    names = _texts(claims, "email") if _is_true(claims.get("xms_edov")) else []
    is_guest = claims.get("idp", claims.get("iss")) != claims.get("iss")
    return names if is_guest else names + _texts(claims, *_SIGN_IN_NAMES)


def _accounts_named(names: list[str]) -> list[User]:
    """Inactive ones too, so that nobody who was shut out comes back with a fresh account."""
    named = _any_of("email", names) | _any_of("username", names)
    return list(User.objects.filter(named, is_demo=False))


def _may_have_an_account(names: list[str]) -> bool:
    """A name that nobody vouches for opens no account, but is reason enough to make no second."""
    local_parts = [name.partition("@")[0] for name in names]
    by_username = _any_of("username", names) | (_any_of("username", local_parts) & Q(email=""))
    alike = _any_of("email", names) | (by_username & Q(socialaccount=None))
    return User.objects.filter(alike, is_demo=False).exists()


def _new_account(user: User, vouched: list[str], role: str) -> User:
    if user.email.lower() not in (name.lower() for name in vouched):
        user.email = ""
    hints = [*vouched, user.username, user.first_name, "user"]
    user.username = get_adapter().generate_unique_username(hints)
    user.set_unusable_password()
    user.save()
    user.groups.add(Group.objects.get_or_create(name=role)[0])
    return user


def _any_of(field: str, values: list[str]) -> Q:
    found = Q(pk__in=[])
    for value in values:
        found |= Q(**{f"{field}__iexact": value})
    return found


def _texts(claims: Claims, *names: str) -> list[str]:
    return [str(claims[name]) for name in names if claims.get(name)]


def _is_true(claim: object) -> bool:
    return claim in (True, "true", "1")
