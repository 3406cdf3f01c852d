"""Naming a course's teachers."""

from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.pages.admin_parts import NoAdding
from mastery.models import Course


@admin.register(Course)
class CourseAdmin(NoAdding, admin.ModelAdmin[Course]):
    fields = ["title", "slug", "teachers"]
    list_display = ["title", "slug"]
    filter_horizontal = ["teachers"]
    view_on_site = False

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        staff = User.objects.filter(Q(groups__name__in=["teacher", ADMIN]) | Q(is_superuser=True))
        kwargs["queryset"] = staff.distinct()
        return super().formfield_for_manytomany(db_field, request, **kwargs)
