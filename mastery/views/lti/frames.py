"""Pages that a platform may show in a frame, where the browser may send no cookie."""

from collections.abc import Callable, Iterable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from handrail.server.headers import content_security_policy
from mastery.services.lti.launching import Refused, Verified

View = Callable[[HttpRequest], HttpResponse]


def shows_refusals(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Refused as refusal:
            context = {"refusal": refusal}
            page = render(request, "mastery/lti/refused.html", context, status=HTTPStatus.FORBIDDEN)
            return _framed_by(["*"], page)  # It holds nothing to press.

    return never_cache(guarded)


def without_cookies(view: View) -> View:
    """A signed message or a ticket stands in for the CSRF cookie."""
    return csrf_exempt(xframe_options_exempt(shows_refusals(view)))


def is_framed(request: HttpRequest, verified: Verified) -> bool:
    """By the browser's word, or if it gives none, the platform's."""
    target = verified.launch.presentation.get("document_target")
    return request.headers.get("Sec-Fetch-Dest", target) in ("iframe", "frame")


def page(request: HttpRequest, verified: Verified, name: str, **context: Any) -> HttpResponse:
    """Only the launch's own platform may frame it."""
    context |= {"platform": verified.platform, "launch": verified.launch}
    response = render(request, f"mastery/lti/{name}.html", context)
    return _framed_by(verified.platform.origins, response)


def _framed_by(origins: Iterable[str], response: HttpResponse) -> HttpResponse:
    # A deep link's answer is posted to the platform, which may redirect it anywhere.
    changes = {"frame-ancestors": " ".join(origins), "form-action": None}
    response["Content-Security-Policy"] = content_security_policy(changes)
    return response
