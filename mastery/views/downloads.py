"""A class's marks as CSV."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from handrail.files import CSV_TYPE, write_csv
from handrail.pages.viewing import attachment, private_page
from mastery.services import mark_sheets
from mastery.services.gradebook import Gradebook
from mastery.views.class_pages import classroom_for


@private_page
def marks(request: HttpRequest, pk: int, layout: str = "") -> HttpResponse:
    """Always from the records as they are now, never from a job's last figures."""
    gradebook = Gradebook(classroom_for(request, pk), timezone.now())
    rows = mark_sheets.LAYOUTS.get(layout, mark_sheets.in_full)(gradebook)
    name = "-".join(filter(None, [gradebook.classroom.course.slug, "marks", layout]))
    return attachment(write_csv(rows), CSV_TYPE, f"{name}.csv")
