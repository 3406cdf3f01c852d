"""Rotas on the home page."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import TypeAlias

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.history.models import Member
from handrail.pages.shelf import Shelf, Waiting
from rota.models import Offer
from rota.services import people, swapping, time_off
from rota.services.drafts import coming, first_open_day
from rota.services.outdated import outdated_shifts
from rota.state import RotaState
from rota.workbench import MANAGER, rota

Todo: TypeAlias = tuple[str, int, str]
"""A sentence with a place for a count, the count, and where on the page to act."""


def _requests(user: User) -> Iterator[Waiting]:
    members = Member.objects.filter(
        user=user, document__workbench=rota.name, document__archived=False
    )
    for member in members.select_related("document", "user").order_by("document"):
        document = member.document
        viewer = Viewer(rota, member, rota.stream.state_of(document))
        for text, count, place in (_managers if member.role == MANAGER else _staffs)(viewer):
            if count:
                yield Waiting(
                    document, text % {"count": count}, document.get_absolute_url() + place
                )


def _managers(viewer: Viewer[RotaState]) -> list[Todo]:
    state, swaps = viewer.state, swapping.offers(viewer, Offer.Status.ACCEPTED)
    broken = outdated_shifts(state) if coming(state, viewer.now) else []
    return [
        (_("Published shifts that no longer hold: %(count)d"), len(broken), ""),
        (_("Days of the coming week with no published roster: %(count)d"), _unplanned(viewer), ""),
        (_("Requests for time off: %(count)d"), len(time_off.waiting(viewer)), "?tab=requests"),
        (_("Swaps to allow: %(count)d"), len(swaps), "?tab=requests"),
        (_("Availability to allow: %(count)d"), len(state.asked_availability), "?tab=requests"),
    ]


def _unplanned(viewer: Viewer[RotaState]) -> int:
    """Only from the rota's first published day."""
    state, today = viewer.state, first_open_day(viewer.state, viewer.now)
    first = min((each.period.start for each in state.published), default=date.max)
    week = (today + timedelta(days=day) for day in range(7))
    return sum(day >= first and not state.publication_on(day) for day in week)


def _staffs(viewer: Viewer[RotaState]) -> list[Todo]:
    row = people.own_row(viewer) if swapping.offers(viewer, Offer.Status.OPEN) else None
    named = [each for each in swapping.offered_to(viewer, row.handle) if each.taker] if row else []
    return [(_("Swaps offered to you: %(count)d"), len(named), "#swaps")]


SHELF = Shelf(
    rota,
    losses=[
        gettext_lazy("Its staff list, with names, pay and notes, and every request and swap."),
        gettext_lazy("Its published rosters. Calendar links stop working, and staff are not told."),
    ],
    waiting=_requests,
)
