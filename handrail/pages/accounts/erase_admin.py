"""The admin site's page for erasing people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.models import DELETION, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.pages.admin_parts import admin_page
from handrail.pages.viewing import signed_in
from handrail.personal.declaration import Refused, of_workbenches
from handrail.personal.erasing import erase


class Erasure(forms.Form):
    heir = forms.ModelChoiceField[User](None, label=gettext_lazy("Successor"), required=False)

    def __init__(self, users: QuerySet[User], data: Any) -> None:
        super().__init__(data)
        roles = {role for each in of_workbenches() if each.own for role in each.workbench.creators}
        able = User.objects.filter(is_active=True, groups__name__in=roles).exclude(pk__in=users)
        self.fields["heir"].queryset = able.distinct().order_by("username")  # type: ignore[attr-defined]


def erase_people(request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
    actor, people = signed_in(request), list(users)
    form = Erasure(users, request.POST if "confirmed" in request.POST else None)
    if actor in people:
        messages.error(request, _("You cannot erase yourself. Ask another admin."))
        return redirect("admin:accounts_user_changelist")
    if form.is_valid():
        try:
            erase(people, form.cleaned_data["heir"])
        except Refused as refusal:
            form.add_error("heir", str(refusal))
        else:
            LogEntry.objects.bulk_create(
                LogEntry(user=actor, action_flag=DELETION, object_repr=f"#{each.pk}")
                for each in people
            )
            messages.success(request, _("Accounts erased: %(count)d.") % {"count": len(people)})
            return redirect("admin:accounts_user_changelist")
    effects = [
        (
            each.workbench.title,
            each.erased_with(*people).count(),
            each.left_to_successor(*people).count(),
        )
        for each in of_workbenches()
    ]
    context = {"form": form, "people": people, "effects": effects}
    return admin_page(request, User, "user/erase", _("Erase"), **context)
