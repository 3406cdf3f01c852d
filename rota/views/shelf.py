"""Rotas on the home page."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.history.models import Member
from handrail.pages.shelf import Shelf, Waiting
from rota.models import Offer
from rota.services import swapping, time_off
from rota.workbench import MANAGER, rota


def _requests(user: User) -> Iterator[Waiting]:
    managed = Member.objects.filter(
        user=user, role=MANAGER, document__workbench=rota.name, document__archived=False
    )
    for member in managed.select_related("document", "user").order_by("document"):
        document = member.document
        viewer = Viewer(rota, member, rota.stream.state_of(document))
        counts = [
            (_("Requests for time off: %(count)d"), len(time_off.waiting(viewer))),
            (_("Swaps to allow: %(count)d"), len(swapping.offers(viewer, Offer.Status.ACCEPTED))),
        ]
        url = f"{document.get_absolute_url()}?tab=requests"
        for text, count in counts:
            if count:
                yield Waiting(document, text % {"count": count}, url)


SHELF = Shelf(
    rota,
    losses=[
        gettext_lazy("Its staff list, with names, pay and notes, and every request and swap."),
        gettext_lazy("Its published rosters. Calendar links stop working, and staff are not told."),
    ],
    waiting=_requests,
)
