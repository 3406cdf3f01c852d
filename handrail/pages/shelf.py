"""What the home page lists for a workbench, and what a person may do with each item.

A workbench says more in its own `shelf.py`, as `SHELF`.
docs/developers/building-a-page.md is the guide.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from django.db.models import Prefetch, QuerySet
from django.template.defaultfilters import date
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from handrail.accounts.models import User
from handrail.actions import Workbench
from handrail.history.access import documents_of
from handrail.history.models import Document, Member
from handrail.pages import archiving


class Item(Protocol):
    """A document, or something that stands for several, as a class does for its records."""

    @property
    def key(self) -> str:
        """Names it in a form: its workbench, a hyphen, and whatever tells it apart there."""

    @property
    def title(self) -> str: ...

    @property
    def url(self) -> str: ...

    @property
    def detail(self) -> str:
        """The line under its title."""

    @property
    def archived(self) -> bool: ...

    @property
    def owned(self) -> bool:
        """Whether this person archives and deletes it for everyone, and not just for themselves."""

    @property
    def must_stay(self) -> str:
        """Why this person can neither delete nor leave it; blank if they can."""

    def losses(self) -> list[str]:
        """What `delete` would remove, as sentences."""

    def archive(self) -> None: ...

    def restore(self) -> bool:
        """False if it stays archived, because it is not this person's to restore."""

    def delete(self) -> None:
        """Delete it if it is owned, and otherwise leave it."""


@dataclass
class DocumentItem:
    shelf: "Shelf"
    member: Member

    @property
    def key(self) -> str:
        return f"{self.shelf.workbench.name}-{self.member.document_id}"

    @property
    def title(self) -> str:
        return self.member.document.title

    @property
    def url(self) -> str:
        return self.member.document.get_absolute_url()

    @property
    def detail(self) -> str:
        changed = _("Changed %(when)s") % {"when": date(localtime(self.member.document.updated_at))}
        return changed if self.owned else f"{self.shared_by} · {changed}"

    @property
    def shared_by(self) -> str:
        workbench, members = self.shelf.workbench, self.member.document.members.all()
        owners = [each.user for each in members if each.role == workbench.owner_role]
        return _("Shared by %(owners)s (you: %(role)s)") % {
            "owners": ", ".join(map(_name, owners)),
            "role": workbench.roles.get(self.member.role, self.member.role),
        }

    @property
    def archived(self) -> bool:
        return self.member.document.archived or (self.member.hidden and not self.owned)

    @property
    def owned(self) -> bool:
        return self.member.role == self.shelf.workbench.owner_role

    @property
    def must_stay(self) -> str:
        return ""

    def losses(self) -> list[str]:
        if not self.owned:
            return [
                _("You lose your access, until you are invited again."),
                _("It stays as it is for its other members, with the changes that you made."),
            ]
        document = self.member.document
        found = [
            _("Its content and its history. Changes: %(count)d.") % {"count": document.version}
        ]
        found += map(str, self.shelf.losses)
        if others := document.members.exclude(pk=self.member.pk).count():
            found.append(_("Its other members lose it too: %(count)d.") % {"count": others})
        return found

    def archive(self) -> None:
        if self.owned:
            archiving.archive(self.member.document)
        else:
            Member.objects.filter(pk=self.member.pk).update(hidden=True)

    def restore(self) -> bool:
        Member.objects.filter(pk=self.member.pk).update(hidden=False)
        if self.owned:
            archiving.restore(self.member.document)
        return self.owned or not self.member.document.archived

    def delete(self) -> None:
        if self.owned:
            archiving.delete(self.member.document)
        else:
            archiving.leave(self.member)


@dataclass(frozen=True)
class Waiting:
    """Something in a document that waits for a person's answer, as the home page lists it."""

    document: Document
    text: str
    url: str


@dataclass
class Shelf:
    workbench: Workbench[Any]
    losses: Sequence[StrOrPromise] = ()
    """What else goes when one of its documents is deleted."""
    waiting: Callable[[User], Iterable[Waiting]] = lambda user: ()
    """What waits for a person, besides approvals and proposals."""

    def items(self, user: User) -> Sequence[Item]:
        """Archived or not, in the order in which they are shown."""
        return [self.item(member) for member in self.memberships(user)]

    def find(self, user: User, name: str) -> Item | None:
        """The item whose key ends with `name`, if it is one of this person's."""
        member = self.memberships(user).filter(document=as_id(name)).first()
        return self.item(member) if member else None

    def names(self, user: User) -> dict[int, str]:
        """Each of this person's documents by its id, named for a list to choose from."""
        return {each.pk: each.title for each in documents_of(user, self.workbench.name)}

    def item(self, member: Member) -> Item:
        return DocumentItem(self, member)

    def memberships(self, user: User) -> QuerySet[Member]:
        mine = Member.objects.filter(user=user, document__workbench=self.workbench.name)
        members = Member.objects.select_related("user").order_by("pk")
        return (
            mine.select_related("document")
            .defer("document__cached_state")
            .prefetch_related(Prefetch("document__members", members))
            .order_by("-document__updated_at", "-document")
        )


def shelf_of(workbench: Workbench[Any]) -> Shelf:
    module = workbench.module("views.shelf")
    return module.SHELF if module else Shelf(workbench)


def as_id(text: str) -> int:
    """The number, or 0 (which matches no row) if the text is not an id."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0


def _name(user: User) -> str:
    return user.get_full_name() or user.get_username()
