"""The pictures in lessons and questions, served from the database."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from mastery.models import Image


@require_safe
@login_required
def image(request: HttpRequest, digest: str) -> HttpResponse:
    row = get_object_or_404(Image, digest=digest)
    headers = {
        "Cache-Control": "private, max-age=31536000, immutable",
        # An SVG opened by itself is a document. The sandbox keeps its scripts from running.
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    }
    return HttpResponse(bytes(row.data), content_type=row.content_type, headers=headers)
