"""Catalogues: their settings, imports, new editions and health."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from handrail.files import CSV_TYPE, UnusableFile, write_csv
from handrail.pages.admin_parts import EncodingForm, admin_page
from handrail.pages.viewing import attachment
from planner.admin.advising import demand_view
from planner.admin.forms import EditionForm, ImportForm
from planner.admin.impact_preview import ReviewedAdmin
from planner.admin.importing import finish_import, require_import_permissions, start_preview
from planner.admin.settings import CatalogueForm
from planner.admin.unread_queue import queue_view
from planner.models import Catalogue, Review
from planner.services import catalogues, reviews
from planner.services.health_report import Report
from planner.services.impact import Impact, ever_followed


@admin.register(Catalogue)
class CatalogueAdmin(ReviewedAdmin):
    form = CatalogueForm
    list_display = ["name", "edition", "term_count", "credit_cap", "contents", "tools"]

    @admin.display(description=gettext_lazy("contents"))
    def contents(self, row: Catalogue) -> str:
        links = {
            "course": _("%d courses") % row.courses.count(),
            "track": _("%d tracks") % row.tracks.count(),
            "degree": _("%d degrees") % row.degrees.count(),
        }
        return format_html_join(
            ", ",
            '<a href="{}?catalogue__id__exact={}">{}</a>',
            ((reverse(f"admin:planner_{n}_changelist"), row.pk, text) for n, text in links.items()),
        )

    @admin.display(description=gettext_lazy("tools"))
    def tools(self, row: Catalogue) -> str:
        links = {
            _("Health report"): reverse("admin:planner_health", args=[row.pk]),
            _("Next term's demand"): reverse("admin:planner_demand", args=[row.pk]),
            _("Unread rules"): reverse("admin:planner_unread", args=[row.pk]),
            _("Update from files"): reverse("admin:planner_import", query={"into": row.pk}),
            _("New edition"): reverse("admin:planner_edition", args=[row.pk]),
        }
        return format_html_join(" · ", '<a href="{1}">{0}</a>', links.items())

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A catalogue that a plan has ever followed is kept, since an undo may return to it."""
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        plans = ever_followed({row.pk for row in objs})
        if plans:
            protected.append(_("Students' plans that follow it: %(count)d") % {"count": len(plans)})
        return deleted, counts, permissions, protected

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("import/", guard(self.import_view), name="planner_import"),
            path("review/<int:pk>/", guard(self.review_view), name="planner_review"),
            path("<int:pk>/health/", guard(self.health_view), name="planner_health"),
            path("<int:pk>/demand/", guard(demand_view), name="planner_demand"),
            path("<int:pk>/unread/", guard(queue_view), name="planner_unread"),
            path("<int:pk>/edition/", guard(self.edition_view), name="planner_edition"),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        require_import_permissions(request)
        into = request.GET.get("into", "")
        initial = Catalogue.objects.filter(pk=into[:18] if into.isdecimal() else 0).values()
        form = ImportForm(initial={n: row[n] for row in initial for n in ("name", "edition")})
        if (
            request.method == "POST"
            and (form := ImportForm(request.POST, request.FILES)).is_valid()
        ):
            try:
                return redirect(start_preview(request, form.cleaned_data["upload"], form.target))
            except UnusableFile as error:
                form.add_error("upload", forms.ValidationError(str(error).splitlines()))
        return admin_page(
            request, Catalogue, "form", _("Import a catalogue"), form=form, button=_("Preview")
        )

    def edition_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        require_import_permissions(request)
        source = get_object_or_404(Catalogue, pk=pk)
        form = EditionForm(source.name, request.POST or None)
        if form.is_valid():
            copy = catalogues.copy(source, form.cleaned_data["edition"])
            messages.success(request, _("Made “%s”. Existing plans keep their edition.") % copy)
            return redirect("admin:planner_catalogue_changelist")
        title = _("Copy “%s” as a new edition") % source
        return admin_page(request, Catalogue, "form", title, form=form, button=_("Copy"))

    def health_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        edition = get_object_or_404(Catalogue, pk=pk)
        made = edition.reviews.filter(kind=Review.Kind.HEALTH, revision=edition.revision)
        made = made.filter(user=request.user.pk, details__language=get_language())
        review = next((each for each in made if each.result or each.is_waiting), None)
        fields = {"user": request.user, "details": {"language": get_language()}}
        return redirect(review or reviews.start(Review.Kind.HEALTH, edition, **fields))

    def review_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        review = get_object_or_404(Review.objects.defer("proposed"), pk=pk, user=request.user.pk)
        if request.method == "POST" and review.kind == Review.Kind.IMPORT:
            return finish_import(request, review)
        context = {"review": review, "waiting": review.is_waiting}
        if review.kind != Review.Kind.HEALTH:
            impact = Impact.model_validate_json(review.result) if review.result else None
            context["encoding_form"] = EncodingForm(initial=review.details.get("target"))
            return admin_page(
                request, Catalogue, "review", _("Before you save"), impact=impact, **context
            )
        report = Report.model_validate_json(review.result) if review.result else None
        if report and "csv" in request.GET:
            return _metrics(report)
        title = _("Health of %s") % review.catalogue
        return admin_page(request, Catalogue, "health", title, report=report, **context)


def _metrics(report: Report) -> HttpResponse:
    columns = {
        "code": _("code"),
        "title": _("title"),
        "blocking": _("Blocking").lower(),
        "delay": _("Delay").lower(),
        "centrality": _("Centrality").lower(),
        "complexity": _("Complexity").lower(),
    }
    rows = ([getattr(course, name) for name in columns] for course in report.courses)
    table = write_csv([list(columns.values()), *rows])
    return attachment(table, CSV_TYPE, f"{report.catalogue} metrics.csv")
