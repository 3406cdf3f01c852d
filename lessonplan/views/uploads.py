"""What the pages that take a file have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from handrail.pages.viewing import signed_in
from lessonplan.engine.text import clean
from lessonplan.formats import archive, errors
from lessonplan.workbench import lessonplan

View = Callable[..., HttpResponse]


def for_teachers(view: View) -> View:
    @login_required
    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not signed_in(request).has_role(*lessonplan.creators):
            raise PermissionDenied(_("This page is for teachers."))
        return view(request, **arguments)

    return checked


def uploaded_file(request: HttpRequest) -> tuple[str, bytes]:
    """The file's name and content. It reads one byte past the limit, enough to refuse it."""
    upload = request.FILES.get("file")
    if upload is None:
        return _("The file"), b""
    return clean(upload.name or ""), upload.read(archive.MAX_BYTES + 1)


def render_page(
    request: HttpRequest, name: str, problem: str, context: dict[str, Any]
) -> HttpResponse:
    context |= {"problem": problem, "most": errors.MAX_MEGABYTES}
    return render(request, f"lessonplan/files/{name}.html", context, status=422 if problem else 200)
