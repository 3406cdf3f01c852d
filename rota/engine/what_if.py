"""What-if questions. They need the solver, so only workers ask them."""

from rota.engine.check import DECIMALS, changes, check, newly_broken
from rota.engine.entities import Assignment, Roster, in_order
from rota.engine.explain import clashing
from rota.engine.feasibility import Prober
from rota.engine.placing import in_best_role
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Conflict, Swap, Trial, WhyNot
from rota.engine.rules import Kind
from rota.engine.rules.presence import Pinned, Unavailable
from rota.engine.search.threads import Cancelled
from rota.engine.swaps import exchange, held, misfits

_IMPOSSIBLE = Trial(possible="no", conflict=Conflict(status="infeasible", minimal=True))


def why_not(
    problem: Problem,
    roster: Roster,
    wanted: Assignment,
    *,
    from_day: int = 0,
    seconds: float = 10,
    cancelled: Cancelled = None,
) -> WhyNot:
    """The rules that keep a person off a shift, or what putting them on it would cost."""
    now, others = check(problem, roster), tuple(e for e in roster if e != held(roster, wanted))
    with_it = in_order((*others, in_best_role(problem, others, wanted)))
    direct = newly_broken(now, check(problem, with_it))
    grid = problem.grid()
    if not grid.holds(wanted) or wanted.role not in (None, *grid.roles_of[wanted.person]):
        return WhyNot(**dict(_IMPOSSIBLE), direct=direct)
    baseline = Baseline(roster=with_it, from_day=from_day)
    what_if = _WhatIf(problem, [_on(problem, wanted)], baseline, seconds, cancelled)
    trial = what_if.trial(roster, share=0.5)
    if trial.extra_cost is None:
        return WhyNot(**dict(trial), direct=direct)
    free = what_if.solve(what_if.problem.rules, share=1)
    least = trial.extra_cost
    if free.objective is not None:
        least = min(least, round(free.objective - now.objective, DECIMALS))
    proved = free.status == "optimal"
    return WhyNot(**dict(trial), direct=direct, least_extra_cost=least, least_proved=proved)


def try_rule(
    problem: Problem,
    rule: Kind,
    roster: Roster | None = None,
    *,
    from_day: int = 0,
    seconds: float = 10,
    cancelled: Cancelled = None,
) -> Trial:
    """Whether one more rule, such as time off, could be kept as a hard rule."""
    baseline = None if roster is None else Baseline(roster=roster, from_day=from_day)
    return _WhatIf(problem, [rule.softened(None)], baseline, seconds, cancelled).trial(roster)


def swap_with_changes(
    problem: Problem,
    roster: Roster,
    swap: Swap,
    *,
    from_day: int = 0,
    seconds: float = 10,
    cancelled: Cancelled = None,
) -> Trial:
    """Whether a swap is possible with other changes, and with how few (`changes.count`)."""
    grid = problem.grid()
    going, coming = exchange(grid, roster, swap)
    if misfits(roster, swap) or any(each.day < from_day or not grid.holds(each) for each in coming):
        return _IMPOSSIBLE
    swapped = Baseline(roster=in_order((*(set(roster) - set(going)), *coming)), from_day=from_day)
    forced = [*(_on(problem, each) for each in coming), *(_off(problem, each) for each in going)]
    return _WhatIf(problem, forced, swapped, seconds, cancelled).trial(roster)


def _on(problem: Problem, each: Assignment) -> Kind:
    return Pinned.of(problem.period, each)


def _off(problem: Problem, each: Assignment) -> Kind:
    day = problem.period.date_of(each.day).isoformat()
    return Unavailable(people=(each.person,), days=(day,), shifts=(each.shift,))


class _WhatIf(Prober):
    """A problem with some rules forced on it, which are never blamed."""

    def __init__(
        self,
        problem: Problem,
        forced: list[Kind],
        baseline: Baseline | None,
        seconds: float,
        cancelled: Cancelled,
    ) -> None:
        asked = problem.with_rules(*forced).model_copy(update={"baseline": baseline})
        super().__init__(asked, seconds, cancelled)
        self.before = problem
        self.forced = {n: rule for n, rule in self.hard.items() if n not in problem.rules}

    def trial(self, present: Roster | None, share: float = 1) -> Trial:
        probe = self.probe(self.hard, share)
        if probe.possible == "no":
            clash = self.shrink(probe.core, keep=self.forced)
            rules = tuple(clashing(self, clash, number, self.forced) for number in clash.rules)
            conflict = Conflict(status="infeasible", rules=rules, minimal=clash.minimal)
            return Trial(possible="no", conflict=conflict)
        baseline = self.problem.baseline
        if probe.roster is None or present is None or baseline is None:
            return Trial(possible=probe.possible, roster=probe.roster)
        nearest = self.solve(self.problem.rules, share, baseline=baseline)
        roster = probe.roster if nearest.roster is None else nearest.roster
        costs = [check(self.before, each, self.grid).objective for each in (roster, present)]
        return Trial(
            possible="yes",
            roster=roster,
            changes=changes(baseline.roster, roster),
            fewest=nearest.bound is not None,
            extra_cost=round(costs[0] - costs[1], DECIMALS),
        )
