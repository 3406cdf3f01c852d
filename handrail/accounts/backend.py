"""The admin role has every permission in the admin site."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend

from handrail.accounts.roles import ADMIN


class RoleBackend(AuthenticationBackend):  # type: ignore[misc]
    def has_perm(self, user_obj: Any, perm: str, obj: object = None) -> bool:
        return _is_admin(user_obj) or super().has_perm(user_obj, perm, obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return _is_admin(user_obj) or super().has_module_perms(user_obj, app_label)


def _is_admin(user: Any) -> bool:
    return user.is_active and ADMIN in user.roles
