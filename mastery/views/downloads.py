"""A class's marks as CSV."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from handrail.files import CSV_TYPE, write_csv
from handrail.pages.viewing import attachment, private_page
from mastery.services.gradebook import Gradebook
from mastery.views.classes import own_classroom


@private_page
def marks(request: HttpRequest, pk: int) -> HttpResponse:
    gradebook = Gradebook(own_classroom(request, pk), timezone.now())
    name = f"{gradebook.classroom.course.slug}-marks.csv"
    return attachment(write_csv(list(gradebook.marks())), CSV_TYPE, name)
