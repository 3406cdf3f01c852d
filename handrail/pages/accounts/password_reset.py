"""A forgotten password: allauth's pages, or whom to ask where there is no mail server."""

import logging
from typing import Any

from allauth.account import views
from allauth.account.forms import ResetPasswordForm
from django.conf import settings
from django.contrib import messages
from django.core import mail
from django.http import HttpRequest
from django.shortcuts import render
from django.urls import path, re_path, reverse
from django.utils.translation import gettext as _
from django.views import View

from handrail.accounts.models import User
from handrail.db import pool

logger = logging.getLogger(__name__)


class NeedsMail(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.EMAIL_HOST:
            return render(request, "account/password_reset_by_admin.html")
        return super().dispatch(request, *args, **kwargs)


class AddressForm(ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """allauth finds only addresses stored in lower case, and ours are as people wrote them."""
        address: str = super().clean_email()
        self.users: list[User] = list(
            {*self.users, *User.objects.filter(email__iexact=address, is_active=True)}
        )
        return address


class Ask(NeedsMail, views.PasswordResetView):  # type: ignore[misc]
    form_class = AddressForm

    def form_valid(self, form: Any) -> Any:
        try:
            # Tried for unknown addresses too, so that a failure does not show who has an account.
            with pool.released(), mail.get_connection():
                pass
            return super().form_valid(form)
        except OSError as error:
            logger.warning("A password link could not be sent: %s", error)
            form.add_error(None, _("Mail cannot be sent just now. Try again later."))
            return self.form_invalid(form)

    def get_success_url(self) -> str:
        text = _("If an account has that address, a link is on its way. It works for an hour.")
        messages.success(self.request, text)
        return reverse("account_login")


class Choose(NeedsMail, views.PasswordResetFromKeyView):  # type: ignore[misc]
    def get_success_url(self) -> str:
        return reverse("account_login")


urlpatterns = [
    path("", Ask.as_view(), name="account_reset_password"),
    re_path(
        r"^(?P<uidb36>[0-9A-Za-z]+)-(?P<key>[^/]+)/$",
        Choose.as_view(),
        name="account_reset_password_from_key",
    ),
]
