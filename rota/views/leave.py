"""Leave on the manager's page: booking it, and what everyone has left."""

from dataclasses import dataclass
from datetime import date

from django.utils.functional import cached_property

from handrail.actions import Viewer
from rota.models import Employee, TimeOff
from rota.services import allowances, time_off
from rota.services.drafts import first_open_day
from rota.state import RotaState


@dataclass
class LeaveCard:
    viewer: Viewer[RotaState]
    staff: list[Employee]

    kinds = TimeOff.Kind.choices

    @property
    def year_starts(self) -> date:
        state = self.viewer.state
        return allowances.year_of(state, first_open_day(state, self.viewer.now))[0]

    @cached_property
    def balances(self) -> list[tuple[Employee, allowances.Balance]]:
        return [(row, each) for row in self.staff for each in allowances.balances(self.viewer, row)]

    @cached_property
    def overdrafts(self) -> dict[int, str]:
        """By the number of each request that waits."""
        waiting = time_off.waiting(self.viewer)
        return {each.pk: " ".join(allowances.overdraft(self.viewer, each)) for each in waiting}
