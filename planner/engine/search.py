"""Reachability: can a plan still be extended to meet a goal?

The cheapest method goes first: the verdict from one pick ago, a greedy repair of the last schedule
that worked, a count of what is within reach, a fresh greedy guess, then HiGHS. Whatever finds a
schedule, only the checker can call a goal open.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from time import monotonic

from planner.engine.answers import Schedule, Status, Verdict
from planner.engine.cache import LruCache, SearchCache
from planner.engine.catalogue import Catalogue
from planner.engine.check_schedule import faults_of_schedule, survives
from planner.engine.conditions import Conditions
from planner.engine.electives import add_electives
from planner.engine.fewest import with_fewest
from planner.engine.greedy import guess
from planner.engine.mip import Clock, OutOfTime
from planner.engine.model import Model
from planner.engine.plan import MAX_TERMS, Goal, Plan
from planner.engine.presolve import Presolve
from planner.engine.resolve import resolve

CLOSED = Verdict(Status.CLOSED)
MAX_EXTRA_YEARS = 2


@dataclass(frozen=True)
class _Step:
    """How a plan extends an earlier one by a single course."""

    earlier: dict[Goal, Verdict]
    course: str
    term: int
    allowed: bool
    """Whether the rules allowed that course. If so, every closed goal stays closed."""


class Search:
    """Questions about one catalogue, which share `seconds` counted from now."""

    def __init__(
        self,
        catalogue: Catalogue,
        *,
        seconds: float = 30,
        cancelled: Callable[[], bool] | None = None,
        cache: SearchCache | None = None,
    ) -> None:
        self.catalogue = resolve(catalogue)
        self.clock = Clock(monotonic() + seconds, cancelled)
        self._cache = cache or SearchCache()
        self._presolves = LruCache[Plan, Presolve](24)
        self._conditions = LruCache[Plan, Conditions](24)
        self._steps: dict[Plan, _Step | None] = {}
        self._unproved: dict[tuple[Plan, Goal], Verdict] = {}
        """These stay out of the cache, so that a later search tries again."""

    def tracks(self, plan: Plan, codes: Iterable[str] | None = None) -> dict[str, Verdict]:
        """The verdict on each track by itself."""
        codes = self.catalogue.tracks if codes is None else codes
        return {code: self.track(plan, code) for code in codes}

    def statuses(self, plan: Plan, codes: Iterable[str] | None = None) -> dict[str, Verdict]:
        """The same statuses, found sooner: each has any schedule, and names no conditions."""
        codes = self.catalogue.tracks if codes is None else codes
        return {code: self._track(plan, code, self._settle) for code in codes}

    def track(self, plan: Plan, code: str) -> Verdict:
        return self._track(plan, code, self.reach)

    def _track(self, plan: Plan, code: str, judge: Callable[[Plan, Goal], Verdict]) -> Verdict:
        goal = Goal((self.catalogue.tracks[code],))
        verdict = judge(plan, goal)
        if verdict.status is not Status.CLOSED:
            return verdict
        # A shorter plan or a lower cap is the student's choice, so it makes nothing impossible.
        length = max(plan.term_count - len(plan.summers), self.catalogue.term_count)
        empty = Plan({}, length, max(plan.credit_cap, self.catalogue.credit_cap), start=plan.start)
        empty = replace(empty, start_year=plan.start_year)
        empty = replace(empty, declared=plan.declared, permitted=plan.permitted)
        if (at_best := self.status(empty, goal)) is not Status.CLOSED:
            return CLOSED if at_best is Status.OPEN else Verdict(Status.UNKNOWN)
        return Verdict(Status.IMPOSSIBLE, terms_needed=self._terms_needed(empty, goal))

    def reach(self, plan: Plan, goal: Goal) -> Verdict:
        """Open, closed or unknown, for any goal. An open one names the fewest conditions."""
        verdict = self._settle(plan, goal)
        if verdict.schedule is None:
            return verdict
        key = plan, goal
        if (full := self._cache.explained.get(key) or self._unproved.get(key)) is None:
            schedule, unproved = self._surest(plan, goal, verdict.schedule)
            self._cache.verdicts(plan)[goal] = Verdict(Status.OPEN, schedule)
            assumed = self.assumed(plan, goal, schedule)
            full = Verdict(Status.OPEN, schedule, assumed, unproved=unproved)
            if unproved:
                self._unproved[key] = full
            else:
                self._cache.explained.put(key, full)
        return full

    def is_sure(self, plan: Plan, goal: Goal) -> bool:
        """Whether it is shown to be open with no condition, grades aside, on a course to come."""
        like = self._settle(plan, goal).schedule
        if like is None or not any(faults_of_schedule(self.catalogue, _strict(plan), goal, like)):
            return like is not None
        return self.status(_strict(plan), goal, like) is Status.OPEN

    def keeps(self, before: Plan, after: Plan, goal: Goal) -> Status:
        """A protected goal's status after a change. If it was sure, it must stay so."""
        return self.status(_strict(after) if self.is_sure(before, goal) else after, goal)

    def assumed(self, plan: Plan, goal: Goal, schedule: Schedule) -> tuple[str, ...]:
        return self.conditions(plan).of(goal, schedule)

    def conditions(self, plan: Plan) -> Conditions:
        return self._conditions.get(plan) or self._conditions.put(
            plan, Conditions(self.catalogue, plan)
        )

    def _surest(self, plan: Plan, goal: Goal, schedule: Schedule) -> tuple[Schedule, bool]:
        """One with the fewest conditions found, and whether time ran out before the proof."""
        conditions = self.conditions(plan)

        def count(each: Schedule) -> int:
            return len(conditions.avoidable(goal, each))

        if not (needed := count(schedule)) or needed <= (least := self._floor(plan, goal)):
            return schedule, False
        strict = self._settle(_strict(plan), goal, schedule)
        if strict.schedule and count(strict.schedule) < needed:
            schedule = strict.schedule
        least = max(least, int(strict.status is Status.CLOSED))
        return with_fewest(conditions, goal, schedule, least, self.clock)

    def _floor(self, plan: Plan, goal: Goal) -> int:
        """An allowed pick saves a goal no condition.

        A schedule that builds on the pick counts the pick's conditions, and could have taken it
        before. One that does not build on it was valid before, as it is.
        """
        step = self._step(plan)
        if not (step and step.allowed) or goal.avoid or self.conditions(plan).broken:
            return 0
        before = plan.without(step.course)
        earlier = self._cache.explained.get((before, goal))
        if not (earlier and earlier.schedule):
            return 0
        return len(self.conditions(before).avoidable(goal, earlier.schedule))

    def status(self, plan: Plan, goal: Goal, like: Schedule | None = None) -> Status:
        """The status that `reach` gives, found sooner. `like` is a schedule to start from."""
        return self._settle(plan, goal, like).status

    def schedule(self, plan: Plan, goal: Goal) -> Schedule | None:
        """A checked schedule, or None if it is proved that there is none. Can raise OutOfTime."""
        verdict = self._settle(plan, goal)
        if verdict.status is Status.UNKNOWN:
            raise OutOfTime
        return verdict.schedule

    def presolve(self, plan: Plan) -> Presolve:
        return self._presolves.get(plan) or self._presolves.put(
            plan, Presolve(self.catalogue, plan)
        )

    def _terms_needed(self, empty: Plan, goal: Goal) -> int | None:
        """The length, in whole years more, at which an empty plan is shown to meet the goal."""
        year = len(self.catalogue.calendar)
        counts = (empty.term_count + year * more for more in range(1, MAX_EXTRA_YEARS + 1))
        longer = (replace(empty, term_count=count) for count in counts if count <= MAX_TERMS)
        return next((p.term_count for p in longer if self.status(p, goal) is Status.OPEN), None)

    def _settle(self, plan: Plan, goal: Goal, like: Schedule | None = None) -> Verdict:
        self._cache.use(self.catalogue)
        known = self._cache.verdicts(plan)
        if (verdict := known.get(goal)) is None:
            try:
                verdict = known[goal] = self._decide(plan, goal, like)
            except OutOfTime:
                return Verdict(Status.UNKNOWN)
        if verdict.schedule:
            self._cache.schedules.put(goal, verdict.schedule)
        return verdict

    def _decide(self, plan: Plan, goal: Goal, like: Schedule | None) -> Verdict:
        self.clock.require()
        if (step := self._step(plan)) and (earlier := step.earlier.get(goal)):
            like = earlier.schedule
            if like is None and step.allowed and (step.course, step.term) not in goal.avoid:
                return CLOSED
            if like and survives(self.catalogue, plan, like, step.course):
                return earlier
        schedule = self._find(plan, goal, like or self._cache.schedules.get(goal))
        return Verdict(Status.OPEN, schedule) if schedule else CLOSED

    def _step(self, plan: Plan) -> _Step | None:
        if plan not in self._steps:
            shorter = (p for p in self._cache.plans if len(p.courses) + 1 == len(plan.courses))
            self._steps[plan] = next(filter(None, (self._from(p, plan) for p in shorter)), None)
        return self._steps[plan]

    def _from(self, earlier: Plan, plan: Plan) -> _Step | None:
        course, *others = plan.courses.keys() - earlier.courses.keys()
        if others or plan.without(course) != earlier:
            return None
        pick = Schedule({course: plan.courses[course]})
        filler = add_electives(self.presolve(earlier), Goal(), pick).filler
        # Electives in an open term might have to give way to a later schedule's courses.
        pick = replace(pick, filler={t: n for t, n in filler.items() if t not in plan.open_terms})
        allowed = not any(faults_of_schedule(self.catalogue, earlier, Goal(), pick))
        return _Step(self._cache.verdicts(earlier), course, plan.courses[course], allowed)

    def _find(self, plan: Plan, goal: Goal, like: Schedule | None) -> Schedule | None:
        presolve = self.presolve(plan)
        if _too_few_credits(presolve, goal):
            return None
        if like and (found := self._checked(presolve, goal, guess(presolve, goal, like))):
            return found
        if _out_of_reach(presolve, goal):
            return None
        if found := self._checked(presolve, goal, guess(presolve, goal)):
            return found
        for counted, any_size in ((False, False), (True, True), (True, False)):
            model = Model(presolve, goal, count_credits=counted, any_size=any_size)
            proposal = model.solve(self.clock)
            if proposal is None:
                return None
            if found := self._checked(presolve, goal, proposal):
                return found
        raise RuntimeError(f"The checker rejected the solver's schedule {proposal}.")

    def _checked(
        self, presolve: Presolve, goal: Goal, schedule: Schedule | None
    ) -> Schedule | None:
        if schedule is None:
            return None
        schedule = add_electives(presolve, goal, schedule)
        faults = faults_of_schedule(self.catalogue, presolve.plan, goal, schedule)
        return None if any(faults) else schedule


def _strict(plan: Plan) -> Plan:
    return replace(plan, strict=True)


def _too_few_credits(presolve: Presolve, goal: Goal) -> bool:
    room = sum(presolve.room[term] for term in presolve.plan.open_terms)
    return any(presolve.credits_short(track) > room for track in goal.tracks)


def _out_of_reach(presolve: Presolve, goal: Goal) -> bool:
    return (
        not all(map(presolve.possible, goal.courses))
        or not all(presolve.enough(group) for track in goal.tracks for group in track.groups)
        or not all(presolve.reduce(track.requires, presolve.plan.end) for track in goal.tracks)
    )
