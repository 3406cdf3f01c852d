"""A goal as an integer program over the courses that can matter to it.

A rule such as "72 credits" could draw on the whole catalogue. So the model is first a relaxation,
in which all spare room counts as filled: if that is infeasible, so is the goal. `count_credits`
counts credits exactly, from filler and from every course that filler cannot stand for. Adding
`any_size` gives a small relaxation between the two, with filler of any size in open terms.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from planner.engine.answers import Place, Schedule
from planner.engine.catalogue import Track
from planner.engine.mip import Clock, Program, Terms
from planner.engine.plan import Goal
from planner.engine.presolve import Presolve
from planner.engine.rules import Branch, Requisite, Rule, Tally
from planner.engine.sharing import limit_sharing
from planner.engine.slot_assignment import add_places, group_sums


class Model:
    def __init__(
        self,
        presolve: Presolve,
        goal: Goal,
        *,
        count_credits: bool = False,
        any_size: bool = False,
        odd_sizes: bool = True,
        program: Program | None = None,
        also: Iterable[str] = (),
    ) -> None:
        """Several models may share a `program`. `also` are further courses to make room for.

        Without `odd_sizes` only filler makes up a total, so finding nothing proves nothing.
        """
        self.presolve, self.catalogue, self.plan = presolve, presolve.catalogue, presolve.plan
        self.goal = goal
        self.count_credits = count_credits
        self.exact = count_credits and odd_sizes and not any_size
        self.program = program or Program()
        self.takes = {
            code: {
                term: self.program.variable()
                for term in presolve.terms(code)
                if (code, term) not in goal.avoid
            }
            for code in presolve.closure([*self._wanted(), *also])
        }
        self.sizes: dict[int, float] = dict.fromkeys(
            self.plan.filler_terms, self.catalogue.filler_credits
        )
        if any_size:
            self.sizes |= dict.fromkeys(self.plan.open_terms, self.catalogue.credit_step)
        self.filler = {
            term: self.program.variable(presolve.room[term] // size)
            for term, size in self.sizes.items()
            if count_credits and size
        }
        self._add_courses()
        self._add_clashes()
        self._add_caps()
        self.places = {track.code: self._add_track(track) for track in goal.tracks}
        limit_sharing(self.program, self.catalogue, goal.tracks, self.places, self.plan.exempt)
        for code in goal.courses:
            if code not in self.plan.courses:
                self.program.at_least(self._taken(code), 1)

    def solve(self, clock: Clock) -> Schedule | None:
        """A schedule, as yet without its filler, or None if it is proved that there is none."""
        values = self.program.solve(clock)
        if values is None:
            return None
        schedule = replace(self.read(values), filler={})
        return schedule if self.count_credits else self.trimmed(schedule)

    def read(self, values: list[int]) -> Schedule:
        return Schedule(
            {c: t for c, terms in self.takes.items() for t, v in terms.items() if values[v]},
            {
                track: tuple(place for place, v in places.items() if values[v])
                for track, places in self.places.items()
            },
            {term: self.sizes[term] * values[v] for term, v in self.filler.items() if values[v]},
        )

    def loads(self) -> dict[int, Terms]:
        """The credits that are added to each term."""
        loads: dict[int, Terms] = defaultdict(list)
        for code, terms in self.takes.items():
            for term, variable in terms.items():
                loads[term].append((variable, self.catalogue.load(code)))
        for term, variable in self.filler.items():
            loads[term].append((variable, self.sizes[term]))
        return loads

    def _wanted(self) -> list[str]:
        listed = self.presolve.options(code for track in self.goal.tracks for code in track.courses)
        extra = self.catalogue.unlike_filler if self.exact else ()
        return [*self.goal.courses, *listed, *self._named_by_tracks(), *extra]

    def _named_by_tracks(self) -> list[str]:
        rules = (self.presolve.reduce(track.requires, self.plan.end) for track in self.goal.tracks)
        return [code for rule in rules for code in self.presolve.helpers(rule)]

    def _taken(self, code: str) -> Terms:
        return [(variable, 1) for variable in self.takes.get(code, {}).values()]

    def _add_courses(self) -> None:
        for code, terms in self.takes.items():
            self.program.at_most(self._taken(code), 1)
            for other in self.catalogue.conflicts(code):
                if code < other and other in self.takes:
                    self.program.at_most(self._taken(code) + self._taken(other), 1)
            for term, variable in terms.items():
                self._require(self.presolve.needs(code, term), term, variable)

    def _add_clashes(self) -> None:
        timed = [code for code in self.takes if self.catalogue.courses[code].meetings]
        for a, b in combinations(timed, 2):
            for term in self.takes[a].keys() & self.takes[b].keys():
                if self.catalogue.clash(a, b, self.plan.season(self.catalogue, term)):
                    self.program.at_most([(self.takes[a][term], 1), (self.takes[b][term], 1)], 1)

    def _add_caps(self) -> None:
        for term, load in self.loads().items():
            self.program.at_most(load, self.presolve.room[term])
        for codes, left in self.presolve.allowances:
            taken = ((c, v) for c in self.takes if c in codes for v in self.takes[c].values())
            self.program.at_most(((v, self.catalogue.credits(c)) for c, v in taken), left)

    def _require(self, rule: Rule | bool, term: int, gate: int) -> None:
        """Make the rule hold in that term whenever `gate` is 1."""
        if isinstance(rule, Branch) and rule.count == len(rule.parts):
            for part in rule.parts:
                self._require(part, term, gate)
        elif isinstance(rule, Branch):
            met = [x for part in rule.parts for x in self._met(part, term, once=rule.count > 1)]
            self.program.at_least([*met, (gate, -rule.count)], 0)
        elif isinstance(rule, Requisite):
            self.program.at_least([*self._met(rule, term), (gate, -1)], 0)
        elif isinstance(rule, Tally) and (rule.among or self.count_credits):
            short = rule.amount - self.presolve.planned_total(rule, term)
            self.program.at_least([*self._earned(rule, term), (gate, -short)], 0)

    def _met(self, rule: Rule, term: int, *, once: bool = False) -> Terms:
        """A sum that is positive only if the rule holds; with `once`, it is at most 1."""
        if isinstance(rule, Requisite) and not once:
            codes = self.plan.satisfying(self.catalogue, rule)
            takes = (self.takes.get(code, {}) for code in codes)
            return [(v, 1) for terms in takes for t, v in terms.items() if rule.in_time(t, term)]
        gate = self.program.variable()
        self._require(rule, term, gate)
        return [(gate, 1)]

    def _earned(self, rule: Tally, term: int) -> Terms:
        counts = self.catalogue.matching(rule.among) if rule.among else self.takes
        filler = {} if rule.among else self.filler
        return [
            (variable, rule.worth(self.catalogue.credits(code)))
            for code, terms in self.takes.items()
            if code in counts
            for t, variable in terms.items()
            if t < term
        ] + [(variable, self.sizes[t]) for t, variable in filler.items() if t < term]

    def _add_track(self, track: Track) -> dict[Place, int]:
        places = add_places(self.program, self.presolve, track, self._taken)
        for index, group in enumerate(track.groups):
            credits, courses = group_sums(self.catalogue, places, index)
            self.program.at_least(credits, group.credits)
            if group.count:
                self.program.at_least(courses, group.count)
        if (rule := self.presolve.reduce(track.requires, self.plan.end)) is not True:
            gate = self.program.variable(int(rule is not False))
            self.program.at_least([(gate, 1)], 1)
            self._require(rule, self.plan.end, gate)
        return places

    def trimmed(self, schedule: Schedule) -> Schedule:
        """Without the courses that the solver added and that no requirement uses."""
        counted = (place.code for places in schedule.counted.values() for place in places)
        queue = [*self.goal.courses, *counted, *self._named_by_tracks()]
        kept: dict[str, int] = {}
        for code in queue:
            if code in schedule.courses and code not in kept:
                kept[code] = schedule.courses[code]
                queue.extend(self.presolve.helpers(self.presolve.needs(code, kept[code])))
        return Schedule(kept, schedule.counted)
