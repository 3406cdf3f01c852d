"""Why there is no roster, and what would give one. Choosing is left to a person."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from handrail.i18n import gettext as _
from rota.engine.check import check
from rota.engine.entities import Roster
from rota.engine.feasibility import PROBE_SHARE, Clash, Probe, Prober, Rules
from rota.engine.grid import Grid, Ints, RosterIndex
from rota.engine.problem import Problem
from rota.engine.results import Clashing, Conflict, Relaxation
from rota.engine.rules import Kind
from rota.engine.rules.kind import Violation
from rota.engine.rules.presence import TimeOff
from rota.engine.search.threads import Cancelled, SearchResult

VIOLATIONS_SHOWN = 3
SMALL_CELLS = 700
PROMPT_SECONDS = 3
SECONDS_EACH = (6, 24, 96, 384)
"""What a rule gets in each round of `settle`. After the last, it stays unknown."""


def explain(
    problem: Problem, *, seconds: float = 10, cancelled: Cancelled = None, prompt: bool = False
) -> Conflict:
    """A minimal set of clashing rules, and for each what relaxing it would do.

    If `prompt`, a large problem is answered soon after its conflict is found. `settle` goes on.
    """
    prober = Prober(problem, seconds, cancelled)
    whole = prober.probe(prober.hard, share=1, doubtful=True)
    if whole.possible != "no":
        return Conflict(status="feasible" if whole.possible == "yes" else "timeout")
    clash = prober.shrink(whole.core)
    if prompt and prober.grid.size > SMALL_CELLS:
        prober.allow(min(prober.left, PROMPT_SECONDS))
    count = len(clash.rules)
    # Every rule gets its plain answer before time goes on the finer ones.
    alone = [_alone(prober, number, PROBE_SHARE) for number in clash.rules]
    entries = [
        _settled(prober, clash.rules, clashing(prober, clash, number, {}), probe, 1 / (count - at))
        for at, (number, probe) in enumerate(zip(clash.rules, alone, strict=True))
    ]
    return Conflict(status="infeasible", rules=tuple(entries), minimal=clash.minimal)


def settle(
    problem: Problem,
    conflict: Conflict,
    entries: Iterable[Clashing],
    *,
    seconds_each: float,
    cancelled: Cancelled = None,
) -> Iterator[Clashing]:
    """These entries of the conflict in turn, each in its own time. None loses what it knew."""
    prober = Prober(problem, seconds_each, cancelled)
    members = tuple(each.rule for each in conflict.rules)
    for entry in entries:
        prober.allow(seconds_each)
        alone = _alone(prober, entry.rule, share=1)
        prober.allow(seconds_each / 2)
        later = _settled(prober, members, entry, alone, share=1)
        yield entry if _is_surer(entry.relaxation, later.relaxation) else later


def _is_surer(earlier: Relaxation | None, later: Relaxation | None) -> bool:
    if not (earlier and later):
        return False
    if (earlier.smallest, earlier.replacement) == (later.smallest, later.replacement):
        return earlier.objective < later.objective
    return earlier.smallest and not later.smallest


def clashing(prober: Prober, clash: Clash, number: int, kept: Rules) -> Clashing:
    """The rule, and the cells involved: from the proof, or a roster that keeps the others."""
    rule = prober.hard[number]
    violations = [_place(prober.grid, cells) for cells in clash.proof.get(number, ())]
    if not violations:
        others = kept | {each: prober.hard[each] for each in clash.rules if each != number}
        violations = _violations(prober, rule, _least_broken(prober, others, number, 0.1).roster)
    return Clashing(
        rule=number,
        kind=rule.kind,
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


def _is_leave(rule: Kind) -> bool:
    return isinstance(rule, TimeOff) and rule.is_leave


def _dropping(prober: Prober, number: int) -> Prober:
    """Leave lowers what hard minimums ask, so without it they must be stated again."""
    if _is_leave(prober.hard[number]) and any(each.reads_leave for each in prober.hard.values()):
        return prober.of(prober.problem.with_rules(without=[number]))
    return prober


def _alone(prober: Prober, number: int, share: float) -> Probe:
    if not prober.left:
        return Probe("unknown")
    return _dropping(prober, number).probe(_without(prober.hard, number), share)


def _settled(
    prober: Prober, members: tuple[int, ...], entry: Clashing, alone: Probe, share: float
) -> Clashing:
    number = entry.rule
    if alone.possible == "no":
        blockers = _dropping(prober, number).shrink(alone.core, set(members) - {number}).rules
        return entry.model_copy(update={"enough_alone": False, "blocked_by": blockers})
    if alone.roster is None:
        return entry
    way = _mildest(prober, number, alone.roster, share)
    if _is_leave(prober.hard[number]):
        way = _with_less_leave(prober, number, way, alone.roster, share / 4)
    relaxation = _priced(prober, number, way, share)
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


def _with_less_leave(
    prober: Prober, number: int, way: _Relaxed, without_it: Roster, share: float
) -> _Relaxed:
    """A day of leave that is given up no longer counts toward minimums, so the way may not work."""
    relaxed = prober.problem.with_rules(*way.replacement, without=[number])
    if check(relaxed, way.roster).valid:
        return way
    again = prober.of(relaxed)
    if (roster := again.probe(again.hard, share).roster) is not None:
        return replace(way, roster=roster)
    return _Relaxed(_("Dropping it would do."), (), smallest=False, roster=without_it)


def _priced(prober: Prober, number: int, way: _Relaxed, share: float) -> Relaxation:
    relaxed = prober.problem.with_rules(*way.replacement, without=[number])
    if _is_leave(prober.hard[number]):
        prober = prober.of(relaxed)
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
