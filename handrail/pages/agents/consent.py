"""OAuth's consent page, where the person also says how far the agent may go."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from oauth2_provider.forms import AllowForm
from oauth2_provider.models import Application, Grant
from oauth2_provider.views import AuthorizationView

from handrail.actions import revoking
from handrail.agents.models import Connection
from handrail.agents.oauth import family_of
from handrail.approvals import proof
from handrail.pages.agents.forms import AccessForm
from handrail.pages.viewing import signed_in
from handrail.server.headers import content_security_policy


class ConsentForm(AccessForm, AllowForm):  # type: ignore[misc]
    pass


class Consent(AuthorizationView):  # type: ignore[misc]
    template_name = "agents/consent.html"
    form_class = ConsentForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response: HttpResponse = super().dispatch(request, *args, **kwargs)
        # Browsers apply form-action to the redirect too, and that goes to the agent.
        response["Content-Security-Policy"] = content_security_policy({"form-action": None})
        return response

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # With this parameter the toolkit skips the page for a client that has a token already.
        query = request.GET.copy()
        query.pop("approval_prompt", None)
        request.GET = query  # type: ignore[assignment]
        return super().get(request, *args, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "user": signed_in(self.request)}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        if "error" not in context:
            form = context["form"]
            context["application"] = client = _client(form["client_id"].value())
            context["published_by"] = urlsplit(client.client_id).netloc if client else ""
            context["returns_to"] = urlsplit(form["redirect_uri"].value() or "").netloc
        return context

    def form_valid(self, form: ConsentForm) -> Any:
        client = _client(form.cleaned_data["client_id"])
        allowed = form.cleaned_data["allow"]
        if client is None or (allowed and not proof.given(self.request)):
            return self.form_invalid(form)
        with transaction.atomic():
            _withdraw_earlier_answer(form, client)
            response = super().form_valid(form)
            if codes := parse_qs(urlsplit(self.success_url or "").query).get("code"):
                connection = form.connection(client.name or _("Unnamed agent"))
                connection.client, connection.token_family = client, family_of(codes[-1])
                connection.save()
            return response


def _withdraw_earlier_answer(form: ConsentForm, client: Any) -> None:
    """A form that is sent twice leaves one connection. Other devices have other challenges."""
    challenge = form.cleaned_data["code_challenge"]
    grants = Grant.objects.filter(user=form.user, application=client, code_challenge=challenge)
    families = [family_of(grant.code) for grant in grants]
    revoking.revoke(Connection.objects.filter(token_family__in=families))
    grants.delete()


def _client(client_id: str | None) -> Any:
    return Application.objects.filter(client_id=(client_id or "").replace("\0", "")).first()
