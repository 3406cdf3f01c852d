"""Previewing an upload of catalogue files, and saving it."""

import io
import json
import zipfile

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from handrail.files import UnusableFile, read_zip
from handrail.pages.admin_parts import EncodingForm
from planner.engine.catalogue import Course
from planner.engine.rules import describe
from planner.formats.offerings import write_years
from planner.formats.parsed import Files
from planner.models import Catalogue, Review
from planner.services import catalogues, imports, reviews
from planner.services.catalogue_diff import changes

MAX_PREVIEWED_COURSES = 200
IMPORT_PERMISSIONS = [
    f"planner.{verb}_{model}"
    for verb in ("add", "change")
    for model in ("catalogue", "course", "track", "degree")
]


def require_import_permissions(request: HttpRequest) -> None:
    if not request.user.has_perms(IMPORT_PERMISSIONS):
        raise PermissionDenied


def start_preview(request: HttpRequest, files: Files, target: imports.Target) -> Review:
    prepared = imports.prepare(files, target)
    read, stored, proposed = prepared.parsed.catalogue, prepared.stored, prepared.trial()
    found = changes(catalogues.load(stored), catalogues.build(proposed)) if stored else []
    details = {
        "target": prepared.target.model_dump(),
        "into": proposed["name"],
        "settings": {name: proposed[name] for name in ("calendar", "term_count", "credit_cap")},
        "encodings": dict(prepared.parsed.encodings),
        "counts": [len(read.courses), len(read.tracks), len(read.degrees)],
        "changes": list(map(str, found)),
        "problems": list(map(str, prepared.parsed.problems)),
        "courses": list(map(_cells, list(read.courses.values())[:MAX_PREVIEWED_COURSES])),
        "awards": [t.name for t in read.tracks.values()] + [d.name for d in read.degrees.values()],
    }
    upload = io.BytesIO()
    with zipfile.ZipFile(upload, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return reviews.start(
        Review.Kind.IMPORT,
        stored,
        user=request.user,
        proposed=json.dumps(proposed) if stored else "",
        details=details,
        upload=upload.getvalue(),
    )


def _cells(course: Course) -> list[str | None]:
    credits = f"{course.credits:g}" + (f"–{course.max_credits:g}" if course.max_credits else "")
    return [
        " = ".join([course.code, *course.cross_listed]),
        course.title,
        ", ".join(f"{each:g}" for each in course.credit_options) or credits,
        ", ".join(course.terms) + (f" ({write_years(course.years)})" if course.years else ""),
        describe(course.requires) if course.requires else None,
    ]


def finish_import(request: HttpRequest, review: Review) -> HttpResponse:
    require_import_permissions(request)
    files = read_zip(bytes(review.upload), "The upload")
    target = imports.Target(**review.details["target"])
    try:
        if "reread" in request.POST:
            return _reread(request, review, files, target)
        with transaction.atomic():
            editions = Catalogue.objects.select_for_update()
            now = editions.filter(name=target.name, edition=target.edition).first()
            if (now.revision if now else None) == review.revision:
                row = imports.prepare(files, target).save()
                messages.success(request, _("Saved “%s”.") % row)
                return redirect("admin:planner_catalogue_changelist")
        messages.warning(request, _("The catalogue has changed since. Here is a fresh preview."))
        return redirect(start_preview(request, files, target))
    except UnusableFile as error:
        messages.error(request, str(error))
        return redirect("admin:planner_import")


def _reread(
    request: HttpRequest, review: Review, files: Files, target: imports.Target
) -> HttpResponse:
    """A new preview in the chosen encoding. If that fails, the last preview stays."""
    if (form := EncodingForm(request.POST)).is_valid():
        try:
            return redirect(
                start_preview(request, files, target.model_copy(update=form.cleaned_data))
            )
        except UnusableFile as error:
            messages.error(request, str(error))
    return redirect(review)
