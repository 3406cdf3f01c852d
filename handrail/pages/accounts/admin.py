"""Accounts and invitations in the admin site."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from handrail.accounts.models import Invitation, User
from handrail.history import invitations
from handrail.pages.accounts.user_admin import UserAdmin
from handrail.pages.admin_parts import NoChanging

# The groups are the site roles, and renaming one would take it from everyone who has it.
admin.site.unregister(Group)
admin.site.register(User, UserAdmin)


@admin.register(Invitation)
class InvitationAdmin(NoChanging, admin.ModelAdmin[Invitation]):
    list_display = ["__str__", "site_role", "created_by", "expires_at", "accepted_by", "revoked_at"]
    fields = ["note", "site_role"]
    actions = ["revoke"]

    def save_model(self, request: Any, obj: Invitation, form: Any, change: bool) -> None:
        obj.created_by = request.user
        text = _("Send this link. It works once, and is not shown again: %(link)s")
        self.message_user(request, text % {"link": invitations.issue(obj)})

    @admin.action(description=_("Revoke the selected invitations"), permissions=["delete"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Invitation]) -> None:
        Invitation.objects.filter(pk__in=queryset).revoke()
