"""Admin-site permissions that follow from a person's site roles."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend

from handrail.accounts.roles import ADMIN, permissions_of


class RoleBackend(AuthenticationBackend):  # type: ignore[misc]
    def get_all_permissions(self, user_obj: Any, obj: object = None) -> set[str]:
        stored: set[str] = super().get_all_permissions(user_obj, obj)
        return stored | permissions_of(user_obj.roles) if user_obj.is_active else stored

    def has_perm(self, user_obj: Any, perm: str, obj: object = None) -> bool:
        return _is_admin(user_obj) or super().has_perm(user_obj, perm, obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return _is_admin(user_obj) or super().has_module_perms(user_obj, app_label)


def _is_admin(user: Any) -> bool:
    return user.is_active and ADMIN in user.roles
