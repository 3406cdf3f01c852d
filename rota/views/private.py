"""Pay, emails, notes and reasons are on a page only for a few minutes after its person asks."""

from django.http import HttpRequest
from django.utils import timezone

from handrail.history.models import Document
from handrail.pages.approvals import presence

SHOWN_SECONDS = 300


def _key(document: Document) -> str:
    return f"rota_private_until_{document.pk}"


def show(request: HttpRequest, document: Document) -> None:
    request.session[_key(document)] = timezone.now().timestamp() + SHOWN_SECONDS


def hide(request: HttpRequest, document: Document) -> None:
    request.session.pop(_key(document), None)


def seconds_left(request: HttpRequest, document: Document) -> int:
    """How much longer this session may see them: 0 while they are hidden."""
    left = round(request.session.get(_key(document), 0) - timezone.now().timestamp())
    return left if left > 0 and presence.is_confirmed(request) else 0
