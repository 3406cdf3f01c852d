"""A greedy search for a schedule. The checker verifies a success; a failure proves nothing."""

from collections.abc import Collection, Iterator

from planner.engine.answers import Place, Schedule
from planner.engine.catalogue import Track
from planner.engine.plan import Goal
from planner.engine.presolve import Presolve
from planner.engine.rules import Branch, Requisite, Rule, Tally

MAX_STEPS = 2000
"""Past this many placements the solver is the quicker way."""


def guess(presolve: Presolve, goal: Goal, like: Schedule | None = None) -> Schedule | None:
    """It keeps as much as it can of `like`, a schedule for a similar question."""
    greedy = _Greedy(presolve, goal, like or Schedule({}))
    if not all(map(greedy.take, goal.courses)):
        return None
    counted = {}
    for track in goal.tracks:
        if (places := greedy.complete(track)) is None:
            return None
        counted[track.code] = places
    return Schedule(greedy.added, counted)


def surely_taken(presolve: Presolve, code: str) -> Collection[str]:
    """The course and its requisites if a greedy search fits them all in, or else nothing."""
    if any(presolve.needs(code, term) is True for term in reversed(presolve.fitting(code))):
        return (code,)
    greedy = _Greedy(presolve, Goal(), Schedule({}))
    if presolve.allowances or not greedy.take(code):
        return ()
    return greedy.added if all(greedy.earns(*total) for total in greedy.totals) else ()


