"""The demo accounts: one for each site role, with no password."""

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import transaction
from django_stubs_ext import StrOrPromise

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN, ROLES


class NameTaken(Exception):
    """A real account has a demo account's name. Anyone could sign in to it if it were used."""


@transaction.atomic
def switch_on() -> dict[str, User]:
    if real := User.objects.filter(username__in=ROLES, is_demo=False).first():
        raise NameTaken(
            f"This site has a real account named {real.username!r}: "
            "set HANDRAIL_DATA to another folder for the demo."
        )
    User.objects.filter(is_demo=True).update(is_active=True)
    return {role: _account(role) for role in ROLES}


def switch_off() -> None:
    """An inactive account's sessions, tokens and invitations all stop working."""
    User.objects.filter(is_demo=True).update(is_active=False)


def yield_to_real_admin() -> None:
    """On a site that someone really runs, a button must not make any visitor its admin."""
    if User.admins().filter(is_demo=False).exists():
        User.groups.through.objects.filter(user__is_demo=True, group__name=ADMIN).delete()
        User.objects.filter(is_demo=True, username=ADMIN).update(is_active=False)


def buttons() -> dict[str, StrOrPromise]:
    return {name: label for name, label in ROLES.items() if named(name)}


def named(name: str) -> User | None:
    """The account that a demo button signs in to."""
    if not settings.DEMO or name not in ROLES:
        return None
    return User.objects.filter(username=name, is_demo=True, is_active=True).first()


def _account(role: str) -> User:
    defaults = {"is_demo": True, "password": make_password(None)}
    user = User.objects.get_or_create(username=role, defaults=defaults)[0]
    user.groups.add(Group.objects.get_or_create(name=role)[0])
    return user
