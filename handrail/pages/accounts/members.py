"""A document's members page, where its owner invites and removes people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from handrail.accounts.models import Invitation, User
from handrail.actions import Workbench, workbench_named
from handrail.history import invitations
from handrail.history.access import lock, membership
from handrail.history.models import Member
from handrail.pages.approvals import presence


class Invite(forms.Form):
    note = forms.CharField(label=_("Who it is for"), max_length=100, required=False)

    def __init__(self, workbench: Workbench[Any], data: Any) -> None:
        super().__init__(data, label_suffix="")
        # The owner's role comes last, so that it is never given by oversight.
        owner, *others = workbench.roles.items()
        others = [each for each in others if each[0] not in workbench.assigned_roles]
        self.fields["role"] = forms.ChoiceField(label=_("Role"), choices=[*others, owner])


@login_required
@never_cache
@presence.required  # An agent could otherwise invite an account of its own as an owner.
def members(request: HttpRequest, app: str, id: int) -> HttpResponse:
    owner, workbench = _owner(request, app, id), workbench_named(app)
    document, labels = owner.document, workbench.roles
    if request.method == "POST" and not workbench.invites:
        raise PermissionDenied
    form = Invite(workbench, request.POST if request.method == "POST" else None)
    link = _invite(owner, **form.cleaned_data) if form.is_valid() else None
    people = document.members.select_related("user").order_by("pk")
    waiting = Invitation.objects.usable().filter(document=document).order_by("pk")
    context = {
        "document": document,
        "members": [(member, labels.get(member.role, member.role)) for member in people],
        "waiting": [(one, labels.get(one.member_role, one.member_role)) for one in waiting],
        "form": Invite(workbench, None) if link else form,
        "link": link,
        "invites": workbench.invites,
    }
    return render(request, "accounts/members.html", context)


@login_required
@require_POST
@transaction.atomic
def remove(request: HttpRequest, app: str, id: int, member: int) -> HttpResponse:
    # Under the lock, two owners cannot remove each other and leave the document with none.
    lock(_owner(request, app, id).document_id)
    owner = _owner(request, app, id)
    leaving = get_object_or_404(owner.document.members.exclude(pk=owner.pk), pk=member)
    Invitation.objects.filter(document=id, created_by=leaving.user).revoke()
    leaving.delete()
    messages.success(request, _("%(name)s is no longer a member.") % {"name": leaving.user})
    return redirect("members", app, id)


@login_required
@require_POST
def revoke(request: HttpRequest, app: str, id: int, invitation: int) -> HttpResponse:
    if Invitation.objects.filter(
        document=_owner(request, app, id).document, pk=invitation
    ).revoke():
        messages.success(request, _("That link no longer works."))
    return redirect("members", app, id)


def _owner(request: HttpRequest, app: str, document_id: int) -> Member:
    assert isinstance(request.user, User)
    member = membership(request.user, app, document_id)
    if member.role != workbench_named(app).owner_role:
        raise PermissionDenied
    return member


def _invite(owner: Member, *, note: str, role: str) -> str:
    return invitations.issue(
        Invitation(created_by=owner.user, document=owner.document, member_role=role, note=note)
    )
