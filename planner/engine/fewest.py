"""The schedule that relies on the fewest unchecked conditions, as an integer program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from planner.engine.answers import Schedule
from planner.engine.check import assumed_conditions
from planner.engine.check_schedule import faults_of_schedule
from planner.engine.conditions import Conditions
from planner.engine.electives import add_electives
from planner.engine.mip import Clock, OutOfTime, Program, Terms
from planner.engine.model import Model
from planner.engine.plan import Goal
from planner.engine.presolve import Presolve
from planner.engine.rules import AllOf, Assumed, AtLeast, Branch, Rule, alternatives

MAX_SECONDS = 2.0
"""For one goal. Past it, a verdict names the fewest that were found, and is `unproved`."""


@dataclass(frozen=True)
class Condition(Assumed):
    """An unchecked condition of one course or track."""

    owner: str = ""
    is_routine: bool = False
    """A grade still to be earned, or the year of a term. Even a strict plan relies on these."""
    needs_recording: bool = field(default=False, compare=False)
    """Whether it stands in for something else, so that the course cannot be added without it."""


class _Presolve(Presolve):
    """It leaves each unchecked condition in the rule, for the model to decide."""

    def rule(self, code: str) -> Rule | None:
        rule = super().rule(code)
        return self.marked(code, rule) if self.catalogue.may_assume(code) else rule

    def reduce(self, rule: Rule | None, term: int) -> Rule | bool:
        return rule if isinstance(rule, Condition) else super().reduce(rule, term)

    def marked(self, owner: str, rule: Rule | None) -> Rule | None:
        offered = alternatives(rule)

        def mark(part: Rule) -> Rule:
            if isinstance(part, Branch):
                return AtLeast(part.count, tuple(map(mark, part.parts)))
            texts = assumed_conditions(self.catalogue, self.plan, part, self.plan.end)
            if texts and isinstance(part, Assumed):
                return Condition(part.text, owner, needs_recording=part in offered)
            return AllOf((part, Condition(texts[0], owner, is_routine=True))) if texts else part

        return mark(rule) if rule else None


@lru_cache(maxsize=4)
def _presolve_of(conditions: Conditions) -> _Presolve:
    """It does not depend on the goal, so all the tracks of one plan share it."""
    return _Presolve(conditions.catalogue, conditions.plan)


class ConditionModel(Model):
    """A model with a variable for each condition, which is 1 if the schedule relies on it."""

    def __init__(
        self,
        conditions: Conditions,
        goal: Goal,
        *,
        count_credits: bool,
        odd_sizes: bool = True,
        program: Program | None = None,
        also: Iterable[str] = (),
    ) -> None:
        self.relied: dict[Condition, int] = {}
        plan = conditions.plan
        presolve = _presolve_of(conditions)
        tracks = (replace(t, requires=presolve.marked(t.code, t.requires)) for t in goal.tracks)
        planned = {
            code: presolve.reduce(presolve.rule(code), term)
            for code, term in plan.courses.items()
            if conditions.doubtful and term >= plan.first_open_term
        }
        self.helpers = [code for rule in planned.values() for code in presolve.helpers(rule)]
        """The courses that could relieve a planned one of a condition."""
        super().__init__(
            presolve,
            replace(goal, tracks=tuple(tracks)),
            count_credits=count_credits,
            odd_sizes=odd_sizes,
            program=program,
            also=[*also, *self.helpers],
        )
        for code, terms in self.takes.items():
            for term, variable in terms.items():
                self._add_year(code, term, variable)
        if planned:
            self._add_planned(conditions, planned)

    def cost(self) -> Terms:
        """The number of conditions, and then the number that would have to be recorded first."""
        weight = len(self.relied) + 1
        return [(v, weight + each.needs_recording) for each, v in self.relied.items()]

    def count(self, values: Sequence[int]) -> int:
        return sum(values[variable] for variable in self.relied.values())

    def _require(self, rule: Rule | bool, term: int, gate: int) -> None:
        if not isinstance(rule, Condition):
            super()._require(rule, term, gate)
            return
        if rule not in self.relied:
            self.relied[rule] = self.program.variable()
        self.program.at_least([(self.relied[rule], 1), (gate, -1)], 0)

    def _add_year(self, code: str, term: int, gate: int) -> None:
        course = self.catalogue.course(code)
        if (
            course
            and course.years
            and self.plan.adding({code: term}).assumes_year(self.catalogue, code)
        ):
            self._require(Condition("year", code, is_routine=True), term, gate)

    def _add_planned(self, conditions: Conditions, rules: dict[str, Rule | bool]) -> None:
        """A planned course brings its conditions only if the schedule builds on it."""
        program, plan = self.program, self.plan
        used = {code: program.variable() for code in rules}

        def uses(codes: Iterable[str], gate: int) -> None:
            for code in codes:
                if code in used:
                    program.at_least([(used[code], 1), (gate, -1)], 0)

        program.at_least([(always := program.variable(), 1)], 1)
        uses(self.goal.courses, always)
        for track in self.goal.tracks:
            uses(conditions.used_by(track.requires, plan.end), always)
            for place, variable in self.places[track.code].items():
                uses([place.code], variable)
        for code, terms in self.takes.items():
            for term, variable in terms.items():
                uses(conditions.behind(code, term), variable)
        for code, rule in rules.items():
            uses(conditions.behind(code, plan.courses[code]), used[code])
            self._add_year(code, plan.courses[code], used[code])
            if code not in conditions.broken:
                self._require(rule, plan.courses[code], used[code])


def with_fewest(
    conditions: Conditions, goal: Goal, best: Schedule, least: int, clock: Clock
) -> tuple[Schedule, bool]:
    """Improve on `best`, and say whether time ran out before the fewest were proved.

    It is known that no schedule has fewer conditions than `least`.
    """
    catalogue, plan, clock = conditions.catalogue, conditions.plan, clock.part(MAX_SECONDS)

    def count(schedule: Schedule) -> int:
        return len(conditions.avoidable(goal, schedule))

    fewest, cut_short = count(best), False
    # The first model is a relaxation, the second a restriction, and the third exact.
    try:
        for counted, odd_sizes in ((False, True), (True, False), (True, True)):
            if fewest <= least:
                break
            model = ConditionModel(conditions, goal, count_credits=counted, odd_sizes=odd_sizes)
            ones = [(variable, 1.0) for variable in model.relied.values()]
            if (found := model.program.minimise(ones, clock, presolve=False)) is None:
                continue
            cut_short = found.bound < found.cost
            least = max(least, int(found.bound)) if odd_sizes else least
            whole = model.read(found.values)
            trimmed = add_electives(model.presolve, goal, model.trimmed(whole))
            drafts = (trimmed, whole if counted else add_electives(model.presolve, goal, whole))
            for draft in drafts:
                if fewest <= least or any(faults_of_schedule(catalogue, plan, goal, draft)):
                    continue
                if (needed := count(draft)) < fewest:
                    best, fewest = draft, needed
    except OutOfTime:
        cut_short = True
    return best, cut_short and fewest > least
