"""What a person chooses when they connect an agent."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.accounts.models import User
from handrail.actions import workbenches
from handrail.agents.models import Connection, Level
from handrail.pages.shelf import shelf_of


def _documents(user: User) -> list[tuple[int, str]]:
    """Those that have one name are numbered, the oldest first."""
    names = {pk: name for each in workbenches() for pk, name in shelf_of(each).names(user).items()}
    uses, seen, choices = Counter(names.values()), Counter[str](), []
    for pk, name in names.items():
        seen[name] += 1
        choices.append((pk, f"{name} ({seen[name]})" if uses[name] > 1 else name))
    return choices


class AccessForm(forms.Form):
    level = forms.TypedChoiceField(
        label=_("How far it may go"), choices=Level.choices, coerce=int, initial=Level.ACT
    )
    days = forms.TypedChoiceField(
        label=_("It expires after"),
        choices=[(1, _("a day")), (30, _("30 days")), (365, _("a year"))],
        coerce=int,
        initial=30,
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.user = user
        self.fields["workbenches"] = forms.MultipleChoiceField(
            label=_("Only these workbenches"),
            help_text=_("Tick none to allow them all."),
            choices=[(each.name, each.title) for each in workbenches()],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        self.fields["documents"] = forms.TypedMultipleChoiceField(
            label=_("Only these documents"),
            help_text=_("Tick none to allow them all, later ones too."),
            choices=_documents(user),
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def connection(self, name: str) -> Connection:
        """Not yet saved."""
        chosen = self.cleaned_data
        return Connection(
            user=self.user,
            name=name[:100],
            level=chosen["level"],
            workbenches=chosen["workbenches"] or None,
            document_ids=chosen["documents"] or None,
            expires_at=timezone.now() + timedelta(days=chosen["days"]),
        )


class TokenForm(AccessForm):
    name = forms.CharField(label=_("The agent's name"), max_length=100)
    field_order = ["name"]
