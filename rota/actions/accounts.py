"""What belongs to a member and not to the rota: who they are, their calendar, their screen."""

from typing import Annotated

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.accounts.models import Invitation
from handrail.accounts.secrets import digest, new_secret
from handrail.actions import Answer, Call, Input
from handrail.history import invitations
from rota.actions.arguments import LINKED, Handle, invalid
from rota.actions.people import Who, row_for
from rota.models import Employee, Feed, Notice, Screen
from rota.services import mail
from rota.state import RotaState
from rota.workbench import MANAGER, STAFF, rota

EVERYONE = (MANAGER, STAFF)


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
        raise invalid(
            "unknown_member", _("There is no such member."), _("Invite them first."), field="member"
        )
    for other in Employee.objects.signed_in_as(member.user).filter(document=call.document):
        _relink(other)
    _relink(row, account=member.user)
    return Answer(_("That account is now %(handle)s.") % {"handle": row.handle}, Link())


@rota.action(
    gettext_lazy("Get a calendar address"),
    writes=True,
    roles=EVERYONE,
    when=[LINKED],
    private=True,
    withheld=gettext_lazy(
        "Anyone with the address can see where a person will be, with no need to sign in."
    ),
)
def export_calendar(call: Call[RotaState], args: Input) -> Answer[Link]:
    """Make a private address for one's own shifts. Any earlier address stops working."""
    secret = new_secret()
    fresh = {"digest": digest(secret), "created_at": call.now}
    Feed.objects.update_or_create(member=call.member, defaults=fresh)
    url = settings.SITE_URL + reverse("rota_feed", args=[secret])
    return Answer(
        _("Subscribe to this in your calendar. It is shown only now.\n%(url)s") % {"url": url},
        Link(url=url),
    )


@rota.action(
    gettext_lazy("Revoke the address"),
    writes=True,
    roles=EVERYONE,
    withheld=gettext_lazy("The calendar's address is the person's own to make and to end."),
)
def revoke_calendar(call: Call[RotaState], args: Input) -> Answer[Link]:
    """Stop one's calendar address from working."""
    Feed.objects.filter(member=call.member).delete()
    return Answer(_("The address no longer works."), Link())


class Hidden(Input):
    hide: bool


@rota.action(
    gettext_lazy("Hide names"),
    writes=True,
    roles=EVERYONE,
    withheld=gettext_lazy("It keeps names from an agent that reads the page, so it is not a tool."),
)
def hide_private_fields(call: Call[RotaState], args: Hidden) -> Answer[Hidden]:
    """Have one's own pages and downloads made without even names."""
    if args.hide:
        Screen.objects.get_or_create(member=call.member)
    else:
        Screen.objects.filter(member=call.member).delete()
    return Answer(_("Names are hidden.") if args.hide else _("Names are shown."), args)


class Owed(BaseModel):
    messages: int


@rota.action(
    gettext_lazy("Send again"),
    writes=True,
    withheld=gettext_lazy("Mail goes to people's addresses, which agents never see."),
)
def resend_mail(call: Call[RotaState], args: Input) -> Answer[Owed]:
    """Try again to send the emails that could not be sent."""
    count = Notice.objects.filter(employee__document=call.document).update(failed=False)
    mail.send_soon(call.document)
    return Answer(_("Emails being sent: %(count)s.") % {"count": count}, Owed(messages=count))


@rota.action(
    gettext_lazy("Discard them"),
    writes=True,
    withheld=gettext_lazy("Mail goes to people's addresses, which agents never see."),
)
def discard_mail(call: Call[RotaState], args: Input) -> Answer[Owed]:
    """Give up on the emails that could not be sent."""
    count = mail.unsent(call.document).delete()[0]
    return Answer(_("Emails discarded: %(count)s.") % {"count": count}, Owed(messages=count))
