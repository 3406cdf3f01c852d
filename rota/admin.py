from django.contrib import admin
from django.http import HttpRequest

from rota.models import Employee, Feed


@admin.register(Employee)
class EmployeeAdmin(admin.ModelAdmin[Employee]):
    """For correcting or blanking personal details. People join and leave on the rota's page."""

    list_display = ["name", "handle", "document", "account"]
    search_fields = ["name", "email", "document__title"]
    fields = ["document", "handle", "name", "email", "note", "account"]
    # Pay is left out: a change to it must mark a roster solved under a budget out of date.
    readonly_fields = ["document", "handle", "account"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Employee | None = None) -> bool:
        return False


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin[Feed]):
    """Deleting a feed revokes its address."""

    list_display = ["member", "created_at"]
    readonly_fields = ["member", "created_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
