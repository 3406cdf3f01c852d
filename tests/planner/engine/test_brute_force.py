"""On tiny random catalogues the search equals trying every schedule.

The rules are written out again here, so that a fault shared by solver and checker would show.
"""

import random
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import product

import pytest

from planner.engine import search as search_module
from planner.engine.answers import Status
from planner.engine.cache import SearchCache
from planner.engine.catalogue import Catalogue, Course, Group, Maximum, Meeting, Track
from planner.engine.closes import what_closes
from planner.engine.plan import Goal, Plan
from planner.engine.related import related
from planner.engine.repairs import ways_out
from planner.engine.route import best_route
from planner.engine.rules import AllOf, AnyOf, Assumed, AtLeast, Corequisite, Credits, Prerequisite
from planner.engine.search import Search

CODES = ["A1", "A2", "A3", "B1", "B2"]
TERMS = 3
SEEDS = 200
FRACTIONS = [0.5, 0.75, 1.5, 1.5, 2.25]


def random_rule(rng, depth=0):
    kind = rng.randrange(6 if depth > 1 else 9)
    if kind >= 6:
        parts = tuple(random_rule(rng, depth + 1) for _ in range(rng.randint(2, 3)))
        return [AllOf(parts), AnyOf(parts), AtLeast(2, parts)][kind - 6]
    code = rng.choice([*CODES, "GONE"])
    return [
        Prerequisite(code),
        Prerequisite(code),
        Corequisite(code, strict=rng.random() < 0.4),
        Credits(rng.randint(2, 14) / 2),
        Credits(rng.randint(1, 4), (rng.choice(["A*", "?1"]),)),
        Assumed("consent"),
    ][kind]


def random_question(rng):
    def some(chance):
        return tuple(code for code in CODES if rng.random() < chance)

    def group():
        slots = (tuple(rng.sample(CODES, rng.randint(1, 2))) for _ in range(rng.randint(2, 3)))
        return Group("Group", rng.choice([1, 1.5, 2, 2.25, 3]), tuple(slots))

    courses = {
        code: Course(
            code,
            code,
            rng.choice([0, 1, 2, 2, 2, 3]),
            rng.choice([("X",), ("Y",), ("X", "Y"), ("X", "Y")]),
            random_rule(rng) if rng.random() < 0.5 else None,
            excludes=some(0.05),
            equivalents=some(0.05),
            meetings=(Meeting(0, 540, 600),) * (rng.random() < 0.3),
        )
        for code in CODES
    }
    tracks = {c: Track(c, c, tuple(group() for _ in range(rng.randint(1, 2)))) for c in "ST"}
    options = {"filler_credits": rng.choice([0, 2]), "use_equivalents": rng.random() < 0.5}
    options["maximums"] = (Maximum("Few A", rng.randint(2, 5), ("A*",)),) * (rng.random() < 0.3)
    catalogue = Catalogue("Tiny", courses, tracks, ("X", "Y"), rng.randint(3, 4), TERMS, **options)
    planned = {code: rng.randint(0, TERMS) for code in rng.sample(CODES, rng.randint(0, 1))}
    caps = {rng.randint(1, TERMS): rng.randint(0, 5)}
    first_open, fill = rng.choice([1, 1, 2]), rng.random() < 0.5
    if rng.random() < 0.5:
        parts = {c: replace(courses[c], credits=rng.choice(FRACTIONS)) for c in some(0.7)}
        catalogue = replace(catalogue, courses=courses | parts)
    return catalogue, Plan(planned, TERMS, catalogue.credit_cap, first_open, caps, fill)


