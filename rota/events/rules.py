"""Changes to the rules and the wage budget."""

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Role
from rota.engine.rules import AgentRule
from rota.engine.rules.cover import Coverage
from rota.formats import wording
from rota.state import BudgetRule, RotaState
from rota.workbench import rota


@rota.event
class RuleSet(Event[RotaState]):
    kind = "rule_set"
    id: int
    rule: AgentRule
    packs_complete: bool = False
    """Events of release 0.1.0 do not have it."""

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.packs_complete |= self.packs_complete
        state.rules[self.id] = self.rule
        if isinstance(self.rule, Coverage) and (role := self.rule.role):
            state.roles.setdefault(role, Role(id=role))
        state.last_rule = max(state.last_rule, self.id)
        state.mark_out_of_date()

    def describe(self) -> str:
        return wording.rule(self.id, self.rule)


@rota.event
class RuleRemoved(Event[RotaState]):
    kind = "rule_removed"
    id: int
    sentence: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.rules.pop(self.id, None)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed rule %(number)s: %(sentence)s") % {
            "number": self.id,
            "sentence": self.sentence,
        }


@rota.event
class BudgetSet(Event[RotaState]):
    """Also recorded when only its amount or someone's pay changes, which are in rows."""

    kind = "budget_set"
    budget: BudgetRule | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.budget = self.budget
        state.last_rule = max(state.last_rule, self.budget.id if self.budget else 0)
        state.mark_out_of_date()

    def describe(self) -> str:
        return (
            _("Changed the wage budget or pay.") if self.budget else _("Removed the wage budget.")
        )
