"""The shared panel, with the names of accounts kept out when names are hidden."""

from dataclasses import dataclass, replace
from functools import cached_property

from handrail.approvals.models import Approval
from handrail.pages.panel import Moment, Panel


@dataclass
class RotaPanel(Panel):
    hidden: bool

    @cached_property
    def approvals(self) -> list[Approval]:
        """A card is stored with handles, and these copies of it are never saved."""
        approvals = super().approvals
        for each in approvals:
            card = each.card
            card.changes = list(map(self.viewer.display, card.changes))
            card.lifted = list(map(self.viewer.display, card.lifted))
            each.shown = card.model_dump_json()
        return approvals

    @cached_property
    def timeline(self) -> list[Moment]:
        """An account's name often says who someone is."""
        moments = super().timeline
        return [replace(each, author=None) for each in moments] if self.hidden else moments
