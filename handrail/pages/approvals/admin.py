from django.contrib import admin
from django.http import HttpRequest

from handrail.approvals.models import Passkey, ProofRule


@admin.register(ProofRule)
class ProofRuleAdmin(admin.ModelAdmin[ProofRule]):
    list_display = ["__str__", "needs"]
    autocomplete_fields = ["user"]


@admin.register(Passkey)
class PasskeyAdmin(admin.ModelAdmin[Passkey]):
    """Deleting a lost passkey lets its owner add another with their password."""

    list_display = ["name", "user", "created_at"]
    readonly_fields = ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
