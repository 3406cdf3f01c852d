"""Telling a passing outage from a fault of ours, and the page that says which it was."""

import errno
import sys
from http import HTTPStatus

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

RETRY_SECONDS = "5"


def is_outage(error: object) -> bool:
    """Whether the database is unavailable or a disk is full, so that a retry may work."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error, OperationalError | InterfaceError)


def server_error(request: HttpRequest) -> HttpResponse:
    if not is_outage(sys.exception()):
        return defaults.server_error(request)
    # Without the request, since showing who is signed in would need the database.
    page = render_to_string("503.html")
    headers = {"Retry-After": RETRY_SECONDS}
    return HttpResponse(page, status=HTTPStatus.SERVICE_UNAVAILABLE, headers=headers)
