from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from handrail.actions import revoking, workbenches
from handrail.agents.models import Ceiling, Connection, ConnectionQuerySet, ExposedOrigin
from handrail.pages.admin_parts import NoAdding, NoChanging

admin.site.register(ExposedOrigin)


def _workbench_choices() -> list[tuple[str, StrOrPromise]]:
    return [("", _("All")), *((each.name, each.title) for each in workbenches())]


class CeilingForm(forms.ModelForm[Ceiling]):
    workbench = forms.ChoiceField(choices=_workbench_choices, required=False)


@admin.register(Ceiling)
class CeilingAdmin(admin.ModelAdmin[Ceiling]):
    form = CeilingForm
    list_display = ["__str__", "level"]


@admin.register(Connection)
class ConnectionAdmin(NoAdding, NoChanging, admin.ModelAdmin[Connection]):
    """People make these themselves. An admin can see them and revoke them."""

    list_display = ["name", "user", "level", "created_at", "expires_at", "revoked_at"]
    search_fields = ["name", "user__username"]
    actions = ["revoke"]

    @admin.action(description=_("Revoke the selected agents"), permissions=["delete"])
    def revoke(self, request: HttpRequest, queryset: ConnectionQuerySet) -> None:
        revoking.revoke(queryset)
