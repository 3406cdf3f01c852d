"""The least that an endpoint which writes can do: check a token, and insert one row."""

from uuid import uuid4

from django.http import HttpRequest
from django.urls import path
from ninja import NinjaAPI, Schema

from config import urls
from handrail.server.models import Seeded
from handrail.transports.caller import ByToken

api = NinjaAPI(auth=ByToken(), urls_namespace="bare")


class Line(Schema):
    text: str


@api.post("/row", response=Line)
def row(request: HttpRequest, line: Line) -> Line:
    Seeded.objects.create(workbench=uuid4().hex)  # The site's smallest table: one column.
    return line


urlpatterns = [path("bare/", api.urls), *urls.urlpatterns]
