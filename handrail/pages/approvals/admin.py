from django.contrib import admin

from handrail.approvals.models import Passkey, ProofRule
from handrail.pages.admin_parts import NoAdding


@admin.register(ProofRule)
class ProofRuleAdmin(admin.ModelAdmin[ProofRule]):
    list_display = ["__str__", "needs"]
    autocomplete_fields = ["user"]


@admin.register(Passkey)
class PasskeyAdmin(NoAdding, admin.ModelAdmin[Passkey]):
    """Deleting a lost passkey lets its owner add another with their password."""

    list_display = ["name", "user", "created_at"]
    readonly_fields = ["user"]
