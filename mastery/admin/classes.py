"""Renaming a class, and deleting one that nobody joined. The rest is on the class's own pages."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext as _

from handrail.pages.admin_parts import NoAdding
from mastery.models import Classroom, Enrolment


@admin.register(Classroom)
class ClassroomAdmin(NoAdding, admin.ModelAdmin[Classroom]):
    list_display = ["title", "course", "teacher"]
    readonly_fields = ["course", "teacher"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        if learners := Enrolment.objects.filter(classroom__in=objs).count():
            protected.append(_("Learners who have joined it: %(count)d") % {"count": learners})
        return deleted, counts, permissions, protected
