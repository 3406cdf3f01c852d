"""Making the first admin, by a link that only whoever runs `serve` can see."""

import time
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import Group
from django.core import signing
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.pages.accounts.invitation import NewAccount

LINK_SECONDS = 24 * 3600
_ENDED_AT = "first-admin-made"


def is_needed() -> bool:
    return not User.admins().exists()


def link() -> str:
    """It works for a day, and only until the site has an admin."""
    secret = _signer().sign(str(time.time_ns()))
    return settings.SITE_URL + reverse("first_admin", args=[secret])


def end_links() -> None:
    """Those printed so far stay closed, even if the site loses its admin again."""
    cache.set(_ENDED_AT, time.time_ns(), LINK_SECONDS)


@never_cache
@sensitive_post_parameters()
def page(request: HttpRequest, secret: str) -> HttpResponse:
    if not (_is_genuine(secret) and is_needed()):
        return _gone(request)
    form = NewAccount(request.POST if request.method == "POST" else None, label_suffix="")
    if not form.is_valid():
        return render(request, "accounts/first_admin.html", {"form": form})
    if not _appoint(user := form.save(commit=False)):
        return _gone(request)
    login(request, user)
    return redirect("admin:accounts_user_import")


@transaction.atomic
def _appoint(user: User) -> bool:
    # Under the role's lock, two who race cannot both find that there is no admin.
    role = Group.objects.select_for_update().get_or_create(name=ADMIN)[0]
    if not is_needed():
        return False
    user.save()
    user.groups.add(role)
    end_links()
    return True


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="first admin", sep=".")


def _is_genuine(secret: str) -> bool:
    try:
        made_at = _signer().unsign(secret, max_age=LINK_SECONDS)
    except signing.BadSignature:
        return False
    return made_at.isdecimal() and int(made_at) > cache.get(_ENDED_AT, 0)


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/first_admin.html", status=HTTPStatus.NOT_FOUND)
