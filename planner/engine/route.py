"""The best complete route to a goal, which leaves the protected tracks open."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from planner.engine.answers import Schedule, Status
from planner.engine.catalogue import Track
from planner.engine.check_schedule import faults_of_schedule
from planner.engine.credits import Amount
from planner.engine.electives import with_placeholders
from planner.engine.fewest import ConditionModel
from planner.engine.mip import OutOfTime, Solution, Terms
from planner.engine.model import Model
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search
from planner.engine.superseded import superseded

Objective: TypeAlias = Literal["fewest_credits", "soonest_finish", "evenest_load"]

TIE_BREAK_SECONDS = 2.0


@dataclass(frozen=True)
class Route:
    status: Literal["optimal", "infeasible", "timeout"]
    courses: dict[str, int] | None = None
    """Every course to add, with its term. Under "timeout" it is the best found, if any was."""
    value: Amount = 0
    """The credits added, the last term added to, or the load of the heaviest term added to."""
    bound: Amount = 0
    """It is proved that no route has a lower value."""
    electives: tuple[str, ...] = ()
    """Those of its courses that only make up a total of credits."""
    assumed: tuple[str, ...] = ()
    qualified: bool = False
    """Whether conditions, pointless courses or placeholders had a say before the objective."""


def major_beside(
    search: Search, plan: Plan, goal: Goal, protected: Collection[str]
) -> Track | None:
    """A major to finish as well, if the degree requires one and the goal has only minors.

    It is the first that fits beside the goal: a protected one, or the one most nearly planned.
    """
    catalogue = search.catalogue
    if not (catalogue.majors and goal.tracks and all(track.is_minor for track in goal.tracks)):
        return None
    majors = sorted(
        (catalogue.tracks[code] for code in catalogue.majors),
        key=lambda major: (major.code not in protected, -len(plan.courses.keys() & major.courses)),
    )
    goals = ((major, replace(goal, tracks=(*goal.tracks, major))) for major in majors)
    return next(
        (m for m, both in goals if search.status(plan, both) is not Status.CLOSED), majors[0]
    )


def best_route(
    search: Search, plan: Plan, goal: Goal, objective: Objective, keep: Sequence[Goal] = ()
) -> Route:
    """After the route, each goal of `keep` can still be met."""
    if search.status(plan, goal) is Status.CLOSED:
        return Route("infeasible")
    try:
        return _Router(search, plan, goal, objective, keep).find()
    except OutOfTime:
        return Route("timeout")


@dataclass
class _Router:
    """Solves ever tighter relaxations. The first optimum that passes the checker is optimal."""

    search: Search
    plan: Plan
    goal: Goal
    objective: Objective
    keep: Sequence[Goal]
    guarded: bool = False
    count_credits: bool = False
    odd_sizes: bool = field(init=False)
    """Whether real courses may make up a total. They do only where placeholders cannot."""
    proved: bool = True
    qualified: bool = False
    fewest: int = 0
    """No route has fewer avoidable conditions."""

    def find(self) -> Route:
        conditions = self.search.conditions(self.plan)
        self.odd_sizes = not self.search.catalogue.filler_credits
        while (solved := self._solve()) or (self.count_credits and not self.odd_sizes):
            if solved is None:
                self.odd_sizes = True
                continue
            draft, best = solved
            schedule = self._completed(draft)
            # While credits go uncounted, "72 credits or consent" seems to need no consent.
            if schedule and not self.count_credits:
                sure = len(conditions.avoidable(self.goal, schedule)) <= self.fewest
                schedule = schedule if sure else None
            if schedule and self._keeps(schedule):
                return self._route(schedule, draft, best)
            if schedule and not self.guarded:
                self.guarded = True
            elif not self.count_credits:
                self.count_credits = True
            else:
                raise OutOfTime  # The free electives lie in past terms: nothing is proved.
        return Route("infeasible")

    def _model(self, goal: Goal, route: Model | None = None) -> ConditionModel:
        return ConditionModel(
            self.search.conditions(self.plan),
            goal,
            count_credits=self.count_credits,
            odd_sizes=self.odd_sizes,
            program=route.program if route else None,
            also=route.takes if route else (),
        )

    def _solve(self) -> tuple[Schedule, Solution] | None:
        """The fewest conditions come first, then no pointless course, and then the objective."""
        model, clock = self._model(self.goal), self.search.clock
        for goal in self.keep if self.guarded else ():
            self._guard(model, goal)
        cost, tie_break = self._costs(model)
        values: list[int] = []
        self.proved, self.fewest = True, 0
        firsts = list(filter(None, (model.cost(), self._pointless(model))))
        self.qualified = bool(firsts) or (self.count_credits and not self.odd_sizes)
        for first in firsts:
            found = model.program.minimise(first, clock.part(0.3 * clock.require()), values)
            if found is None:
                return None
            model.program.at_most(first, found.cost)
            values = found.values
            self.proved &= found.cost <= found.bound
            self.fewest = model.count(values)
        # Some of the time is kept back, to check whatever has been found by then.
        if not (best := model.program.minimise(cost, clock.part(0.8 * clock.require()), values)):
            return None
        model.program.at_most(cost, best.cost)
        try:
            seconds = min(TIE_BREAK_SECONDS, clock.left() / 2)
            neater = model.program.minimise(tie_break, clock.part(seconds), best.values) or best
        except OutOfTime:
            neater = best
        return model.read(neater.values), best

    def _pointless(self, model: Model) -> Terms:
        since = superseded(model.catalogue, self.plan)
        takes = ((code, model.takes[code]) for code in since if code in model.takes)
        return [(v, 1) for code, terms in takes for t, v in terms.items() if t >= since[code]]

    def _guard(self, route: Model, goal: Goal) -> None:
        """Ask for a second schedule, which holds the route and goes on to meet the goal."""
        program, onward = route.program, self._model(goal, route)
        for code, terms in route.takes.items():
            for term, variable in terms.items():
                program.at_least([(onward.takes[code][term], 1), (variable, -1)], 0)
        for term, variable in route.filler.items():
            program.at_least([(onward.filler[term], 1), (variable, -1)], 0)
        if self.search.is_sure(self.plan, goal):
            for condition, variable in onward.relied.items():
                if not (condition.is_routine or condition.owner in self.plan.courses):
                    taken = route.takes.get(condition.owner, {}).values()
                    program.at_least([*((v, 1) for v in taken), (variable, -1)], 0)

    def _costs(self, model: Model) -> tuple[Terms, Terms]:
        """The objective, and what decides between routes that tie on it."""
        program, loads = model.program, model.loads()
        credits = [pair for load in loads.values() for pair in load]
        # Fewer credits come first, then fewer and earlier courses.
        weight = self.plan.term_count * 2
        neat = [(v, n * weight + term) for term, load in loads.items() for v, n in load]
        # A real course is named only where a placeholder would not do, and comes before it.
        real = (pair for terms in model.takes.values() for pair in terms.items() if model.filler)
        neat += ((variable, weight + term) for term, variable in real)
        if self.objective == "fewest_credits":
            return credits, neat
        step = model.catalogue.credit_step if self.objective == "evenest_load" else 1
        worst = program.variable(max([self.plan.end, *map(self.plan.cap, loads)]) / step)
        for term, load in loads.items():
            used = program.variable()
            for variable, _ in load:
                program.at_most([(variable, 1), (used, -program.upper(variable))], 0)
            if self.objective == "soonest_finish":
                program.at_most([(used, term), (worst, -1)], 0)
            else:
                planned = self.plan.load(model.catalogue, term)
                program.at_most([*load, (used, planned), (worst, -step)], 0)
        return [(worst, step)], neat

    def _completed(self, draft: Schedule) -> Schedule | None:
        catalogue = self.search.catalogue
        schedule = with_placeholders(catalogue, self.plan, draft)
        if schedule is None or any(faults_of_schedule(catalogue, self.plan, self.goal, schedule)):
            return None
        return schedule

    def _keeps(self, schedule: Schedule) -> bool:
        after = self.plan.adding(schedule.courses)
        found = {self.search.keeps(self.plan, after, goal) for goal in self.keep}
        if Status.UNKNOWN in found:
            raise OutOfTime
        return Status.CLOSED not in found

    def _route(self, schedule: Schedule, draft: Schedule, best: Solution) -> Route:
        catalogue, after = self.search.catalogue, self.plan.adding(schedule.courses)
        terms = set(schedule.courses.values())
        value = {
            "fewest_credits": sum(map(catalogue.load, schedule.courses)),
            "soonest_finish": max(terms, default=0),
            "evenest_load": max((after.load(catalogue, term) for term in terms), default=0),
        }[self.objective]
        return Route(
            "optimal" if self.proved and value <= best.bound else "timeout",
            dict(sorted(schedule.courses.items(), key=lambda item: (item[1], item[0]))),
            value,
            best.bound,
            tuple(code for code in schedule.courses if code not in draft.courses),
            self.search.assumed(self.plan, self.goal, schedule),
            self.qualified,
        )
