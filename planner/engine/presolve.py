"""Presolve: the terms in which each course could be added to a plan, and what it would need.

Every test here is a relaxation, so whatever it rules out is proved impossible. Results are computed
on demand, so courses that have no bearing on a question are never visited.
"""

from collections.abc import Iterable, Iterator

from planner.engine.catalogue import RETAKE, Catalogue, Course, Group, Track
from planner.engine.check import earned
from planner.engine.plan import Plan
from planner.engine.rules import (
    Assumed,
    AtLeast,
    Branch,
    Credits,
    Requisite,
    Rule,
    Tally,
    Year,
    leaves,
)


class Presolve:
    def __init__(self, catalogue: Catalogue, plan: Plan) -> None:
        self.catalogue = catalogue
        self.plan = plan
        self.room = {term: plan.room(catalogue, term) for term in range(1, plan.term_count + 1)}
        self.allowances = [
            (catalogue.matching(m.among), max(0, m.credits - plan.credits(catalogue, m.among)))
            for m in catalogue.maximums
        ]
        """For each of the degree's maximums, its courses and the credits that are left of it."""
        self._needs: dict[tuple[str, int], Rule | bool] = {}
        self._possible = dict.fromkeys(plan.courses, True)
        self._terms: dict[str, list[int]] = {}
        self._fitting: dict[str, list[int]] = {}
        self._planned_totals: dict[tuple[type, tuple[str, ...], int], float] = {}
        self._tallies: dict[tuple[Tally, int], Rule | bool] = {}
        self._seasons = {term: plan.season(catalogue, term) for term in plan.open_terms}

    def terms(self, code: str) -> list[int]:
        """The terms in which the course is not ruled out."""
        if code not in self._terms:
            self._terms[code] = [t for t in self.fitting(code) if self.needs(code, t)]
        return self._terms[code]

    def possible(self, code: str) -> bool:
        """Whether it is planned or has such a term. Late terms go first: they are the likeliest."""
        if code not in self._possible:
            late_first = reversed(self.fitting(code))
            self._possible[code] = any(self.needs(code, term) for term in late_first)
        return self._possible[code]

    def needs(self, code: str, term: int) -> Rule | bool:
        """What is left of its rule in that term: True if nothing, False if it cannot go there."""
        left = self._needs.get((code, term))
        if left is None:
            left = self._needs[code, term] = term in self.fitting(code) and self.reduce(
                self.rule(code), term
            )
        return left

    def rule(self, code: str) -> Rule | None:
        return self.plan.rule(self.catalogue, code)

    def options(self, slot: Iterable[str]) -> list[str]:
        """The courses, planned or still possible, that could fill a slot."""
        codes = (c for code in slot for c in self.catalogue.stand_ins(code))
        return list(filter(self.possible, dict.fromkeys(codes)))

    def slack(self, group: Group) -> float:
        """The credits that the group could do without. Below 0 it cannot be completed."""
        filled = [options for slot in group.slots if (options := self.options(slot))]
        if len(filled) < group.count:
            return -1
        sizes = sorted(max(map(self.catalogue.credits, options)) for options in filled)
        return sum(sizes) - max(group.credits, sum(sizes[: group.count]))

    def enough(self, group: Group) -> bool:
        """Whether its slack is 0 or more, looking at no more of a long list than it must."""
        credits, count = group.credits, group.count
        for slot in group.slots:
            if credits <= 0 and count <= 0:
                break
            if options := self.options(slot):
                credits -= max(map(self.catalogue.credits, options))
                count -= 1
        return credits <= 0 and count <= 0

    def credits_short(self, track: Track) -> float:
        """The fewest credits that its unshared groups could still need."""
        catalogue = self.catalogue
        held = {name for c in self.plan.courses for name in catalogue.stand_ins(c)}
        sizes = {c: catalogue.credits(c) for c in self.plan.courses}
        short = 0.0
        for group in (group for group in track.groups if not group.shared):
            listed = held & group.courses
            counting = {c for name in listed for c in catalogue.stand_ins(name) if c in sizes}
            short += max(0, group.credits - sum(sizes[code] for code in counting))
        return short

    def helpers(self, rule: Rule | bool | None) -> Iterator[str]:
        """The courses that a rule names, outright or by pattern."""
        for leaf in leaves(None if isinstance(rule, bool) else rule):
            if isinstance(leaf, Requisite):
                yield from self.plan.satisfying(self.catalogue, leaf)
            elif isinstance(leaf, Tally) and leaf.among:
                yield from sorted(self.catalogue.matching(leaf.among))

    def closure(self, codes: Iterable[str]) -> list[str]:
        """Those of the courses that can be added, and all that they may need in turn."""
        queue = list(dict.fromkeys(codes))
        seen = set(queue)
        for code in queue:
            for term in self.terms(code):
                for helper in self.helpers(self.needs(code, term)):
                    if helper not in seen:
                        seen.add(helper)
                        queue.append(helper)
        return [code for code in queue if self.terms(code)]

    def planned_total(self, rule: Tally, term: int) -> float:
        """What the planned courses give towards the rule in that term."""
        key = type(rule), rule.among, term
        if key not in self._planned_totals:
            self._planned_totals[key] = earned(self.catalogue, self.plan, rule, term)
        return self._planned_totals[key]

    def fitting(self, code: str) -> list[int]:
        """The open terms where it could go, leaving aside its own requirement."""
        if code not in self._fitting:
            course = self.catalogue.courses.get(code)
            free = course and code not in self.plan.courses and not self._barred(code)
            self._fitting[code] = self._room_for(course) if course and free else []
        return self._fitting[code]

    def _room_for(self, course: Course) -> list[int]:
        load = self.catalogue.load(course.code)
        return [
            term
            for term, season in self._seasons.items()
            if season in course.terms
            and load <= self.room[term]
            and (not course.years or self.plan.offers(self.catalogue, course.code, term))
            and not (course.meetings and self._clashes(course.code, term))
        ]

    def _clashes(self, code: str, term: int) -> bool:
        rivals = self.plan.in_term(term)
        return any(self.catalogue.clash(code, other, self._seasons[term]) for other in rivals)

    def _barred(self, code: str) -> bool:
        if code.endswith(RETAKE):
            return code.removesuffix(RETAKE) not in self.plan.grades
        return not self.plan.courses.keys().isdisjoint(self.catalogue.conflicts(code)) or any(
            code in codes and self.catalogue.credits(code) > left for codes, left in self.allowances
        )

    def reduce(self, rule: Rule | None, term: int) -> Rule | bool:
        """What is left of any rule in that term: True if nothing, False if it cannot be met."""
        if isinstance(rule, Requisite):
            return self._reduce_requisite(rule, term)
        if rule is None:
            return True
        if isinstance(rule, Assumed):
            return self.plan.may_rely_on(self.catalogue, rule)
        if isinstance(rule, Branch):
            return self._reduce_branch(rule, term)
        if isinstance(rule, Year):
            return self.plan.year(self.catalogue, term) >= rule.year
        if (rule, term) not in self._tallies:
            short = rule.amount - self.planned_total(rule, term)
            left = short <= 0 or (short <= self._within_reach(rule, term) and rule)
            self._tallies[rule, term] = left
        return self._tallies[rule, term]

    def _reduce_branch(self, rule: Branch, term: int) -> Rule | bool:
        short, spare = rule.count, len(rule.parts) - rule.count
        left = []
        for part in rule.parts:
            if short <= 0 or spare < 0:
                break
            if (rest := self.reduce(part, term)) is True:
                short -= 1
            elif rest is False:
                spare -= 1
            else:
                left.append(rest)
        return short <= 0 or (spare >= 0 and AtLeast(short, tuple(left)))

    def _reduce_requisite(self, rule: Requisite, term: int) -> Rule | bool:
        codes, planned = self.plan.satisfying(self.catalogue, rule), self.plan.courses
        for code in codes:
            if code in planned and rule.in_time(planned[code], term):
                return True
        for code in codes:
            for t in reversed(self.fitting(code)):
                # Corequisites may name each other, so within one term their rules are not followed.
                if rule.in_time(t, term) and (t == term or self.needs(code, t)):
                    return rule
        return False

    def _within_reach(self, rule: Tally, term: int) -> float:
        room = sum(self.room[t] for t in self.plan.filler_terms if t < term)
        if not rule.among:
            return room
        earlier = range(self.plan.first_open_term, term)
        codes = self.catalogue.matching(rule.among)
        possible = (code for code in codes if any(self.needs(code, t) for t in earlier))
        within = sum(rule.worth(self.catalogue.credits(code)) for code in possible)
        return min(room, within) if isinstance(rule, Credits) else within
