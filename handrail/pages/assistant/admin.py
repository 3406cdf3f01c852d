from django.contrib import admin
from django.http import HttpRequest

from handrail.assistant.models import Assistant
from handrail.pages.admin_parts import NoDeleting


@admin.register(Assistant)
class AllowanceAdmin(NoDeleting, admin.ModelAdmin[Assistant]):
    """An admin sees how much each person asks, and never what."""

    list_display = ["user", "allowance", "day", "sent"]
    list_select_related = ["user"]
    search_fields = ["user__username"]
    autocomplete_fields = ["user"]

    def get_readonly_fields(self, request: HttpRequest, obj: Assistant | None = None) -> list[str]:
        return ["user"] if obj else []
