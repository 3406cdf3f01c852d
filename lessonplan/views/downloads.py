"""Downloading and previewing an exported file, for the plan's members."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.actions import Refusal, faults
from handrail.history.models import Origin
from handrail.pages.viewing import attachment, private_page, signed_in
from handrail.transports.api import respond
from handrail.transports.caller import ByToken, Caller
from lessonplan.formats.preview import Drawing, draw
from lessonplan.models import Export
from lessonplan.replies import form_labels
from lessonplan.workbench import lessonplan

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "hwpx": "application/hwp+zip",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def _person(request: HttpRequest) -> Caller:
    return Caller(signed_in(request), Origin.PAGE)


def _export(caller: Caller, id: int, pk: int, format: str = "hwpx") -> Export:
    document = caller.open(lessonplan, id).document
    return get_object_or_404(Export, document=document, pk=pk, format=format)


def _drawing(export: Export) -> Drawing:
    return draw(bytes(export.content), f"file{export.pk}")


@never_cache
@require_safe
def download(request: HttpRequest, id: int, pk: int, format: str) -> HttpResponse:
    if "Authorization" in request.headers:
        try:
            caller = ByToken()(request)
        except Refusal as refusal:
            return respond(refusal.reply())
        if not isinstance(caller, Caller):
            return respond(faults.signed_out().reply())
    elif request.user.is_authenticated:
        caller = _person(request)
    else:
        return redirect_to_login(request.get_full_path())
    export = _export(caller, id, pk, format)
    return attachment(bytes(export.content), CONTENT_TYPES[format], export.name)


@private_page
def preview(request: HttpRequest, id: int, pk: int) -> HttpResponse:
    """The file as a printable page, or as a fragment when the plan's page asks for it."""
    export = _export(_person(request), id, pk)
    unplaced = form_labels.unplaced(export.unplaced)
    template = "drawing" if "HX-Request" in request.headers else "preview"
    context = {"export": export, "drawing": _drawing(export), "unplaced": unplaced}
    context["styles"] = reverse("lessonplan_styles", args=[id, pk])
    return render(request, f"lessonplan/files/{template}.html", context)


@private_page
def preview_styles(request: HttpRequest, id: int, pk: int) -> HttpResponse:
    return HttpResponse(_drawing(_export(_person(request), id, pk)).css, content_type="text/css")
