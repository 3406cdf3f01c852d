"""The home page, and starting a document."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from handrail.accounts.models import User
from handrail.accounts.roles import ROLES
from handrail.actions import Workbench, workbench_named, workbenches
from handrail.pages.shelf import shelf_of
from handrail.pages.viewing import signed_in
from handrail.pages.waiting import waiting_for


class NewDocument(forms.Form):
    title = forms.CharField(
        label=gettext_lazy("Title"),
        label_suffix="",
        max_length=200,
        widget=forms.TextInput({"autofocus": True}),
    )


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return render(request, "handrail/welcome.html", {"workbenches": workbenches()})
    shelves = [_shelf(user, workbench) for workbench in workbenches()]
    mine = [each for each in shelves if each["current"] or each["archived"] or each["may_create"]]
    return render(request, "handrail/home.html", {"shelves": mine, "waiting": waiting_for(user)})


def _shelf(user: User, workbench: Workbench[Any]) -> dict[str, Any]:
    items = shelf_of(workbench).items(user)
    return {
        "workbench": workbench,
        "current": [item for item in items if not item.archived],
        "archived": [item for item in items if item.archived],
        "templates": [f"{workbench.name}/shelf.html", "handrail/shelf.html"],
        "may_create": not user.roles.isdisjoint(workbench.creators),
    }


@login_required
@require_http_methods(["GET", "POST"])
def new_document(request: HttpRequest, app: str) -> HttpResponse:
    user, workbench = signed_in(request), workbench_named(app)
    if not user.has_role(*workbench.creators):
        roles = {"roles": ", ".join(str(ROLES[role]) for role in sorted(workbench.creators))}
        raise PermissionDenied(_("Starting one needs one of these roles: %(roles)s.") % roles)
    form = NewDocument(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(workbench.start(user, form.cleaned_data["title"]))
    return render(request, "handrail/new.html", {"workbench": workbench, "form": form})
