"""Who is calling over HTTP, from where, and what their headers ask for."""

import re
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer, SessionAuth

from handrail.accounts import agent_mark
from handrail.accounts.models import User
from handrail.actions import Viewer, Workbench
from handrail.actions.reply import Invalid
from handrail.agents import tokens
from handrail.agents.models import Connection
from handrail.history.models import Origin
from handrail.transports import rates

MAX_KEY_LENGTH = 200
MAX_WAIT_SECONDS = 25


@dataclass(frozen=True)
class Caller:
    user: User
    origin: Origin
    agent: Connection | None = None

    def open(self, workbench: Workbench[Any], document_id: int) -> Viewer[Any]:
        """Raises Http404 unless the person is a member, and their agent may go there."""
        return workbench.open(self.user, document_id, origin=self.origin, agent=self.agent)


class ByToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Caller | None:
        agent = tokens.by_personal_token(token)
        return _counted(Caller(agent.user, Origin.API, agent)) if agent else None


class BySession(SessionAuth):
    def __call__(self, request: HttpRequest) -> object:
        # Otherwise a bad token, or no sign-in at all, would be reported as a missing CSRF token.
        return super().__call__(request) if request.user.is_authenticated else None

    def authenticate(self, request: HttpRequest, key: str | None) -> Caller | None:
        user = request.user
        if not isinstance(user, User):
            return None
        origin = claimed_origin(request)
        if origin == Origin.WEBMCP:
            agent_mark.note_call(request, user)
            if request.method == "POST":  # The page itself asks after a call that is waiting.
                agent_mark.forget_confirmation(request)
        return _counted(Caller(user, origin))


def _counted(caller: Caller) -> Caller:
    rates.calls.spend(caller.user.pk)
    return caller


def claimed_origin(request: HttpRequest) -> Origin:
    """A browser may claim any origin but those that the server proves."""
    claim = request.headers.get("Handrail-Origin")
    return Origin(claim) if claim in (Origin.WEBMCP, Origin.INSPECTOR) else Origin.PAGE


def idempotency_key(request: HttpRequest) -> str:
    key = request.headers.get("Idempotency-Key", "").strip()
    if len(key) > MAX_KEY_LENGTH or not key.isprintable():
        remedy = _("Send at most %(most)d printable characters.") % {"most": MAX_KEY_LENGTH}
        raise _bad_header("Idempotency-Key", remedy)
    return key


def expected_version(request: HttpRequest) -> int | None:
    header = request.headers.get("If-Match", "*").strip()
    if header == "*":
        return None
    if match := re.fullmatch(r'(?:W/)?"?([0-9]{1,15})"?', header):
        return int(match[1])
    raise _bad_header("If-Match", _("Send the `version` of the last reply that you read."))


def wait_seconds(request: HttpRequest) -> float | None:
    """How long the caller wants to wait for a job: `Prefer: wait=N`, as in RFC 7240."""
    match = re.search(r"\bwait=([0-9]{1,6})\b", request.headers.get("Prefer", ""))
    return min(int(match[1]), MAX_WAIT_SECONDS) if match else None


def _bad_header(name: str, remedy: str) -> Invalid:
    reason = _("The %(name)s header cannot be read.") % {"name": name}
    return Invalid.of("header", reason, remedy)
