"""Links by which a person chooses a password: their first, or one to replace a forgotten one."""

from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import PasswordResetConfirmView
from django.core import mail, signing
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.db import pool
from handrail.files import write_csv


class Tokens(PasswordResetTokenGenerator):
    """They last as long as an invitation, where Django's share one timeout with every reset."""

    def make_token(self, user: Any) -> str:
        return self._signer(user).sign("p")

    def check_token(self, user: Any, token: str | None) -> bool:
        try:
            self._signer(user).unsign(token or "", timedelta(days=settings.INVITATION_DAYS))
        except signing.BadSignature:
            return False
        return True

    def _signer(self, user: User) -> signing.TimestampSigner:
        state = f"password link {user.pk} {user.password} {user.last_login} {user.email}"
        return signing.TimestampSigner(salt=state, sep=".")


class ChoosePassword(PasswordResetConfirmView):
    token_generator = Tokens()
    template_name = "accounts/choose_password.html"
    post_reset_login = True
    success_url = settings.LOGIN_REDIRECT_URL

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None


def link(user: User) -> str:
    """It ends when the person signs in, or after a week. Nothing is stored."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    token = Tokens().make_token(user)
    return settings.SITE_URL + reverse("choose_password", args=[who, token])


def table(users: Iterable[User]) -> bytes:
    rows = ((each.username, each.get_full_name(), each.email, link(each)) for each in users)
    return write_csv([("username", "name", "email", "link"), *rows])


def send(users: Iterable[User]) -> list[User]:
    """Email each their link, and return those whose mail the server took."""
    reached, letters = [], {user: _letter(user) for user in users if user.email}
    try:
        with pool.released(), mail.get_connection() as server:
            for user, letter in letters.items():
                try:
                    if server.send_messages([letter]):
                        reached.append(user)
                except (SMTPRecipientsRefused, ValueError):
                    continue
    except OSError:
        pass  # The caller names whoever was not reached.
    return reached


def _letter(user: User) -> mail.EmailMessage:
    with translation.override(user.language or translation.get_language()):
        body = _(
            "Your username is %(name)s. Choose a password with this link, which works once, "
            "within seven days:"
        ) % {"name": user.username}
        subject = _("Your Handrail account")
    return mail.EmailMessage(subject, f"{body}\n\n{link(user)}\n", to=[user.email])


def mail_stays_here() -> bool:
    return "filebased" in settings.EMAIL_BACKEND
