"""Middleware that stops, before any view, the values that a database cannot even look up."""

from collections.abc import Callable, Mapping
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from handrail.actions import faults
from handrail.transports.api import respond

MAX_ID = 2**63 - 1


class RequestValidation(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, parts: Mapping[str, Any]
    ) -> HttpResponse | None:
        is_call = request.path_info.startswith("/api/")
        too_high = any(isinstance(part, int) and part > MAX_ID for part in parts.values())
        if too_high or "\0" in request.path_info:
            if is_call:
                return respond(faults.no_access().reply())
            raise Http404
        if not is_call and _has_nul(request):
            raise BadRequest("The request holds a NUL character.")
        return None


def _has_nul(request: HttpRequest) -> bool:
    fields = (*request.GET.lists(), *request.POST.lists())
    return any("\0" in value for _, values in fields for value in values)
