"""Conditions, limits to a program and limits on sharing equal trying every schedule."""

import random
from collections import Counter
from itertools import combinations, count, product

import pytest

from planner.engine.answers import Status
from planner.engine.audit import audit
from planner.engine.cache import SearchCache
from planner.engine.catalogue import Catalogue, Course, Degree, Group, Track
from planner.engine.plan import Goal, Plan
from planner.engine.programs import admits
from planner.engine.resolve import resolve
from planner.engine.route import best_route
from planner.engine.rules import (
    AllOf,
    AnyOf,
    Assumed,
    AtLeast,
    Credits,
    InProgram,
    Permission,
    Prerequisite,
    leaves,
)
from planner.engine.search import Search

CODES = "ABCDE"
TERMS = 3
DEGREES = {code: Degree(code, f"Degree {code}") for code in ("OWN", "OTHER")}


def random_rule(rng, others):
    numbers = count()

    def part(depth):
        kind = rng.randrange(7 if depth > 1 else 11)
        if kind >= 7:
            parts = tuple(part(depth + 1) for _ in range(rng.randint(2, 3)))
            return [AllOf(parts), AnyOf(parts), AnyOf(parts), AtLeast(2, parts)][kind - 7]
        if kind < 3 and others:
            return Prerequisite(others.pop(), "C" if kind == 0 else None)
        text = f"condition {next(numbers)}"
        program = InProgram(text, (rng.choice(["OWN", "OTHER", "unheard of"]),))
        return {3: Credits(2), 4: program, 5: Assumed(text)}.get(kind, Permission(text))

    return part(0)


def question(rng):
    courses = {}
    for code in CODES:
        others = rng.sample([other for other in CODES if other != code], 4)
        rule = random_rule(rng, others) if rng.random() < 0.75 else None
        courses[code] = Course(code, code, rng.choice([1, 2]), ("X",), rule)
    slots = tuple((code,) for code in rng.sample(CODES, 3))
    track = Track("T", "T", (Group("G", 0, slots, count=rng.randint(1, 3)),))
    catalogue = Catalogue("Tiny", courses, {"T": track}, ("X",), 3, TERMS, degrees=DEGREES)
    permitted = frozenset((code, "condition 0") for code in rng.sample(CODES, 1))
    return resolve(catalogue, "OWN"), Plan({}, TERMS, 3, permitted=permitted)


def price(catalogue, plan, when, code):
    """The fewest conditions on which the course can be where it is, or None."""
    earlier = [other for other, term in when.items() if term < when[code]]

    def holds(rule, granted):
        match rule:
            case Prerequisite(other, mark):
                return other in earlier and (not mark or rule in granted)
            case Credits(amount):
                return sum(catalogue.courses[other].credits for other in earlier) >= amount
            case Assumed(text) if (code, text) in plan.permitted:
                return True
            case InProgram(_, (program,)) if program in DEGREES:
                return program == "OWN"
            case Assumed():
                return rule in granted
        return rule is None or sum(holds(part, granted) for part in rule.parts) >= rule.count

    rule = catalogue.courses[code].requires
    every = list(leaves(rule))
    if not holds(rule, every):
        return None
    return next(n for n in count() if any(holds(rule, some) for some in combinations(every, n)))


def placements(catalogue, plan):
    """Each legal way to add courses, with the price of every course."""
    free = [code for code in CODES if code not in plan.courses]
    for terms in product(range(TERMS + 1), repeat=len(free)):
        when = {**plan.courses, **{c: t for c, t in zip(free, terms, strict=True) if t}}
        loads = Counter()
        for code, term in when.items():
            loads[term] += catalogue.courses[code].credits
        if max(loads.values(), default=0) <= plan.credit_cap:
            prices = {code: price(catalogue, plan, when, code) for code in when}
            if None not in prices.values():
                yield when, prices


def outcomes(catalogue, plan, every):
    """For each way to finish the track, its conditions and its added credits."""
    (group,) = catalogue.tracks["T"].groups
    for when, prices in every:
        added = [code for code in when if code not in plan.courses]
        for counted in combinations(group.courses & when.keys(), group.count):
            used = list({*added, *counted})
            for code in used:
                rule = list(leaves(plan.rule(catalogue, code)))
                named = {leaf.code for leaf in rule if isinstance(leaf, Prerequisite)}
                behind = CODES if Credits(2) in rule else named
                used += [c for c in behind if c not in used and when.get(c, 9) < when[code]]
            yield sum(prices[c] for c in used), sum(catalogue.courses[c].credits for c in added)


