"""Compressing responses, without letting their length give a secret away (BREACH).

That attack has another site make a browser ask for a page many times, with guesses in the address.
So over TLS a response is compressed only if the browser says that no other site asked for it. A
secret that is shown once answers a POST, which is never compressed. Django masks the CSRF token
afresh in each response, and pads each to a random length.
"""

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT = ("text/html", "application/json")


class Compression(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(TEXT) and not response.streaming
        # Compressing would weaken an ETag, which the API gives as the document's version.
        if is_text and "ETag" not in response and _is_safe(request):
            return super().process_response(request, response)
        return response


def _is_safe(request: HttpRequest) -> bool:
    # Browsers send no such header over plain HTTP, where a response can be read anyway.
    asked_by = request.headers.get("Sec-Fetch-Site", "" if request.is_secure() else "none")
    return request.method == "GET" and asked_by in ("same-origin", "none")
