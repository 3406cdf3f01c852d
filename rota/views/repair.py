"""What the manager is shown of published shifts that no longer hold, and of their repair."""

from dataclasses import dataclass

from django.utils.functional import cached_property

from handrail.actions import Viewer
from rota.engine.check import changes
from rota.formats import wording
from rota.services import repairing
from rota.services.drafts import Draft, draft_of
from rota.services.outdated import Outdated, outdated_shifts
from rota.state import RotaState

SHOWN_AT_FIRST = 8


@dataclass
class RepairCard:
    viewer: Viewer[RotaState]

    @cached_property
    def _draft(self) -> Draft:
        return draft_of(self.viewer.state)

    @cached_property
    def shifts(self) -> list[Outdated]:
        return outdated_shifts(self.viewer.state) if self.viewer.state.published else []

    @cached_property
    def first(self) -> list[tuple[Outdated, str]]:
        return self._with_rules(self.shifts[:SHOWN_AT_FIRST])

    @cached_property
    def rest(self) -> list[tuple[Outdated, str]]:
        return self._with_rules(self.shifts[SHOWN_AT_FIRST:])

    def _with_rules(self, shifts: list[Outdated]) -> list[tuple[Outdated, str]]:
        rules = self.viewer.state.all_rules
        return [(each, rules[each.rule].dated_sentence() if each.rule else "") for each in shifts]

    @cached_property
    def changes(self) -> list[str]:
        """Those of a repair that waits to be published."""
        was = {each.period.start: each.roster for each in self.viewer.state.published}
        made = ((p.period, changes(was[p.period.start], p.roster)) for p in self._draft.repaired)
        return [
            line
            for period, each in made
            for line in wording.changes(period, each, self.viewer.state.shifts)
        ]

    @property
    def mended_in_draft(self) -> bool:
        """Whether publishing the draft on show would put all of it right."""
        state, draft = self.viewer.state, self._draft
        only_here = all(each.period.start == state.period.start for each, _found in draft.outdated)
        return only_here and state.current and draft.unpublished and draft.verdict.valid

    @property
    def infeasible(self) -> str:
        """The dates for which the last repair proved that there is no roster."""
        state, outcome = self.viewer.state, self._draft.outcome
        if outcome and outcome.status == "infeasible" and state.publication:
            return wording.period(state.period)
        starts = state.repair.infeasible if state.repair else ()
        run = [each for each in state.published if each.period.start in starts]
        return wording.period(repairing.span(run)) if run else ""
