"""Whatever goes wrong in a call, its caller gets a reply."""

import logging
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, RawPostDataException
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _
from ninja.errors import AuthenticationError, HttpError

from handrail.actions import Invalid, Refusal, faults
from handrail.db.outages import is_outage

logger = logging.getLogger(__name__)


def too_large(most: int) -> Refusal:
    remedy = _("Send at most %(most)d bytes.") % {"most": most}
    return Invalid.of(
        "size",
        _("The request is too large."),
        remedy,
        http_status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    )


def refusal_for(error: Exception | type[Exception]) -> Refusal:
    match error:
        case Refusal():
            return error
        case Http404():
            return faults.no_access()
        case AuthenticationError():
            return faults.signed_out()
        case HttpError(status_code=HTTPStatus.FORBIDDEN):
            reason = _("The request has no valid CSRF token.")
            return Refusal.of(
                "csrf", reason, _("Reload the page."), http_status=HTTPStatus.FORBIDDEN
            )
        case RequestDataTooBig():
            return too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        case RawPostDataException() | MultiPartParserError() | SuspiciousOperation() | BadRequest():
            reason, remedy = _("The arguments are not a JSON object."), _("Send JSON in UTF-8.")
            return Invalid.of("input", reason, remedy)
        case _ if is_outage(error):
            logger.warning("The database is unavailable or full: %s", error)
            return faults.try_again()
    logger.exception("A call failed")
    return faults.our_fault()
