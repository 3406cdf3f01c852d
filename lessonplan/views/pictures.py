"""Adding a picture to a plan, and showing it to the plan's members."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from handrail.files import UnusableFile
from handrail.pages.viewing import private_form, private_page, viewer_of
from lessonplan.engine import blocks
from lessonplan.formats.pictures import MAX_BYTES, type_of
from lessonplan.models import Picture
from lessonplan.services import pictures
from lessonplan.views.paper import Paper
from lessonplan.workbench import lessonplan


@private_page
def picture(request: HttpRequest, id: int, key: str) -> HttpResponse:
    document = viewer_of(request, lessonplan.name, id).document
    content = bytes(get_object_or_404(Picture, document=document, key=key).content)
    return HttpResponse(content, content_type=f"image/{type_of(content)}")


@private_form
def add_picture(request: HttpRequest, id: int) -> HttpResponse:
    """Answers with the line that shows the picture. The page types that into a box."""
    viewer = viewer_of(request, lessonplan.name, id)
    if not Paper(viewer).is_mine:
        raise PermissionDenied(
            _("Only a plan's author can add a picture, and not once it is archived.")
        )
    if (upload := request.FILES.get("file")) is None:
        return JsonResponse({"problem": _("Choose a picture.")})
    try:
        key = pictures.add(viewer.document, upload.read(MAX_BYTES + 1))
    except UnusableFile as error:
        return JsonResponse({"problem": str(error)}, status=422)
    return JsonResponse({"line": blocks.markdown([blocks.Picture(key)])})
