"""Recording changes to the rules, and giving new ones their numbers."""

from collections.abc import Iterable

from handrail.actions import Call
from rota.engine.rules import Kind
from rota.events import RuleRemoved, RuleSet
from rota.state import RotaState


def next_number(call: Call[RotaState]) -> int:
    _store_implied_rules(call)
    return call.state.last_rule + 1


def set_rule(call: Call[RotaState], rule: Kind, number: int | None = None) -> int:
    """Replace the rule with this number, or add one. Returns its number."""
    _store_implied_rules(call)
    number = number or next_number(call)
    call.record(RuleSet(id=number, rule=rule, packs_complete=True))
    return number


def add_rules(call: Call[RotaState], rules: Iterable[Kind]) -> list[int]:
    """Their numbers. A rule is never added twice, so a repeated call cannot double its cost."""
    _store_implied_rules(call)
    numbers = []
    for rule in rules:
        number = next((n for n, each in call.state.rules.items() if each == rule), None)
        numbers.append(number or set_rule(call, rule))
    return numbers


def remove_rule(call: Call[RotaState], number: int) -> str:
    _store_implied_rules(call)
    event = RuleRemoved(id=number, sentence=call.state.rules[number].dated_sentence())
    call.record(event)
    return event.describe()


def _store_implied_rules(call: Call[RotaState]) -> None:
    for number, rule in call.state.implied_rules.items():
        call.record(RuleSet(id=number, rule=rule, packs_complete=True))
