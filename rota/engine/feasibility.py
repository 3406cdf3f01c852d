"""Testing whether a set of hard rules is feasible, and shrinking one that is not."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from rota.engine.check import check
from rota.engine.entities import Roster
from rota.engine.grid import RosterIndex
from rota.engine.problem import Problem
from rota.engine.results import Possible
from rota.engine.rules import Kind
from rota.engine.search.instance import Instance, TermCache
from rota.engine.search.lp_relaxation import LpRelaxation, Proof
from rota.engine.search.strategy import warm_up
from rota.engine.search.threads import Cancelled, SearchResult, search

Rules = dict[int, Kind]
WITNESSES = 4
PROBE_SHARE = 1 / 3
"""Of the time left, the most that one question may take."""


@dataclass(frozen=True)
class Probe:
    possible: Possible
    roster: Roster | None = None
    core: frozenset[int] = frozenset()
    """If not: rules that are enough to clash."""


@dataclass(frozen=True)
class Clash:
    rules: tuple[int, ...]
    minimal: bool
    proof: Proof
    """Empty if the linear relaxation is feasible."""


class Prober:
    """Questions about variants of one problem, which share a time limit and what they learn."""

    def __init__(self, problem: Problem, seconds: float, cancelled: Cancelled) -> None:
        warm_up(problem, cancelled)
        self.ends, self.cancelled = time.monotonic() + seconds, cancelled
        self.problem, self.term_cache = problem, TermCache(problem)
        self.grid = self.term_cache.grid
        self.hard = {number: rule for number, rule in sorted(problem.rules.items()) if rule.hard}
        self._witnesses: list[tuple[Roster, RosterIndex]] = []

    @property
    def left(self) -> float:
        return 0 if self.cancelled and self.cancelled() else max(0, self.ends - time.monotonic())

    def allow(self, seconds: float) -> None:
        """Set the time limit afresh."""
        self.ends = time.monotonic() + seconds

    def of(self, problem: Problem) -> "Prober":
        """For a problem with another grid, within the same time limit."""
        return Prober(problem, self.left, self.cancelled)

    def solve(self, rules: Rules, share: float = PROBE_SHARE, **changes: object) -> SearchResult:
        if not (seconds := self.left * share):
            return SearchResult()
        found = search(self._instance(rules, **changes), time.monotonic(), seconds, self.cancelled)
        if found.roster is not None:
            self._witnesses.append((found.roster, RosterIndex(self.grid, found.roster)))
        return found

    def _variant(self, rules: Rules, **changes: object) -> Problem:
        return self.problem.model_copy(update={"rules": rules, "baseline": None, **changes})

    def _instance(self, rules: Rules, **changes: object) -> Instance:
        """The days that have been worked stay fixed, but only a `baseline` given here counts."""
        return Instance(self._variant(rules, **changes), self.term_cache)

    def probe(self, rules: Rules, share: float = PROBE_SHARE, *, doubtful: bool = False) -> Probe:
        """Whether these rules, which are all hard, leave any roster.

        If that is `doubtful`, time goes first on looking for a proof that they do not.
        """
        for roster, index in self._witnesses[: -WITNESSES - 1 : -1]:
            if not any(next(rule.check(index), None) for rule in reversed(rules.values())):
                return Probe("yes", roster)
        if not self.left:
            return Probe("unknown")
        own = all(self.hard.get(number) is rule for number, rule in rules.items())
        model = self._whole if own else self._fractional(rules)
        for daily in (True, False) if doubtful else (True,):
            if (proof := model.refute(rules, self.left * share / 2, daily=daily)) is not None:
                return Probe("no", core=frozenset(proof))
        found = self.solve(rules, share, assignment_cost=0)
        if found.status == "infeasible":
            proof = None if doubtful else model.refute(rules, self.left * share / 2)
            return Probe("no", core=frozenset(rules if proof is None else proof))
        return Probe("unknown" if found.roster is None else "yes", found.roster)

    @cached_property
    def _whole(self) -> LpRelaxation:
        return self._fractional(self.hard)

    def _fractional(self, rules: Rules) -> LpRelaxation:
        return LpRelaxation(self._instance(rules, assignment_cost=0), lambda: self.left > 0)

    def shrink(self, core: Iterable[int], keep: Collection[int] = ()) -> Clash:
        """Drop from a clashing set whatever it does not need. The rules in `keep` always stay."""
        untried, needed, minimal = sorted(set(core) - set(keep)), list(keep), True
        if not self.left:
            return Clash(tuple(untried), minimal=False, proof={})
        model, take = self._fractional(self._some([*needed, *untried])), 1
        while untried:
            rules = self._some([*needed, *untried[take:]])
            trial = self._quickly(model, rules)
            if trial.possible == "unknown" and self.left:
                # A row that several rules share is off when any is, so ask again without them.
                model_without = self._fractional(rules)
                trial = self._quickly(model_without, rules)
                model = model_without if trial.possible == "no" else model
            if trial.possible == "unknown":
                trial = self.probe(rules)
            if trial.possible == "no":
                untried = [number for number in untried[take:] if number in trial.core]
                take *= 2
            elif take > 1:
                take = 1
            else:
                needed.append(untried.pop(0))
                minimal &= trial.possible == "yes"
        proof = model.refute(needed, 0.1, daily=True) or model.refute(needed, self.left / 10)
        return Clash(tuple(sorted(set(needed) - set(keep))), minimal, proof or {})

    def _some(self, numbers: Iterable[int]) -> Rules:
        return {number: self.hard[number] for number in numbers}

    def _quickly(self, model: LpRelaxation, rules: Rules) -> Probe:
        if not self.left:
            return Probe("unknown")
        if (proof := model.refute(rules, self.left * PROBE_SHARE / 2)) is not None:
            return Probe("no", core=frozenset(proof))
        if model.roster is not None:
            roster, variant = self.grid.roster(model.roster), self._variant(rules)
            if check(variant, roster, self.grid).valid and self._keeps_the_past(roster):
                return Probe("yes", roster)
        return Probe("unknown")

    def _keeps_the_past(self, roster: Roster) -> bool:
        if (baseline := self.problem.baseline) is None:
            return True
        moved = set(roster).symmetric_difference(filter(self.grid.holds, baseline.roster))
        return not any(baseline.fixes(each.day, each.shift) for each in moved)
