"""A class's marks as CSV."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.files import CSV_TYPE, write_csv
from mastery.services.gradebook import Gradebook
from mastery.views.classes import own_classroom


@login_required
@never_cache
@require_safe
def marks(request: HttpRequest, pk: int) -> HttpResponse:
    gradebook = Gradebook(own_classroom(request, pk), timezone.now())
    saved_as = (
        content_disposition_header(True, f"{gradebook.classroom.course.slug}-marks.csv") or ""
    )
    headers = {"Content-Disposition": saved_as}
    return HttpResponse(write_csv(list(gradebook.marks())), content_type=CSV_TYPE, headers=headers)
