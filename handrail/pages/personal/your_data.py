"""The page where a person takes a copy of their data."""

from http import HTTPStatus

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from handrail.pages.approvals import presence
from handrail.pages.viewing import signed_in
from handrail.personal.declaration import Refused
from handrail.personal.exporting import download


@login_required
@require_http_methods(["GET", "POST"])
@presence.required
def your_data(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "accounts/data.html")
    try:
        return download(signed_in(request))
    except Refused as refusal:
        context = {"problem": refusal}
        return render(request, "accounts/data.html", context, status=HTTPStatus.CONFLICT)