def test_verdicts_and_routes_have_the_fewest_conditions_before_and_after_a_pick():
    seen = Counter()
    for seed in range(60):
        rng, cache = random.Random(seed), SearchCache()
        catalogue, plan = question(rng)
        goal = Goal((catalogue.tracks["T"],))
        for _pick in range(2):
            every = list(placements(catalogue, plan))
            best = min(outcomes(catalogue, plan, every), default=None)
            search = Search(catalogue, seconds=600, cache=cache)
            verdict, route = (
                search.reach(plan, goal),
                best_route(search, plan, goal, "fewest_credits"),
            )
            assert verdict.status is (Status.OPEN if best else Status.CLOSED), seed
            if best:
                assert len(verdict.assumed) == best[0], seed
                assert (len(route.assumed), route.status) == (best[0], "optimal"), seed
                # Avoiding a permission to record, or a pointless course, may cost credits.
                assert route.value >= best[1], seed
                assert route.value == best[1] or best[0] or plan.courses, seed
            seen[min(best[0], 2) if best else None] += 1
            if picks := [when for when, _ in every if len(when) == len(plan.courses) + 1]:
                plan = plan.adding(rng.choice(picks))
    assert min(seen[kind] for kind in (None, 0, 1, 2)) >= 5, seen


def test_an_unproved_set_of_conditions_is_searched_again(monkeypatch):
    rule = AllOf((Assumed("an audition"), Assumed("a police check")))
    track = Track("T", "T", (Group("Core", 1, (("A",),)),))
    catalogue = Catalogue(
        "Tiny", {"A": Course("A", "A", 1, ("X",), rule)}, {"T": track}, ("X",), 3, 2
    )
    catalogue, cache, plan = resolve(catalogue), SearchCache(), Plan({}, 2, 3)
    for seconds, unproved in ((0, True), (600, False)):
        monkeypatch.setattr("planner.engine.fewest.MAX_SECONDS", seconds)
        verdict = Search(catalogue, seconds=600, cache=cache).track(plan, "T")
        assert (len(verdict.assumed), verdict.unproved) == (2, unproved)


def sharing_question(rng):
    def group(title):
        return Group(title, rng.randint(1, 3), tuple((c,) for c in rng.sample(CODES, 3)))

    courses = {code: Course(code, code, rng.choice([1, 1.5, 2]), ("X",)) for code in CODES}
    tracks = {code: Track(code, code, (group(code),)) for code in "ST"}
    core, limit = (group("Core"),) * (rng.random() < 0.5), rng.choice([None, 0, 1, 1.5, 2])
    degrees = {"D": Degree("D", "D", groups=core, max_shared_credits=limit)}
    cap = rng.randint(3, 7)
    return resolve(Catalogue("Tiny", courses, tracks, ("X",), cap, 1, degrees=degrees), "D")


def finishes_both(catalogue, codes):
    degree = catalogue.degree
    groups = {g.title: g for track in catalogue.tracks.values() for g in track.groups}
    for uses in product([("S",), ("T",), ("S", "T"), ("Core",)], repeat=len(codes)):
        counted = [(c, catalogue.credits(c), use) for c, use in zip(codes, uses, strict=True)]
        shared = sum(credits for _, credits, use in counted if len(use) == 2)
        if (degree.max_shared_credits is None or shared <= degree.max_shared_credits) and all(
            sum(n for c, n, use in counted if title in use and c in group.courses) >= group.credits
            for title, group in groups.items()
        ):
            return True
    return False


def test_verdicts_and_audits_of_two_tracks_keep_the_limit_on_sharing():
    seen = Counter()
    for seed in range(80):
        rng = random.Random(seed)
        catalogue = sharing_question(rng)
        search, tracks = Search(catalogue, seconds=600), tuple(catalogue.tracks.values())
        sets = (codes for size in range(6) for codes in combinations(CODES, size))
        fitting = [s for s in sets if sum(map(catalogue.credits, s)) <= catalogue.credit_cap]
        possible = any(finishes_both(catalogue, codes) for codes in fitting)
        assert (search.status(Plan.on(catalogue), Goal(tracks)) is Status.OPEN) == possible, seed
        held = rng.sample(CODES, rng.randint(2, 5))
        complete = audit(search, Plan.on(catalogue, dict.fromkeys(held, 0)), *tracks).complete
        assert complete == finishes_both(catalogue, held), seed
        seen.update([("open", possible), ("complete", complete)])
    assert len(seen) == 4
    assert min(seen.values()) >= 10, seen


@pytest.mark.parametrize(
    ("degree", "declared", "programs", "expected"),
    [
        ("", [], ["3778"], None),
        ("3778", [], ["4515", "3778"], True),
        ("3778", [], ["4515", "9999"], False),
        ("3778", [], ["4515", "a graduate program"], None),
        ("3778", [], ["Nursing"], False),
        ("3778", [], ["CS"], None),
        ("3778", ["CS"], ["computing"], True),
        ("3778", ["CSM"], ["computing"], None),
    ],
)
def test_a_limit_to_programs_is_settled_only_where_the_plan_shows_it(
    degree, declared, programs, expected
):
    tracks = [Track("CS", "Computing", ()), Track("CSM", "Computing", (), "minor")]
    tracks = {track.code: track for track in [*tracks, Track("NUR", "Nursing", ())]}
    degrees = [Degree("3778", "Science", tracks=("CS", "CSM")), Degree("4515", "Honours")]
    catalogue = Catalogue("Tiny", {}, tracks, ("X",), 3, 3, degrees={d.code: d for d in degrees})
    assert admits(resolve(catalogue, degree), declared, programs) is expected
