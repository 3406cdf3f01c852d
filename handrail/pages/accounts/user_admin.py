"""Accounts in the admin site: roles, password links, exports and erasure."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN, ROLES
from handrail.files import CSV_TYPE
from handrail.pages.accounts import erase_admin, import_admin, password_links
from handrail.pages.viewing import attachment, signed_in
from handrail.personal import Refused, exporting

Users = QuerySet[User]


def _role_action(role: str, *, give: bool) -> Any:
    verb = _("Give the role") if give else _("Take away the role")

    @admin.action(description=format_lazy("{}: {}", verb, ROLES[role]), permissions=["change"])
    def action(site: "UserAdmin", request: HttpRequest, users: Users) -> None:
        holders = Group.objects.get(name=role).user_set
        if give:
            holders.add(*users)
        else:
            # So that the site is never left with no admin.
            users = users.exclude(pk=signed_in(request).pk) if role == ADMIN else users
            holders.remove(*users)
        messages.success(request, _("Accounts changed: %(count)d.") % {"count": len(users)})

    action.__name__ = f"{'give' if give else 'take'}_{role}"
    return action


class AccountForm(UserChangeForm[User]):
    def clean(self) -> dict[str, Any] | None:
        chosen, account = self.cleaned_data, self.instance
        has_role = account.is_superuser or any(g.name == ADMIN for g in chosen.get("groups", ()))
        # Under the role's lock, two admins cannot each leave the site to the other.
        Group.objects.select_for_update().filter(name=ADMIN).first()
        if list(User.admins()) == [account] and not (has_role and chosen.get("is_active")):
            text = _("This is the site's only admin. Give someone else that role first.")
            raise forms.ValidationError(text)
        return super().clean()


class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]
    form = AccountForm
    list_display = ["username", "full_name", "email", "site_roles", "is_active", "last_login"]
    list_filter = ["groups", "is_active", ("last_login", admin.EmptyFieldListFilter), "is_demo"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        (_("Roles"), {"fields": ["is_active", "groups"]}),
    ]
    filter_horizontal = ()
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
    actions = [
        "email_links",
        "download_links",
        *(_role_action(role, give=give) for give in (True, False) for role in ROLES),
        "export",
        "erase",
    ]

    def get_queryset(self, request: HttpRequest) -> Users:
        return User.objects.prefetch_related("groups")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(import_admin.import_people)
        return [path("import/", view, name="accounts_user_import"), *super().get_urls()]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        # Django's delete would leave a person's documents behind. Erase does not.
        actions.pop("delete_selected", None)
        return actions

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_manytomany(
            db_field, request, **kwargs, label=_("Roles"), help_text=""
        )

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        if (user := self.get_object(request, object_id)) is None:
            raise Http404
        return self.erase(request, User.objects.filter(pk=user.pk))

    def save_model(self, request: Any, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.is_demo = request.user.is_demo
        obj.save()

    @admin.display(description=_("Name"), ordering="first_name")
    def full_name(self, user: User) -> str:
        return user.get_full_name()

    @admin.display(description=_("Roles"))
    def site_roles(self, user: User) -> str:
        return ", ".join(group.name for group in user.groups.all())

    @admin.action(description=_("Email password links"), permissions=["change"])
    def email_links(self, request: HttpRequest, users: Users) -> None:
        if password_links.mail_stays_here():
            messages.error(request, _("This site has no mail server. Download the links instead."))
            return
        reached = set(password_links.send(users.filter(is_active=True)))
        messages.success(request, _("Links sent: %(count)d.") % {"count": len(reached)})
        if missed := [user.username for user in users if user not in reached]:
            text = _("Not sent to %(names)s. Check their addresses and the mail server.")
            messages.warning(request, text % {"names": ", ".join(missed)})

    @admin.action(description=_("Download password links"), permissions=["change"])
    def download_links(self, request: HttpRequest, users: Users) -> HttpResponse:
        table = password_links.table(users.filter(is_active=True))
        return attachment(table, CSV_TYPE, "password-links.csv")

    @admin.action(description=_("Export one person's data"), permissions=["change"])
    def export(self, request: HttpRequest, users: Users) -> HttpResponse | None:
        try:
            if len(users) != 1:
                raise Refused(_("Select one person."))
            return exporting.download(users[0])
        except Refused as refusal:
            messages.error(request, str(refusal))
            return None

    @admin.action(description=_("Erase"), permissions=["delete"])
    def erase(self, request: HttpRequest, users: Users) -> HttpResponse:
        return erase_admin.erase_people(request, users)
