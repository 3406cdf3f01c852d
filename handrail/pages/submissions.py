"""Middleware that makes every form act once, on a double click, a reload or Back.

Django masks the CSRF token afresh each time that a page is rendered, and no form is accepted
without it. So a POST with the same token, address, fields and files is the same form sent again.
The first is passed to its view. A repeat gets the first one's response, since after a double click
the browser shows only the second. Later repeats get a page that says the form was already sent.
So does a form on a page that Back has fetched anew: static/handrail/back.js adds its old tokens.

A response may show a secret, so it is stored encrypted. The key is derived from the request, which
is not stored.
"""

import json
import time
from base64 import b64decode, b64encode, urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from hashlib import file_digest
from http import HTTPStatus
from typing import Any

from cryptography.fernet import Fernet
from django import db
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme

from handrail.db import pool
from handrail.history.models import Submission

REMEMBERED_FOR = timedelta(days=30)
REPLAYED_FOR = timedelta(minutes=2)
MAX_EARLIER_TOKENS = 5
MAX_WAIT_SECONDS = 120
MAX_REPLAYED_BYTES = 5 * 2**20
REPEATABLE = ("language", "your_data")
"""Routes where sending the same form again is normal and harmless."""


class ActOnce:
    """It comes before the session middleware, so that a replayed response has its cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        form = _Form.sent_in(request)
        if form is None:
            return self.get_response(request)
        _forget_old()
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while (first := form.claim()) is not None:
            if first.answered_at or time.monotonic() > deadline:
                return form.replay(first) or self._refuse(request)
            pool.sleep(0.1)
        respond = self._refuse if form.was_sent_before_back() else self.get_response
        response = respond(request)
        # The view has acted, so its response must reach the person even if it cannot be stored.
        with suppress(db.Error):
            form.settle(response)
        return response

    def _refuse(self, request: HttpRequest) -> HttpResponseBase:
        """The page needs the person and their language, which later middleware finds."""
        request.META["handrail.already_sent"] = True
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if "handrail.already_sent" not in request.META:
            return None
        back = request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
        context = {"back": back if is_ours else ""}
        return render(request, "handrail/already_sent.html", context, status=HTTPStatus.CONFLICT)


@dataclass(frozen=True)
class _Form:
    request: HttpRequest
    digest: str
    cipher: Fernet
    earlier_digests: list[str]

    @classmethod
    def sent_in(cls, request: HttpRequest) -> "_Form | None":
        """None for anything but a form from one of our pages. API calls have keys of their own."""
        if request.method != "POST" or request.path_info.startswith("/api/"):
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        if request.path in map(reverse, REPEATABLE):
            return None
        files = [
            (name, upload.name, _content_digest(upload))
            for name, uploads in request.FILES.lists()
            for upload in uploads
        ]
        fields = dict(request.POST.lists())
        *_, token = fields.pop("csrfmiddlewaretoken")
        earlier = " ".join(fields.pop("earlier_tokens", [])).split()[:MAX_EARLIER_TOKENS]
        content = json.dumps([request.get_full_path(), sorted(fields.items()), files])

        def derived(use: str, token: str) -> bytes:
            return salted_hmac(use, f"{token} {content}", algorithm="sha256").digest()

        return cls(
            request,
            digest=derived("form", token).hex(),
            cipher=Fernet(urlsafe_b64encode(derived("response", token))),
            earlier_digests=[derived("form", each).hex() for each in earlier if each != token],
        )

    def was_sent_before_back(self) -> bool:
        return Submission.objects.filter(digest__in=self.earlier_digests).exists()

    def claim(self) -> Submission | None:
        """Record that the form is being acted on, or give the earlier record of it."""
        expires_at = timezone.now() + REMEMBERED_FOR
        row, is_new = Submission.objects.get_or_create(
            digest=self.digest, defaults={"expires_at": expires_at}
        )
        return None if is_new else row

    def settle(self, response: HttpResponseBase) -> None:
        status, now = response.status_code, timezone.now()
        if 400 <= status < 500 or status == HTTPStatus.SERVICE_UNAVAILABLE:
            self._row.delete()  # Nothing was done, so it may be tried again.
            return
        # A script's request has no reload and no Back: sending it again later is meant.
        scripted = self.request.headers.get("Sec-Fetch-Dest") == "empty"
        self._row.update(
            response=self._encrypted(response),
            answered_at=now,
            expires_at=now + (REPLAYED_FOR if scripted else REMEMBERED_FOR),
        )

    def replay(self, first: Submission) -> HttpResponse | None:
        if not first.response:
            return None
        stored = json.loads(self.cipher.decrypt(first.response))
        # Whoever presses Back after the sender has signed out must not see their secret.
        if self._session not in stored["sessions"]:
            return None
        response = HttpResponse(
            b64decode(stored["body"]), status=stored["status"], headers=stored["headers"]
        )
        for cookie in stored["cookies"]:
            response.cookies.load(cookie)
        return response

    def _encrypted(self, response: HttpResponseBase) -> str:
        if not isinstance(response, HttpResponse) or len(response.content) > MAX_REPLAYED_BYTES:
            return ""
        renewed = response.cookies.get(settings.SESSION_COOKIE_NAME)
        stored = {
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "body": b64encode(response.content).decode(),
            "sessions": [self._session, renewed.value if renewed else self._session],
        }
        return self.cipher.encrypt(json.dumps(stored).encode()).decode()

    @property
    def _session(self) -> str:
        return self.request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")

    @property
    def _row(self) -> QuerySet[Submission]:
        return Submission.objects.filter(digest=self.digest)


def _content_digest(upload: Any) -> str:
    digest = file_digest(upload.file, "sha256").hexdigest()
    upload.seek(0)
    return digest


@transaction.atomic
def _forget_old() -> None:
    now = timezone.now()
    Submission.objects.filter(expires_at__lt=now).delete()
    Submission.objects.filter(answered_at__lt=now - REPLAYED_FOR).exclude(response="").update(
        response=""
    )
