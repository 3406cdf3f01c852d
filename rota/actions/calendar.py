"""A member's private calendar address."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.secrets import digest, new_secret
from handrail.actions import Answer, Call, Input
from rota.actions.accounts import Link
from rota.actions.arguments import LINKED
from rota.models import Feed
from rota.state import RotaState
from rota.workbench import MANAGER, STAFF, rota


@rota.action(
    gettext_lazy("Get a calendar address"),
    writes=True,
    roles=[MANAGER, STAFF],
    shows_to=MANAGER,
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
    roles=[MANAGER, STAFF],
    shows_to=MANAGER,
    withheld=gettext_lazy("The calendar's address is the person's own to make and to end."),
)
def revoke_calendar(call: Call[RotaState], args: Input) -> Answer[Link]:
    """Stop one's calendar address from working."""
    Feed.objects.filter(member=call.member).delete()
    return Answer(_("The address no longer works."), Link())
