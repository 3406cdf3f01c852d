"""Caseloads, which are imported, and next term's demand."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.files import CSV_TYPE, ENCODINGS, MAX_BYTES, UnusableFile, write_csv
from handrail.pages.admin_parts import EncodingForm, NoAdding, NoChanging, admin_page
from handrail.pages.viewing import attachment
from planner.formats.caseload_table import read_caseloads
from planner.models import Advisee, Catalogue
from planner.replies.advising import demand_notes
from planner.services import assigning
from planner.services.caseloads import main_plans
from planner.services.demand import Demand, demand_of

MAX_SHOWN = 500
_SALT = "caseload preview"


class Upload(EncodingForm):
    file = forms.FileField(label=gettext_lazy("A CSV or XLSX file"))
    field_order = ["file"]


@admin.register(Advisee)
class AdviseeAdmin(NoAdding, NoChanging, admin.ModelAdmin[Advisee]):
    list_display = ["student", "adviser"]
    list_select_related = ["student", "adviser"]
    search_fields = ["student__username", "adviser__username"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(import_view)
        return [path("import/", view, name="planner_import_caseloads"), *super().get_urls()]


def import_view(request: HttpRequest) -> HttpResponse:
    """Saving stores what the preview showed, which comes back signed in the form."""
    if not request.user.has_perms(["planner.add_advisee", "planner.delete_advisee"]):
        raise PermissionDenied
    if "changes" in request.POST:
        return _save(request)
    form = Upload(request.POST, request.FILES) if request.method == "POST" else Upload()
    preview = {}
    if form.is_valid():
        try:
            preview = _preview(**form.cleaned_data)
        except UnusableFile as error:
            form.add_error("file", forms.ValidationError(str(error).splitlines()))
    return admin_page(request, Advisee, "caseloads", _("Import caseloads"), form=form, **preview)


def _preview(file: Any, encoding: str | None) -> dict[str, Any]:
    table = read_caseloads(file.read(MAX_BYTES + 1), file.name, encoding=encoding)
    found, problems = assigning.prepare(table)
    changed = sorted((each for each in found if each.is_change), key=lambda each: not each.former)
    return {
        "total": len(found),
        "changed": len(changed),
        "shown": changed[:MAX_SHOWN],
        "problems": problems,
        "unread": table.unread_columns,
        "encoding": ENCODINGS.get(table.encoding.lower(), table.encoding),
        "changes": signing.dumps(list(assigning.changes(found).items()), salt=_SALT, compress=True),
    }


def _save(request: HttpRequest) -> HttpResponse:
    try:
        changes = dict(signing.loads(request.POST["changes"], salt=_SALT))
        assigning.assign(changes)
    except (signing.BadSignature, IntegrityError):  # An account may have been erased meanwhile.
        messages.error(request, _("Nothing was changed."))
        return redirect("admin:planner_import_caseloads")
    done = _("Students whose advisers changed: %(count)d.") % {"count": len(changes)}
    messages.success(request, done)
    return redirect("admin:planner_advisee_changelist")


def demand_view(request: HttpRequest, pk: int) -> HttpResponse:
    if not request.user.has_perm("planner.view_catalogue"):
        raise PermissionDenied
    edition = get_object_or_404(Catalogue, pk=pk)
    demand = demand_of(main_plans(User.objects.filter(is_active=True)).values(), edition)
    if "csv" in request.GET:
        return attachment(_as_csv(demand), CSV_TYPE, f"{edition} demand.csv")
    title = _("Next term's demand in %s") % edition
    return admin_page(
        request, Catalogue, "demand", title, demand=demand, notes=demand_notes(demand)
    )


def _as_csv(demand: Demand) -> bytes:
    """The file is read away from the page, so each row says how many plans were not current."""
    head = [_("Term"), _("Course"), _("Title"), _("Planned by"), _("Would lose a track")]
    head += [_("Plans not current"), _("Checks unfinished")]
    caveats = demand.not_current, demand.unsettled
    rows = [(c.term, c.course, c.title, c.planned, c.would_lose, *caveats) for c in demand.courses]
    return write_csv([head, *rows])
