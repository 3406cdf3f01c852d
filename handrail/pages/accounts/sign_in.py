"""The sign-in page: allauth's, with a button for each demo account."""

from typing import Any

from allauth.account.views import LoginView
from django.conf import settings
from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from handrail.accounts import agent_mark, demo


class SignIn(LoginView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "demo" in request.POST:
            return self._as_demo(request)
        return super().dispatch(request, *args, **kwargs)

    def _as_demo(self, request: HttpRequest) -> HttpResponse:
        user = demo.named(request.POST["demo"])
        if user is None:
            raise PermissionDenied
        login(request, user)
        agent_mark.inherit(request, user)
        return HttpResponseRedirect(self.get_next_url() or settings.LOGIN_REDIRECT_URL)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        # allauth puts its reset link here, whether or not the site can send mail.
        context["form"].fields["password"].help_text = ""
        return context | {
            "demo_roles": demo.buttons(),
            "provider": settings.OIDC and settings.OIDC.name,
            "sends_mail": bool(settings.EMAIL_HOST),
        }