class _Greedy:
    """Puts each course in the earliest term where what it needs can be put before it."""

    def __init__(self, presolve: Presolve, goal: Goal, like: Schedule) -> None:
        self.like = like
        self.presolve = presolve
        self.catalogue = presolve.catalogue
        self.avoid = goal.avoid
        self.room = dict(presolve.room)
        self.added: dict[str, int] = {}
        self.steps = 0
        self.totals: list[tuple[Tally, int]] = []
        """The rules on total credits that it has left to free electives, each with its term."""

    def complete(self, track: Track) -> tuple[Place, ...] | None:
        places: list[Place] = []
        filled = all(self._fill(track, index, places) for index in self._order(track))
        end = self.presolve.plan.end
        met = filled and self._meet(self.presolve.reduce(track.requires, end), end)
        return tuple(places) if met else None

    def take(self, code: str) -> bool:
        return self._has(code) or any(self._put(code, t) for t in self._terms(code))

    def earns(self, total: Tally, term: int) -> bool:
        """Whether the total is met with free electives in all the room that is left."""
        size, terms = self.catalogue.filler_credits, self.presolve.plan.filler_terms
        filler = sum(self.room[t] // size * size for t in terms if size and t < term)
        added = sum(self.catalogue.credits(c) for c, t in self.added.items() if t < term)
        return self.presolve.planned_total(total, term) + added + filler >= total.amount

    def _terms(self, code: str) -> Iterator[int]:
        """Its term in the similar schedule first, then the others from the earliest."""
        terms, usual = self.presolve.fitting(code), self.like.courses.get(code)
        if usual in terms:
            terms = sorted(terms, key=lambda term: term != usual)
        return (term for term in terms if self.presolve.needs(code, term))

    def _order(self, track: Track) -> list[int]:
        """The groups with the least choice first."""
        spare: list[float] = [len(group.slots) for group in track.groups]
        if track.code in self.like.counted:
            for place in self._places(track):
                spare[place.group] -= 1
        else:
            spare = [self.presolve.slack(group) for group in track.groups]
        return sorted(range(len(spare)), key=spare.__getitem__)

    def _places(self, track: Track) -> tuple[Place, ...]:
        return self.like.counted.get(track.code, ())

    def _options(self, track: Track, index: int) -> Iterator[tuple[str, int]]:
        """What counted before goes first. The rest is looked at only if that is not enough."""
        before = [(p.code, p.slot) for p in self._places(track) if p.group == index]
        yield from sorted(before, key=lambda option: self.like.courses.get(option[0], 0))
        slots = enumerate(track.groups[index].slots)
        options = [(code, s) for s, slot in slots for code in self.presolve.options(slot)]
        yield from sorted(options, key=lambda o: 0 if self._has(o[0]) else next(self._terms(o[0])))

    def _fill(self, track: Track, index: int, places: list[Place]) -> bool:
        group, options = track.groups[index], self._options(track, index)
        used = {p.code for p in places if not (group.shared or track.groups[p.group].shared)}
        short, filled = group.credits, set[int]()
        while short > 0 or len(filled) < group.count:
            if (option := next(options, None)) is None:
                return False
            code, slot = option
            if code not in used and slot not in filled and self.take(code):
                places.append(Place(code, index, slot))
                used.add(code)
                filled.add(slot)
                short -= self.catalogue.credits(code)
        return True

    def _has(self, code: str) -> bool:
        return code in self.added or code in self.presolve.plan.courses

    def _put(self, code: str, term: int) -> bool:
        self.steps += 1
        credits = self.catalogue.load(code)
        if self.steps > MAX_STEPS or code in self.added or (code, term) in self.avoid:
            return False
        if credits > self.room[term] or any(map(self._has, self.catalogue.conflicts(code))):
            return False
        if self.catalogue.courses[code].meetings and self._clashes(code, term):
            return False
        mark = len(self.added)
        self.added[code] = term
        self.room[term] -= credits
        return self._meet(self.presolve.needs(code, term), term) or self._undo(mark)

    def _clashes(self, code: str, term: int) -> bool:
        season = self.presolve.plan.season(self.catalogue, term)
        rivals = (other for other, t in self.added.items() if t == term)
        return any(self.catalogue.clash(code, other, season) for other in rivals)

    def _undo(self, mark: int) -> bool:
        while len(self.added) > mark:
            code, term = self.added.popitem()
            self.room[term] += self.catalogue.load(code)
        return False

    def _meet(self, rule: Rule | bool, term: int) -> bool:
        if isinstance(rule, Branch):
            return self._meet_enough(rule, term)
        if isinstance(rule, Requisite):
            return self._holds(rule, term) or any(
                self._put(code, t)
                for code in self.presolve.plan.satisfying(self.catalogue, rule)
                for t in self._terms(code)
                if rule.in_time(t, term)
            )
        if isinstance(rule, Tally):
            if rule.among:
                return self._earn(rule, term)
            self.totals.append((rule, term))
        return bool(rule)

    def _holds(self, rule: Rule, term: int) -> bool:
        return isinstance(rule, Requisite) and any(
            code in self.added and rule.in_time(self.added[code], term)
            for code in self.presolve.plan.satisfying(self.catalogue, rule)
        )

    def _rank(self, rule: Rule, term: int) -> tuple[bool, bool]:
        had = isinstance(rule, Requisite) and rule.code in self.like.courses
        return not self._holds(rule, term), not had

    def _meet_enough(self, rule: Branch, term: int) -> bool:
        mark, short = len(self.added), rule.count
        for part in sorted(rule.parts, key=lambda part: self._rank(part, term)):
            short -= self._meet(part, term)
            if not short:
                return True
        return self._undo(mark)

    def _earn(self, rule: Tally, term: int) -> bool:
        mark, codes = len(self.added), self.catalogue.matching(rule.among)
        planned_total = self.presolve.planned_total(rule, term)
        for code in sorted(codes, key=lambda c: (c not in self.like.courses, c)):
            earlier = (c for c, t in self.added.items() if t < term and c in codes)
            if (
                planned_total + sum(rule.worth(self.catalogue.credits(c)) for c in earlier)
                >= rule.amount
            ):
                return True
            any(self._put(code, t) for t in self._terms(code) if t < term)
        return self._undo(mark)
