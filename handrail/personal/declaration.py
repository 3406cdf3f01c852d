"""What a workbench declares as `PERSONAL_DATA` in its `personal.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer, Workbench
from handrail.history.models import Document, Member


class Refused(Exception):
    """Nothing was changed. The message names the cause and the way out."""


@dataclass(frozen=True)
class Rows:
    """The rows of one model that are about a person."""

    label: str
    of: str | Callable[[User], Q]
    """The lookup that leads to their account, or a condition."""
    shows: str
    """The fields that an export holds, separated by spaces. Never a secret or an answer key."""
    erase: Callable[[Any], object] = QuerySet.delete

    @property
    def model(self) -> type[Model]:
        return apps.get_model(self.label)

    def about(self, user: User) -> QuerySet[Any]:
        condition = Q(**{self.of: user}) if isinstance(self.of, str) else self.of(user)
        return self.model._base_manager.filter(condition).order_by("pk")


@dataclass(frozen=True, kw_only=True)
class PersonalData:
    """Each of an app's models is in `rows`, `dependent` or `impersonal`. A test insists."""

    workbench: Workbench[Any]
    rows: Sequence[Rows] = ()
    dependent: str = ""
    """Models whose rows go when their document or membership does, and are not exported."""
    impersonal: str = ""
    own: Callable[[User], Q] | None = None
    """The documents that are erased with a person. By default, those that only they own."""
    content: Callable[[Viewer[Any]], Mapping[str, Any]] | None = None
    """What of a document is theirs to take. By default all of it, for an owner."""
    hand_over: Callable[[User, User | None], None] = lambda user, successor: None
    """Runs first, to save whatever other people depend on."""

    def owned_alone(self, *users: User) -> QuerySet[Document]:
        """The documents that these people own, and nobody else does."""
        owners = Member.objects.filter(role=self.workbench.owner_role)
        theirs = self._documents().filter(pk__in=owners.filter(user__in=users).values("document"))
        return theirs.exclude(pk__in=owners.exclude(user__in=users).values("document"))

    def erased_with(self, *users: User) -> QuerySet[Document]:
        if self.own is None:
            return self.owned_alone(*users)
        ids = {each.pk for user in users for each in self._documents().filter(self.own(user))}
        return self._documents().filter(pk__in=ids)

    def left_to_successor(self, *users: User) -> QuerySet[Document]:
        return self.owned_alone(*users).exclude(pk__in=self.erased_with(*users))

    def _documents(self) -> QuerySet[Document]:
        return Document.objects.filter(workbench=self.workbench.name)


def of_workbenches() -> list[PersonalData]:
    """Those that are switched off too, since their rows are still there."""
    return [import_module(f"{package}.personal").PERSONAL_DATA for package in settings.WORKBENCHES]


def successor_for(workbench: Workbench[Any], successor: User | None) -> User:
    """For work that needs a successor."""
    if successor is None or not successor.has_role(*workbench.creators):
        raise Refused(
            _("Others depend on their work in %(app)s. Name a successor with the role %(role)s.")
            % {"app": workbench.title, "role": ", ".join(sorted(workbench.creators))}
        )
    return successor
