"""Which language a person is spoken to in: their own choice, or else the workbench's, or else
their browser's. Signed out, the choice is kept in a cookie."""

from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from handrail.accounts.models import User
from handrail.actions import workbenches
from handrail.server.headers import View

COOKIE_SECONDS = 365 * 24 * 3600


def chosen_language(get_response: View) -> View:
    """Middleware. It follows LocaleMiddleware, which has read the cookie and the header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if language := _of_person(request) or _of_workbench(request.path_info):
            translation.activate(language)
        return get_response(request)

    return middleware


def _of_person(request: HttpRequest) -> str:
    try:
        return getattr(request.user, "language", "")
    except db.Error:
        return ""  # The view meets the same error, and knows how to answer it.


def _of_workbench(path: str) -> str:
    name = path.removeprefix("/api").removeprefix("/").partition("/")[0]
    return next((each.language for each in workbenches() if each.name == name), "")


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    language, back = request.POST.get("language", ""), request.POST.get("next", "")
    if language not in dict(settings.LANGUAGES):
        return HttpResponseBadRequest()
    if isinstance(request.user, User):
        request.user.language = language
        request.user.save(update_fields=["language"])
    is_here = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = HttpResponseRedirect(back if is_here else "/")
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, COOKIE_SECONDS, samesite="Lax")
    return response
