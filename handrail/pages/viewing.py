"""What views share: who is asking, the document as they see it, and sending a file."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from handrail.accounts.models import User
from handrail.actions import Viewer, workbench_named

View = Callable[..., HttpResponse]


def private_page(view: View) -> View:
    """For someone who is signed in to read. Nothing may cache it."""
    return login_required(never_cache(require_safe(view)))


def private_form(view: View) -> View:
    """The same, for a page that also takes its own form."""
    return login_required(never_cache(require_http_methods(["GET", "POST"])(view)))


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def viewer_of(request: HttpRequest, app: str, document_id: int) -> Viewer[Any]:
    """Raises Http404 unless the person is a member."""
    return workbench_named(app).open(signed_in(request), document_id)


def attachment(content: bytes | str, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type, headers=headers)
