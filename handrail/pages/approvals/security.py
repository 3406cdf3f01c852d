"""The page where a person says what an approval takes, and keeps their passkeys."""

from allauth.account import views as allauth
from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from handrail.accounts import reauthentication
from handrail.accounts.models import User
from handrail.approvals import passkeys, proof
from handrail.approvals.models import Given, ProofRule
from handrail.pages.approvals import presence
from handrail.pages.viewing import signed_in


@login_required
@never_cache
def settings_page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        _choose(request, user)
        return redirect("approval_settings")
    own = ProofRule.objects.filter(user=user).first()
    context = {
        "chosen": own.needs if own else Given.CLICK,
        "required": proof.by_rule(user),
        "choices": ProofRule.NEEDS,
        "passkeys": user.passkeys.all(),
        "to_add": _to_add_a_passkey(request),
    }
    return render(request, "approvals/settings.html", context)


def _choose(request: HttpRequest, user: User) -> None:
    needs = request.POST.get("needs")
    if needs not in ProofRule.NEEDS:
        raise BadRequest("Choose click, password or passkey.")
    has_passkey = user.passkeys.exists()
    if needs == Given.PASSKEY and not has_passkey:
        messages.error(request, _("Add a passkey first."))
    elif needs == Given.PASSWORD and not proof.has_a_secret(user):
        messages.error(request, _("Set a password first."))
    elif proof.given(request):
        ProofRule.objects.update_or_create(user=user, defaults={"needs": needs})
        messages.success(request, _("Saved"))


def _to_add_a_passkey(request: HttpRequest) -> Given:
    """An agent could add a passkey of its own, so this takes the best that the person has."""
    user = signed_in(request)
    if user.passkeys.exists():
        return proof.strongest(proof.by_rule(user), Given.PASSWORD)
    unguarded = not (proof.has_a_secret(user) or proof.must_rule_out_agent(request))
    return Given.CLICK if unguarded else Given.PASSWORD


@login_required
@presence.required
def first_password(request: HttpRequest) -> HttpResponse:
    """An agent could set a password of its own, so the provider first vouches for the person."""
    by_provider = reauthentication.is_offered_to(signed_in(request))
    if by_provider and not reauthentication.is_held(request, proof.ACCOUNT):
        query = {"purpose": proof.ACCOUNT, "next": request.path}
        return redirect(reverse("oidc_confirm", query=query))
    response: HttpResponse = allauth.password_set(request)
    return response


@login_required
@require_POST
def add_passkey(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    name = request.POST.get("name", "").replace("\0", "").strip()[:100] or _("Passkey")
    if proof.given(request, _to_add_a_passkey(request)):
        if passkeys.add(request, user, name, request.POST.get("made", "")):
            messages.success(request, _("The passkey was added."))
        else:
            messages.error(request, _("That passkey was not accepted. Try again."))
    return redirect("approval_settings")


@login_required
@require_POST
def remove_passkey(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    passkey = get_object_or_404(user.passkeys, pk=pk)
    needs = proof.required(request)
    has_another_way = user.has_usable_password() or reauthentication.is_offered_to(user)
    is_needed = needs == Given.PASSKEY or (needs == Given.PASSWORD and not has_another_way)
    if is_needed and user.passkeys.count() == 1:
        messages.error(request, _("Your approvals need this passkey. Add another first."))
    elif proof.given(request):
        passkey.delete()
    return redirect("approval_settings")


@login_required
@require_POST
def challenge(request: HttpRequest) -> HttpResponse:
    options = passkeys.creation_options if "make" in request.GET else passkeys.request_options
    return JsonResponse(options(request, signed_in(request)))


@login_required
@never_cache
def confirm_presence(request: HttpRequest) -> HttpResponse:
    if presence.is_confirmed(request) or (request.method == "POST" and presence.confirm(request)):
        return HttpResponseRedirect(get_next_redirect_url(request) or "/")
    return render(request, "approvals/confirm.html")
