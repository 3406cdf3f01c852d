"""The ways out of a closed goal. Each is applied to a copy of the plan, checked, and priced.

Every single change of these kinds is tried:

drop       a course of an open term, with those that then lack a requirement
move       such a course, to another open term
swap       such a course for one that the goal lists or leads back to, in the same term
overload   a term, by the fewest credits that are enough
summer     a summer term, after any year
extend     one more term

If none is enough, it looks for several more terms, and for several courses to drop.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, TypeAlias

from planner.engine.answers import Status
from planner.engine.check import all_dependents, faults_of_change
from planner.engine.credits import Amount
from planner.engine.mip import OutOfTime
from planner.engine.plan import MAX_TERMS, Goal, Plan
from planner.engine.related import related
from planner.engine.search import Search

Kind: TypeAlias = Literal["move", "swap", "drop", "overload", "summer", "extend"]


@dataclass(frozen=True)
class Change:
    kind: Kind
    courses: tuple[str, ...] = ()
    """Those dropped; the one moved; or the one that goes and the one that comes."""
    term: int = 0
    """Where the course goes; the overloaded term; the one before the summer; or the new last."""
    cap: int = 0


@dataclass(frozen=True)
class Way:
    change: Change
    credits: Amount
    """The planned credits that are given up or, for an overload, the credits above the cap."""
    terms: int
    """The terms that are added."""
    closes: tuple[str, ...]
    """The tracks, open now, that the change itself closes."""
    unknown: tuple[str, ...]
    """The tracks for which time ran out before that was known."""
    protected: bool
    """True if it may close a protected track, which must then be released first."""
    assumed: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    """The protected tracks that stay open, but are proved not to fit together with the goal."""


@dataclass(frozen=True)
class Ways:
    ways: tuple[Way, ...]
    """The cheapest first."""
    complete: bool
    """Whether every single change was tried, and every price is exact."""


def ways_out(search: Search, plan: Plan, goal: Goal, keep: Sequence[Goal] = ()) -> Ways:
    finder = _Finder(search, plan, goal)
    found: list[tuple[Change, Plan]] = []
    complete = True
    try:
        found.extend(finder.single_changes())
        if not found:
            found.extend(finder.larger_changes())
    except OutOfTime:
        complete = False
    now = search.statuses(plan)
    at_stake = [c for c, v in now.items() if v.status in (Status.OPEN, Status.UNKNOWN)]
    ways = [_priced(finder, change, after, at_stake, keep) for change, after in found]
    ways.sort(key=lambda way: (way.protected, len(way.closes + way.rivals), way.terms, way.credits))
    return Ways(tuple(ways), complete and not any(way.unknown for way in ways))


def _priced(
    finder: "_Finder", change: Change, after: Plan, at_stake: list[str], keep: Sequence[Goal]
) -> Way:
    search, plan, catalogue = finder.search, finder.plan, finder.search.catalogue
    then = {c: search.status(after, Goal((catalogue.tracks[c],))) for c in at_stake}
    given_up = sum(map(catalogue.credits, plan.courses.keys() - after.courses.keys()))
    return Way(
        change,
        credits=change.cap - plan.cap(change.term) if change.cap else given_up,
        terms=after.term_count - plan.term_count,
        closes=tuple(code for code, status in then.items() if status is Status.CLOSED),
        unknown=tuple(code for code, status in then.items() if status is Status.UNKNOWN),
        protected=any(search.keeps(plan, after, goal) is not Status.OPEN for goal in keep),
        assumed=search.reach(after, finder.goal).assumed,
        rivals=tuple(_rivals(finder, after, keep, then)),
    )


def _rivals(
    finder: "_Finder", after: Plan, keep: Sequence[Goal], then: dict[str, Status]
) -> Iterator[str]:
    goal = finder.goal
    for track in dict.fromkeys(track for kept in keep for track in kept.tracks):
        if then.get(track.code) is Status.OPEN and track not in goal.tracks:
            both = replace(goal, tracks=(*goal.tracks, track))
            if finder.search.status(after, both) is Status.CLOSED:
                yield track.code


@dataclass
class _Finder:
    search: Search
    plan: Plan
    goal: Goal

    @property
    def movable(self) -> list[str]:
        codes = (code for code, term in self.plan.courses.items() if term in self.plan.open_terms)
        return sorted(codes, key=lambda code: (-self.plan.courses[code], code))

    def single_changes(self) -> Iterator[tuple[Change, Plan]]:
        catalogue, plan = self.search.catalogue, self.plan
        yield from chain.from_iterable(map(self._of_course, self.movable))
        yield from chain.from_iterable(map(self._overload, plan.open_terms))
        if plan.term_count < MAX_TERMS:
            for term in plan.summer_places(catalogue):
                if self._opens(after := plan.with_summer(catalogue, term)):
                    yield Change("summer", term=term), after
            if self._opens(after := replace(plan, term_count=plan.end)):
                yield Change("extend", term=plan.end), after

    def larger_changes(self) -> Iterator[tuple[Change, Plan]]:
        plan = self.plan
        longest = min(MAX_TERMS, plan.term_count + 4 * len(self.search.catalogue.calendar))
        if self._opens(replace(plan, term_count=longest)):
            longer = (replace(plan, term_count=count) for count in range(plan.end, longest + 1))
            after = next(filter(self._opens, longer))
            yield Change("extend", term=after.term_count), after
        after = plan.without(*self.movable)
        if not self._opens(after):
            return
        for code in reversed(self.movable):
            fuller = after.adding({code: plan.courses[code]})
            if self._legal(fuller) and self._opens(fuller):
                after = fuller
        if self._legal(after):
            yield Change("drop", tuple(c for c in self.movable if c not in after.courses)), after

    def _of_course(self, code: str) -> Iterator[tuple[Change, Plan]]:
        catalogue, plan, rest = self.search.catalogue, self.plan, self.plan.without(code)
        gone = (code, *all_dependents(catalogue, plan, code))
        if self._works(after := plan.without(*gone)):
            yield Change("drop", gone), after
        # The search may itself put the course back, or another in its place. So if the goal stays
        # closed without the course, no move or swap of it can help.
        if not self._opens(rest):
            return
        here = plan.courses[code]
        for term in plan.open_terms:
            if term != here and self._works(after := rest.adding({code: term})):
                yield Change("move", (code,), term), after
        for other in related(catalogue, self.goal):
            if other not in plan.courses and self._works(after := rest.adding({other: here})):
                yield Change("swap", (code, other), here), after

    def _overload(self, term: int) -> Iterator[tuple[Change, Plan]]:
        plan = self.plan
        caps = range(plan.cap(term) + 1, plan.max_credits(self.search.catalogue, term) + 1)
        plans = [replace(plan, caps={**plan.caps, term: cap}) for cap in caps]
        if plans and self._opens(plans[-1]):
            after = next(filter(self._opens, plans))
            yield Change("overload", term=term, cap=after.cap(term)), after

    def _works(self, after: Plan) -> bool:
        return self._legal(after) and self._opens(after)

    def _legal(self, after: Plan) -> bool:
        return not faults_of_change(self.search.catalogue, self.plan, after)

    def _opens(self, after: Plan) -> bool:
        return self.search.schedule(after, self.goal) is not None
