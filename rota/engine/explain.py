"""Why there is no roster, and what would give one. Choosing is left to a person."""

from dataclasses import dataclass

import numpy as np

from handrail.i18n import gettext as _
from rota.engine.check import check
from rota.engine.entities import Roster
from rota.engine.feasibility import Clash, Probe, Prober, Rules
from rota.engine.grid import Grid, Ints, RosterIndex
from rota.engine.problem import Problem
from rota.engine.results import Clashing, Conflict, Relaxation
from rota.engine.rules import Kind
from rota.engine.rules.kind import Violation
from rota.engine.search.threads import Cancelled, SearchResult

VIOLATIONS_SHOWN = 3


def explain(problem: Problem, *, seconds: float = 10, cancelled: Cancelled = None) -> Conflict:
    """A minimal set of clashing rules, and for each what relaxing it would do."""
    prober = Prober(problem, seconds, cancelled)
    whole = prober.probe(prober.hard, share=1, doubtful=True)
    if whole.possible != "no":
        return Conflict(status="feasible" if whole.possible == "yes" else "timeout")
    clash = prober.shrink(whole.core)
    count = len(clash.rules)
    # Every rule gets its plain answer before time goes on the finer ones.
    alone = [prober.probe(_without(prober.hard, number)) for number in clash.rules]
    entries = [
        _entry(prober, clash, number, probe, 1 / (count - at))
        for at, (number, probe) in enumerate(zip(clash.rules, alone, strict=True))
    ]
    return Conflict(status="infeasible", rules=tuple(entries), minimal=clash.minimal)


def clashing(prober: Prober, clash: Clash, number: int, kept: Rules) -> Clashing:
    """The rule, and the cells involved: from the proof, or a roster that keeps the others."""
    rule = prober.hard[number]
    violations = [_place(prober.grid, cells) for cells in clash.proof.get(number, ())]
    if not violations:
        others = kept | {each: prober.hard[each] for each in clash.rules if each != number}
        violations = _violations(prober, rule, _least_broken(prober, others, number, 0.1).roster)
    return Clashing(
        rule=number,
        sentence=rule.dated_sentence(),
        people=tuple(sorted({person for violation in violations for person in violation.people})),
        days=tuple(sorted({day for violation in violations for day in violation.days})),
        shifts=tuple(sorted({shift for violation in violations for shift in violation.shifts})),
    )


def _place(grid: Grid, cells: Ints) -> Violation:
    """A row that counts several people is about the shift itself."""
    people, days, shifts = (set(each.tolist()) for each in np.unravel_index(cells, grid.shape))
    who = tuple(grid.people[each].id for each in people if len(people) == 1)
    return Violation("", 1, who, tuple(days), tuple({grid.options[each].shift for each in shifts}))


def _entry(prober: Prober, clash: Clash, number: int, alone: Probe, share: float) -> Clashing:
    entry = clashing(prober, clash, number, {})
    if alone.possible == "no":
        blockers = prober.shrink(alone.core, keep=set(clash.rules) - {number}).rules
        return entry.model_copy(update={"enough_alone": False, "blocked_by": blockers})
    if alone.roster is None:
        return entry
    relaxation = _priced(prober, number, _mildest(prober, number, alone.roster, share), share)
    return entry.model_copy(update={"enough_alone": True, "relaxation": relaxation})


@dataclass(frozen=True)
class _Relaxed:
    text: str
    replacement: tuple[Kind, ...]
    smallest: bool
    roster: Roster


def _mildest(prober: Prober, number: int, roster: Roster, share: float) -> _Relaxed:
    """`roster` keeps every other hard rule."""
    rule, rest = prober.hard[number], _without(prober.hard, number)
    if rule.private or not rule.excused(prober.grid, []):
        return _loosened(prober, number, roster, share / 4)
    least = _least_broken(prober, rest, number, share / 2)
    roster = roster if least.roster is None else least.roster
    violations = _violations(prober, rule, roster)
    text = " ".join(violation.text for violation in violations[:VIOLATIONS_SHOWN])
    if len(violations) > VIOLATIONS_SHOWN:
        text += " " + _("And %(n)s more.") % {"n": len(violations) - VIOLATIONS_SHOWN}
    text = _("It would do to allow this: %(breaches)s") % {"breaches": text}
    replacement = rule.excused(prober.grid, violations)
    smallest = least.status == "optimal"
    return _Relaxed(text, replacement, smallest, roster)


def _loosened(prober: Prober, number: int, roster: Roster, share: float) -> _Relaxed:
    """The mildest feasible version of the rule, by exponential and then binary search."""
    versions = prober.hard[number].looser(prober.grid)
    low, high, stride, smallest = 0, len(versions), 1, True
    while low < high:
        middle = (low + high) // 2 if high < len(versions) else min(low + stride, high) - 1
        probe = prober.probe(prober.hard | {number: versions[middle]}, share)
        if probe.roster is None:
            low, stride, smallest = middle + 1, stride * 2, probe.possible == "no"
        else:
            high, roster = middle, probe.roster
    if high == len(versions):
        return _Relaxed(_("Dropping it would do."), (), smallest, roster)
    text = _("This would do: %(rule)s") % {"rule": versions[high].dated_sentence()}
    return _Relaxed(text, (versions[high],), smallest, roster)


def _priced(prober: Prober, number: int, way: _Relaxed, share: float) -> Relaxation:
    relaxed = prober.problem.with_rules(*way.replacement, without=[number])
    found = prober.solve(relaxed.rules, share)
    objective = check(relaxed, way.roster, prober.grid).objective
    return Relaxation(
        text=way.text,
        replacement=way.replacement,
        smallest=way.smallest,
        objective=objective if found.objective is None else min(objective, found.objective),
        optimal=found.status == "optimal",
    )


def _least_broken(prober: Prober, kept: Rules, number: int, share: float) -> SearchResult:
    rules = {**kept, number: prober.hard[number].softened(1)}
    return prober.solve(rules, share, assignment_cost=0)


def _violations(prober: Prober, rule: Kind, roster: Roster | None) -> list[Violation]:
    return [] if roster is None else list(rule.check(RosterIndex(prober.grid, roster)))


def _without(rules: Rules, number: int) -> dict[int, Kind]:
    return {each: rule for each, rule in rules.items() if each != number}