class World:
    """One way of placing courses."""

    def __init__(self, catalogue, plan, added):
        self.catalogue, self.plan, self.added = catalogue, plan, added
        self.courses, self.when = catalogue.courses, {**plan.courses, **added}

    def same(self, a, b):
        if a == b or not self.catalogue.use_equivalents or "GONE" in (a, b):
            return a == b
        return a in self.courses[b].equivalents or b in self.courses[a].equivalents

    def spare(self, term):
        load = sum(self.courses[c].credits for c, t in self.when.items() if t == term)
        return self.plan.caps.get(term, self.plan.credit_cap) - load

    def credits_before(self, term, among):
        codes = [c for c, t in self.when.items() if t < term and fnmatchcase(c, among or "*")]
        total, size = sum(self.courses[c].credits for c in codes), self.catalogue.filler_credits
        if size and not among:
            first = 1 if self.plan.fill_past_terms else self.plan.first_open_term
            total += sum(max(0, self.spare(t)) // size * size for t in range(first, term))
        return total

    def holds(self, rule, term):
        match rule:
            case Prerequisite(code):
                return any(self.same(c, code) and t < term for c, t in self.when.items())
            case Corequisite(code, strict):
                terms = [t for c, t in self.when.items() if self.same(c, code)]
                return term in terms or 0 in terms or (not strict and any(t < term for t in terms))
            case Credits(amount, among):
                return self.credits_before(term, "".join(among)) >= amount
            case AllOf() | AnyOf() | AtLeast():
                return sum(self.holds(part, term) for part in rule.parts) >= rule.count
        return True

    def clash(self, a, b):
        excluded = a in self.courses[b].excludes or b in self.courses[a].excludes
        return a != b and (excluded or self.same(a, b))

    def season(self, term):
        summers = sum(summer < term for summer in self.plan.summers)
        return "X" if term in self.plan.summers else "YX"[(term - summers) % 2]

    def within_limits(self, code, term):
        def held(pattern):
            return sum(self.courses[c].credits for c in self.when if fnmatchcase(c, pattern))

        beside = [self.courses[c] for c, t in self.when.items() if t == term and c != code]
        course = self.courses[code]
        return not (course.meetings and any(c.meetings for c in beside)) and all(
            held(most.among[0]) <= most.credits
            for most in self.catalogue.maximums
            if course.credits and fnmatchcase(code, most.among[0])
        )

    def legal(self):
        return all(
            self.season(term) in self.courses[code].terms
            and (self.spare(term) >= 0 or not self.courses[code].credits)
            and self.within_limits(code, term)
            and not any(self.clash(code, other) for other in self.when)
            and self.holds(self.courses[code].requires, term)
            for code, term in self.added.items()
        )

    def completes(self, track):
        slots = [(g, slot) for g, group in enumerate(track.groups) for slot in group.slots]
        fits = ([c for c in self.when if any(self.same(c, s) for s in slot)] for _, slot in slots)
        for choice in product(*([*codes, None] for codes in fits)):
            used = [(code, g) for code, (g, _) in zip(choice, slots, strict=True) if code]
            if len(dict(used)) == len(used) and all(
                sum(self.courses[c].credits for c, g in used if g == index) >= group.credits
                for index, group in enumerate(track.groups)
            ):
                return True
        return False


def worlds(catalogue, plan):
    free = [code for code in CODES if code not in plan.courses]
    for terms in product([None, *plan.open_terms], repeat=len(free)):
        world = World(catalogue, plan, {c: t for c, t in zip(free, terms, strict=True) if t})
        if world.legal():
            yield world


@pytest.mark.parametrize("greedy", [True, False], ids=["as shipped", "solver alone"])
def test_verdicts_equal_brute_force(greedy, monkeypatch):
    if not greedy:
        monkeypatch.setattr(search_module, "guess", lambda *question: None)
    seen = Counter()
    for seed in range(SEEDS):
        catalogue, plan = random_question(random.Random(seed))
        search = Search(catalogue, seconds=600)
        distinct = {frozenset(w.when): w for w in worlds(catalogue, plan)}.values()
        s, t = catalogue.tracks.values()
        for goal in [Goal((s,)), Goal((t,)), Goal((s, t)), *(Goal((), (c,)) for c in CODES)]:
            possible = any(
                set(goal.courses) <= set(w.when) and all(map(w.completes, goal.tracks))
                for w in distinct
            )
            verdict = search.reach(plan, goal)
            assert verdict.status is (Status.OPEN if possible else Status.CLOSED), (seed, goal)
            assert not possible or World(catalogue, plan, verdict.schedule.courses).legal()
            seen[possible] += 1
    assert min(seen[True], seen[False]) > SEEDS


def test_a_worker_that_remembers_earlier_picks_still_equals_brute_force():
    closed = 0
    for seed in range(SEEDS):
        rng, cache = random.Random(seed), SearchCache()
        catalogue, plan = random_question(rng)
        # The picks need not be allowed: a student may have been let in by a waiver.
        for code in rng.sample([c for c in CODES if c not in plan.courses], 3):
            every = list(worlds(catalogue, plan))
            for track in catalogue.tracks.values():
                route = Search(catalogue, cache=cache).schedule(plan, Goal((track,)))
                assert bool(route) == any(w.completes(track) for w in every), seed
                assert not route or World(catalogue, plan, route.courses).legal(), seed
                closed += not route
            plan = plan.adding({code: rng.choice(plan.open_terms)})
    assert closed > SEEDS


def legal_plan(seed):
    """With up to three planned courses, and no free electives for them to lean on."""
    rng = random.Random(seed)
    catalogue, plan = random_question(rng)
    catalogue = replace(catalogue, filler_credits=0, summer="X", overload_credits=2)
    empty = replace(plan, courses={}, first_open_term=1)
    some = [w for w in worlds(catalogue, empty) if len(w.added) <= 3]
    return catalogue, empty.adding(rng.choice(some).added)


def can_finish(catalogue, plan, track):
    return any(w.completes(track) for w in worlds(catalogue, plan))


def single_changes(catalogue, plan):
    """Each legal change with the plan that it leaves. Overloads come smallest first."""

    def world(courses):
        return World(catalogue, replace(plan, courses={}), courses)

    def unmet(courses):
        held = world(courses)
        return [c for c, t in courses.items() if not held.holds(held.courses[c].requires, t)]

    for code, here in plan.courses.items():
        rest = left = plan.without(code)
        while orphans := unmet(left.courses):
            left = left.without(*orphans)
        yield ("drop", frozenset(plan.courses.keys() - left.courses.keys()), 0), left
        edits = [(("move", frozenset([code]), t), {code: t}) for t in plan.open_terms if t != here]
        others = (other for other in CODES if other not in plan.courses)
        edits += [(("swap", frozenset([code, other]), here), {other: here}) for other in others]
        yield from ((key, rest.adding(e)) for key, e in edits if world(rest.courses | e).legal())
    for term in plan.open_terms:
        for cap in range(plan.cap(term) + 1, catalogue.credit_cap + 3):
            yield ("overload", frozenset(), term), replace(plan, caps={**plan.caps, term: cap})
    yield ("summer", frozenset(), 2), plan.with_summer(catalogue, 2)
    yield ("extend", frozenset(), TERMS + 1), replace(plan, term_count=TERMS + 1)


def test_ways_out_and_their_prices_equal_brute_force():
    kinds = Counter()
    for seed in range(SEEDS):
        catalogue, plan = legal_plan(seed)
        track, other = catalogue.tracks.values()
        if can_finish(catalogue, plan, track):
            continue
        goal, expected = Goal((track,)), {}
        useful = {*related(catalogue, goal), *plan.courses}
        for key, after in single_changes(catalogue, plan):
            if key not in expected and key[1] <= useful and can_finish(catalogue, after, track):
                closes = can_finish(catalogue, plan, other) > can_finish(catalogue, after, other)
                gone = plan.courses.keys() - after.courses.keys()
                extra = after.cap(key[2]) - plan.cap(key[2]) if key[0] == "overload" else 0
                credits = extra + sum(catalogue.courses[code].credits for code in gone)
                expected[key] = credits, after.term_count - TERMS, ("T",) * closes
        found = ways_out(Search(catalogue, seconds=600), plan, goal)
        ways = {
            (w.change.kind, frozenset(w.change.courses), w.change.term): (
                w.credits,
                w.terms,
                w.closes,
            )
            for w in found.ways
        }
        assert found.complete
        assert ways == expected or (not expected and {k[0] for k in ways} <= {"drop", "extend"})
        kinds.update(key[0] for key in expected)
    assert set(kinds) == {"drop", "move", "swap", "overload", "summer", "extend"}


def test_a_way_out_names_the_protected_track_that_finishing_would_lose():
    courses = {code: Course(code, code, 1, ("S1",)) for code in "ABX"}
    wanted, kept = (Track(code, code, (Group("Core", 1, ((code,),)),)) for code in "AB")
    catalogue = Catalogue("Two", courses, {"A": wanted, "B": kept}, ("S1",), 1, 2)
    plan = Plan({"X": 1, "B": 2}, term_count=2, credit_cap=1)
    found = ways_out(Search(catalogue, seconds=600), plan, Goal((wanted,)), [Goal((kept,))])
    drops = {way.change.courses: way.rivals for way in found.ways if way.change.kind == "drop"}
    assert drops == {("X",): (), ("B",): ("B",)}


def test_the_best_route_equals_brute_force_and_keeps_a_protected_track():
    statuses = Counter()
    for seed in range(SEEDS // 4):
        catalogue, plan = legal_plan(seed)
        track, kept = catalogue.tracks.values()
        every = list(worlds(catalogue, plan))
        onward = [w.added.items() for w in every if w.completes(kept)]
        routes = [w for w in every if w.completes(track)]
        routes = [w for w in routes if any(w.added.items() <= more for more in onward)]
        values = {
            "fewest_credits": [sum(w.courses[c].credits for c in w.added) for w in routes],
            "soonest_finish": [max(w.added.values(), default=0) for w in routes],
            "evenest_load": [
                max((plan.cap(t) - w.spare(t) for t in w.added.values()), default=0) for w in routes
            ],
        }
        for objective, each in values.items():
            search = Search(catalogue, seconds=600)
            route = best_route(search, plan, Goal((track,)), objective, [Goal((kept,))])
            expected = ("optimal", min(each)) if each else ("infeasible", 0)
            assert (route.status, route.value) == expected, (seed, objective)
            statuses[route.status] += 1
    assert min(statuses["optimal"], statuses["infeasible"]) > 10


def test_what_is_said_of_a_pick_is_true_of_every_schedule():
    causes = Counter()
    for seed in range(SEEDS * 3):
        rng = random.Random(seed)
        catalogue, plan = random_question(rng)
        before = list(worlds(catalogue, plan))
        picks = sorted({pick for w in before for pick in w.added.items()})
        if not picks:
            continue
        code, term = rng.choice(picks)
        after = list(worlds(catalogue, plan.adding({code: term})))
        found = what_closes(Search(catalogue, seconds=600), plan, code, term)
        for closed in found.closed:
            track = catalogue.tracks[closed.track]
            routes = [w.added for w in before if w.completes(track)]
            assert routes
            assert not any(w.completes(track) for w in after)
            first = next(iter(closed.blocking), None)
            claim = {
                "excluded": [any(c in r for c in closed.blocking) for r in routes],
                "no_room": [all(r.get(c) == term for c in closed.blocking) for r in routes],
                "wrong_term": [r.get(code, term) != term for r in routes],
                "out_of_reach": [first in r for r in routes],
                "crowded": [],
            }
            assert all(claim[closed.cause]), seed
            causes[closed.cause] += 1
        lost = {c for w in before for c in w.when} - {c for w in after for c in w.when}
        now = World(catalogue, plan.adding({code: term}), {})
        narrowed = {}
        for track in catalogue.tracks.values():
            slots = [
                slot for g in track.groups for slot in g.slots if now.when.keys().isdisjoint(slot)
            ]
            gone = lost & {c for slot in slots for c in slot}
            if gone and any(w.completes(track) for w in after) and not now.completes(track):
                narrowed[track.code] = gone
        assert {n.track: set(n.lost) for n in found.narrowed} == narrowed, seed
        causes.update("narrowed" for _ in narrowed)
    assert set(causes) >= {"excluded", "no_room", "wrong_term", "crowded", "narrowed"}
