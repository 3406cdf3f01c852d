"""The headers that every response carries."""

from collections.abc import Callable, Mapping

from django.http import HttpRequest, HttpResponse

_POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data:",
    "font-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(changes: Mapping[str, str | None]) -> str:
    """The site's policy, with some directives replaced or, by None, left out."""
    return "; ".join(f"{name} {value}" for name, value in {**_POLICY, **changes}.items() if value)


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", content_security_policy({}))
        # WebMCP rejects every call from a page that is not keyed by its origin.
        response.setdefault("Origin-Agent-Cluster", "?1")
        return response

    return middleware
