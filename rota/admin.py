from django.contrib import admin

from handrail.pages.admin_parts import NoAdding, NoDeleting
from rota.models import Employee, Feed


@admin.register(Employee)
class EmployeeAdmin(NoAdding, NoDeleting, admin.ModelAdmin[Employee]):
    """For correcting or blanking personal details. People join and leave on the rota's page."""

    list_display = ["name", "handle", "document", "account"]
    search_fields = ["name", "email", "document__title"]
    fields = ["document", "handle", "name", "email", "note", "account"]
    # Pay is left out: a change to it must mark a roster solved under a budget out of date.
    readonly_fields = ["document", "handle", "account"]


@admin.register(Feed)
class FeedAdmin(NoAdding, admin.ModelAdmin[Feed]):
    """Deleting a feed revokes its address."""

    list_display = ["member", "created_at"]
    readonly_fields = ["member", "created_at"]
