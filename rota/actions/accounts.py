"""Linking the people on a rota to their accounts."""

from typing import Annotated

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.accounts.models import Invitation
from handrail.actions import Answer, Call, Input, Invalid
from handrail.history import invitations
from rota.actions.arguments import Handle
from rota.actions.people import Who, row_for
from rota.models import Employee
from rota.state import RotaState
from rota.workbench import STAFF, rota


class Link(BaseModel):
    url: str | None = None


@rota.action(
    gettext_lazy("Invite"),
    writes=True,
    private=True,
    withheld=gettext_lazy(
        "Whoever holds the link becomes that person, so it is shown only to the manager."
    ),
)
def invite_staff(call: Call[RotaState], args: Who) -> Answer[Link]:
    """Make a link through which someone joins the rota as this person."""
    row = row_for(call, args.person)
    invitation = Invitation(
        created_by=call.user, document=call.document, member_role=STAFF, note=row.handle
    )
    url = invitations.issue(invitation)
    _relink(row, invitation=invitation)
    days = settings.INVITATION_DAYS
    return Answer(
        _("Send them this link. It works once, for %(days)s days.\n%(url)s")
        % {"days": days, "url": url},
        Link(url=url),
    )


def _relink(row: Employee, **link: object) -> None:
    row.revoke_invitation()
    Employee.objects.filter(pk=row.pk).update(**{"account": None, "invitation": None, **link})


class Account(Input):
    person: Handle
    member: Annotated[int | None, Field(ge=1, le=2**31, description="Omit to unlink.")] = None


@rota.action(
    gettext_lazy("Link"),
    writes=True,
    private=True,
    withheld=gettext_lazy(
        "It decides whose shifts and reasons an account can see, and accounts have names."
    ),
)
def link_account(call: Call[RotaState], args: Account) -> Answer[Link]:
    """Say which member of this rota is this person."""
    row = row_for(call, args.person)
    if args.member is None:
        _relink(row)
        return Answer(_("No account is %(handle)s now.") % {"handle": row.handle}, Link())
    if (member := call.document.members.filter(pk=args.member).first()) is None:
        raise Invalid.of(
            "unknown_member", _("There is no such member."), _("Invite them first."), field="member"
        )
    for other in Employee.objects.signed_in_as(member.user).filter(document=call.document):
        _relink(other)
    _relink(row, account=member.user)
    return Answer(_("That account is now %(handle)s.") % {"handle": row.handle}, Link())
