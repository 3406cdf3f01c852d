"""What a school keeps: its export contract, templates, reviewers and standards."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from handrail.pages.admin_parts import NoAdding, NoDeleting
from lessonplan.engine.standards import key
from lessonplan.models import Condition, Contract, Reviewer, Standard, Template, TemplateLine


class Conditions(admin.TabularInline[Condition, Contract]):
    model = Condition
    extra = 0


@admin.register(Contract)
class ContractAdmin(NoAdding, NoDeleting, admin.ModelAdmin[Contract]):
    inlines = [Conditions]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect("admin:lessonplan_contract_change", Contract.editable().pk)


class TemplateLines(admin.StackedInline[TemplateLine, Template]):
    model = TemplateLine
    extra = 0
    min_num = 1
    fieldsets = [
        (None, {"fields": ["section", "content"]}),
        (_("For an activity"), {"fields": [("stage", "step", "minutes"), "notes"]}),
        (
            _("For an evaluation"),
            {"fields": ["category", "method", "high", "middle", "low"], "classes": ["collapse"]},
        ),
    ]


@admin.register(Template)
class TemplateAdmin(admin.ModelAdmin[Template]):
    inlines = [TemplateLines]
    list_display = ["name", "subject", "code_prefix"]


@admin.register(Reviewer)
class ReviewerAdmin(admin.ModelAdmin[Reviewer]):
    list_display = ["user", "position"]
    autocomplete_fields = ["user"]


@admin.register(Standard)
class StandardAdmin(admin.ModelAdmin[Standard]):
    list_display = ["code", "course", "text", "edition"]
    list_filter = ["doubtful", "edition", "grade_band", "subject"]
    ordering = ["band", "pk"]
    search_fields = ["words"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Standard], search_term: str
    ) -> tuple[QuerySet[Standard], bool]:
        for word in search_term.split():
            queryset = queryset.filter(words__contains=key(word))
        return queryset, False
