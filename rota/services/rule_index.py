"""Finding a rota's rules by date and by person. After a year, most are leave that has passed."""

from collections import defaultdict
from datetime import date
from functools import lru_cache

from django.utils.functional import cached_property

from rota.engine.packed import SameRules
from rota.engine.rules import Kind
from rota.engine.rules.absence import Absence
from rota.state import RotaState


def rules_from(state: RotaState, day: date) -> dict[int, Kind]:
    """All its rules, in order, but those whose last day is earlier."""
    rules = _index(SameRules.of(state.rules)).last_days
    return {number: rule for last, number, rule in rules if last >= day} | state.implied_rules


def absences_of(state: RotaState, handle: str) -> list[Absence]:
    """Those that name the person, and those that are for everyone."""
    absences = _index(SameRules.of(state.rules)).absences
    return [*absences.get(handle, ()), *absences.get(None, ())]


class _Index:
    def __init__(self, rules: dict[int, Kind]) -> None:
        self.rules = rules

    @cached_property
    def last_days(self) -> list[tuple[date, int, Kind]]:
        return [(rule.last_day or date.max, number, rule) for number, rule in self.rules.items()]

    @cached_property
    def absences(self) -> dict[str | None, list[Absence]]:
        found: dict[str | None, list[Absence]] = defaultdict(list)
        for rule in self.rules.values():
            if isinstance(rule, Absence):
                for handle in rule.people or [None]:
                    found[handle].append(rule)
        return found


@lru_cache(maxsize=64)
def _index(same: SameRules) -> _Index:
    return _Index(same.rules)
