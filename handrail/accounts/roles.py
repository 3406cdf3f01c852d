"""The site roles, and what each may edit in the admin site."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Model
from django.utils.translation import gettext_lazy as _

ADMIN = "admin"
ADVISER = "adviser"
ROLES = {
    "student": _("Student"),
    ADVISER: _("Adviser"),
    "manager": _("Manager"),
    "staff": _("Staff"),
    "teacher": _("Teacher"),
    ADMIN: _("Admin"),
}

_granted: defaultdict[str, set[str]] = defaultdict(set)


def let_edit(role: str, *models: type[Model]) -> None:
    """Open these models' admin pages to a site role. Call it in the app's admin.py."""
    if role not in ROLES:
        raise ValueError(f"{role!r} is not a site role. They are: {', '.join(ROLES)}.")
    _granted[role].update(
        f"{model._meta.app_label}.{verb}_{model._meta.model_name}"
        for model in models
        for verb in ("view", "add", "change", "delete")
    )


def permissions_of(roles: Collection[str]) -> set[str]:
    return {permission for role in roles for permission in _granted.get(role, ())}


def edit_anything(roles: Collection[str]) -> bool:
    return ADMIN in roles or bool(permissions_of(roles))
