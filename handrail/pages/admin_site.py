"""Django's admin site, entered by role and through the site's own throttled sign-in."""

from importlib import import_module
from typing import Any

from django.contrib.admin import AdminSite, apps
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Site(AdminSite):
    site_header = site_title = _("Handrail admin")

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and request.user.uses_admin_site

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Passwords, proof rules and private fields are all here, so an agent is kept out."""
        from handrail.pages.approvals import presence

        guarded = view if view == self.logout else presence.required(view)
        return super().admin_view(guarded, cacheable)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """People come first, since they are what an admin tends most."""
        listed = super().get_app_list(request, app_label)
        return sorted(listed, key=lambda app: app["app_label"] != "accounts")

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not request.user.is_authenticated:
            wanted = request.GET.get("next", reverse("admin:index"))
            return redirect(reverse("account_login", query={"next": wanted}))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")


class Config(apps.AdminConfig):
    default_site = "handrail.pages.admin_site.Site"

    def ready(self) -> None:
        super().ready()
        import_module("handrail.pages.admin")
