"""The addresses that a platform knows, and the step from its frame to a page of our own."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mastery.services.lti import launching, platforms
from mastery.services.lti.launching import Refused, Verified
from mastery.views.lti import choosing, entering, frames


@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse(platforms.key_set())


@require_http_methods(["GET", "POST"])
@frames.without_cookies
def login(request: HttpRequest) -> HttpResponse:
    return launching.begin(request)


@sensitive_post_parameters()
@require_POST
@frames.without_cookies
def launch(request: HttpRequest) -> HttpResponse:
    """A frame signs nobody in. A page of its own does, if this browser began the launch."""
    verified = launching.verify(request)
    is_framed = frames.is_framed(request, verified)
    if not (is_framed or launching.began_in_this_browser(request)):
        raise Refused(_("This launch did not begin in this browser, or its cookies are blocked."))
    if verified.launch.is_deep_linking:
        return choosing.offer(request, verified)
    if is_framed:
        return frames.page(request, verified, "open", opening=launching.keep(verified, "open"))
    return _go_in(verified)


@sensitive_post_parameters()
@require_POST
@frames.without_cookies
def open_page(request: HttpRequest) -> HttpResponse:
    """Only our own frame may send the ticket, or any site could sign a visitor in as its author."""
    if request.headers.get("Origin") != f"{request.scheme}://{request.get_host()}":
        raise launching.out_of_date()
    return _go_in(launching.spend(request.POST.get("ticket", ""), "open"))


def _go_in(verified: Verified) -> HttpResponse:
    """A POST from another site comes without the session, so the next request does the rest."""
    response = redirect("lti_enter")
    response.set_cookie(
        entering.COOKIE,
        launching.keep(verified, "enter"),
        max_age=launching.TICKET_SECONDS,
        path=reverse("lti_enter"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
