"""The page that an invitation's link opens."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from handrail.accounts.models import Invitation, User
from handrail.actions import workbench_named
from handrail.history import invitations
from handrail.history.models import Document


class NewAccount(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": _("Letters, digits and . _ - + @, with no spaces.")}


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST spends the link, since mail and chat programs fetch links to preview them."""
    invitation = invitations.find(secret)
    if invitation is None:
        return gone(request)
    document = invitation.document
    user = request.user if isinstance(request.user, User) else None
    if user and document and document.members.filter(user=user).exists():
        return redirect(document)  # An owner who tries their own link does not use it up.

    posted = request.method == "POST"
    form = NewAccount(request.POST if posted else None, label_suffix="")
    if posted and (user or form.is_valid()):
        return accept(request, invitation, user or form.save(commit=False))
    context = {"invitation": invitation, "role": _role(invitation), "form": form}
    return render(request, "accounts/invitation.html", context)


def accept(
    request: HttpRequest,
    invitation: Invitation,
    user: User,
    enrol: Callable[[User], Document] | None = None,
) -> HttpResponse:
    """Spend the link, sign the person in, and lead to its document or the one `enrol` gives."""
    try:
        with transaction.atomic():
            invitations.accept(invitation, user)
            document = enrol(user) if enrol else invitation.document
    except invitations.Spent:
        return gone(request)
    if not request.user.is_authenticated:
        login(request, user)
    return redirect(document or settings.LOGIN_REDIRECT_URL)


def _role(invitation: Invitation) -> str:
    if invitation.document is None:
        return invitation.get_site_role_display()
    roles = workbench_named(invitation.document.workbench).roles
    return str(roles.get(invitation.member_role, invitation.member_role))


def gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/invitation_gone.html", status=HTTPStatus.NOT_FOUND)
