"""The degree audit: which planned course counts towards which requirement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handrail.i18n import gettext as _
from planner.engine.answers import Counted, Place, Schedule
from planner.engine.catalogue import Catalogue, DegreeGroup, Group, Track, is_placeholder
from planner.engine.check import (
    assumptions,
    distinct_faults,
    earned,
    missing,
    with_requisites,
)
from planner.engine.check_schedule import faults_of_counting, faults_of_sharing, shared_courses
from planner.engine.conditions import unread
from planner.engine.credits import Amount, step_of
from planner.engine.mip import OutOfTime, Program, Terms
from planner.engine.plan import Goal, Plan
from planner.engine.rules import AllOf, Credits, Residency, Rule, Tally, describe
from planner.engine.search import Search
from planner.engine.sharing import limit_sharing
from planner.engine.slot_assignment import add_places, group_sums


@dataclass(frozen=True)
class Requirement:
    """A group of a track, or a part of its own rule. `have` of `need` fills a progress bar."""

    title: str
    have: Amount
    need: Amount
    unit: str
    """credits, courses or rule."""
    met: bool
    courses: tuple[str, ...] = ()
    """The planned courses that count here."""
    options: tuple[str, ...] = ()
    """While it is unmet: the courses outside the plan that its empty slots list."""
    part: str = ""
    """The name of the track or degree that asks for it."""


@dataclass(frozen=True)
class Audit:
    track: str
    complete: bool
    requirements: tuple[Requirement, ...]
    unused: tuple[str, ...]
    """The planned courses that count in none of its groups."""
    assumed: tuple[str, ...]
    problems: tuple[str, ...] = ()
    """The rules broken by planned courses that it depends on. With any, it is not complete."""
    tracks: tuple[str, ...] = ()
    """All that it covers."""
    shared: tuple[str, ...] = ()
    """The courses that count in more than one of them."""


def audit(search: Search, plan: Plan, *tracks: Track) -> Audit:
    """The matching that meets the most, whatever the order of entry. Can raise OutOfTime.

    Several tracks are matched together, within their degree's limit on sharing.
    """
    catalogue = search.catalogue
    matched = _match(search, plan, tracks)
    faults = [f for t in tracks for f in faults_of_counting(catalogue, plan, t, matched[t.code])]
    if faults or any(faults_of_sharing(catalogue, plan, tracks, matched)):
        raise RuntimeError(f"The checker rejected the audit {matched}.")
    requirements = _requirements(catalogue, plan, tracks, matched)
    if catalogue.majors and all(track.is_minor for track in tracks):
        requirements.append(_of_majors(search, plan))
    counted = sorted({place.code for places in matched.values() for place in places})
    problems = _problems(catalogue, plan, tracks, counted)
    conditions = search.conditions(plan).avoidable(Goal(tracks), Schedule({}, matched))
    if any(map(is_placeholder, plan.courses)) and any(track.requires for track in tracks):
        conditions.append(_("a real elective takes the place of each placeholder"))
    return Audit(
        tracks[0].code,
        all(requirement.met for requirement in requirements) and not problems,
        tuple(requirements),
        tuple(sorted(plan.courses.keys() - counted)),
        (*conditions, *unread(catalogue, tracks)),
        problems,
        tuple(track.code for track in tracks),
        tuple(shared_courses(tracks, matched)),
    )


def _requirements(
    catalogue: Catalogue, plan: Plan, tracks: Sequence[Track], matched: Counted
) -> list[Requirement]:
    """Each track's own, and then, once, those of the degree."""
    rules = [t.requires.parts if isinstance(t.requires, AllOf) else (t.requires,) for t in tracks]
    degree = catalogue.degree.name if catalogue.degree else ""
    own, common = [], []
    for track, parts in zip(tracks, rules, strict=True):
        found = []
        for index, group in enumerate(track.groups):
            places = [place for place in matched[track.code] if place.group == index]
            found.append(
                (_of_group(catalogue, plan, group, places), isinstance(group, DegreeGroup))
            )
        for part in filter(None, parts):
            of_all = bool(degree) and all(part in others for others in rules)
            found.append((_of_rule(catalogue, plan, part), of_all))
        own += [replace(each, part=track.name) for each, of_degree in found if not of_degree]
        if track is tracks[0]:
            common = [replace(each, part=degree) for each, of_degree in found if of_degree]
    return own + common


def _problems(
    catalogue: Catalogue, plan: Plan, tracks: Sequence[Track], counted: list[str]
) -> tuple[str, ...]:
    """Any planned course may count towards a track's own rule, such as a total of credits."""
    whole = any(track.requires for track in tracks)
    codes = plan.courses if whole else with_requisites(catalogue, plan, counted)
    return tuple(distinct_faults(catalogue, plan, codes).values())


def _of_majors(search: Search, plan: Plan) -> Requirement:
    majors = [search.catalogue.tracks[code] for code in search.catalogue.majors]
    as_it_stands = replace(plan, first_open_term=plan.end)
    possible = (major for major in majors if search.schedule(as_it_stands, Goal((major,))))
    done = next((major for major in possible if audit(search, plan, major).complete), None)
    if done is None:
        return Requirement(_("A major, which the degree requires"), 0, 1, "rule", False)
    sentence = _("A major, which the degree requires: %(name)s")
    return Requirement(sentence % {"name": done.name}, 1, 1, "rule", True)


def _match(search: Search, plan: Plan, tracks: Sequence[Track]) -> Counted:
    catalogue, program = search.catalogue, Program()
    as_it_stands = search.presolve(replace(plan, first_open_term=plan.end))
    places = {t.code: add_places(program, as_it_stands, t, lambda code: []) for t in tracks}
    limit_sharing(program, catalogue, tracks, places, plan.exempt)
    # Progress comes first, then whole groups, and then counting the fewest and surest courses.
    doubt = {
        code: 1 + (term >= plan.first_open_term) + 2 * bool(assumptions(catalogue, plan, [code]))
        for code, term in plan.courses.items()
    }
    cost: Terms = [(v, doubt[p.code]) for each in places.values() for p, v in each.items()]
    # The degree's groups are the same in every track, so only the first's are weighed.
    groups = [
        (group, group_sums(catalogue, places[track.code], index))
        for track in tracks
        for index, group in enumerate(track.groups if places[track.code] else ())
        if track is tracks[0] or not isinstance(group, DegreeGroup)
    ]
    per_group = sum(weight for _variable, weight in cost) + 1
    per_credit = per_group * (len(groups) + 1)
    finest = step_of([catalogue.credit_step, *(group.credits for group, _sums in groups)])
    for group, sums in groups:
        met = program.variable()
        cost.append((met, -per_group))
        for counted, need in zip(sums, (group.credits, group.count), strict=True):
            step = step_of([need, *(worth for _variable, worth in counted)])
            progress = program.variable(need / step)
            program.at_least([*counted, (progress, -step)], 0)
            program.at_least([(progress, step), (met, -need)], 0)
            cost.append((progress, -per_credit * step / finest))
    best = program.minimise(cost, search.clock)
    if best is None or best.cost > best.bound:
        raise OutOfTime
    return {
        code: tuple(place for place, variable in each.items() if best.values[variable])
        for code, each in places.items()
    }


def _of_group(catalogue: Catalogue, plan: Plan, group: Group, places: list[Place]) -> Requirement:
    codes = tuple(sorted(place.code for place in places))
    credits = sum(map(catalogue.credits, codes))
    met = credits >= group.credits and len(codes) >= group.count
    filled = {place.slot for place in places}
    empty = (slot for index, slot in enumerate(group.slots) if index not in filled and not met)
    options = tuple(dict.fromkeys(c for slot in empty for c in slot if c not in plan.courses))
    if not group.credits or (credits >= group.credits and not met):
        return Requirement(group.title, len(codes), group.count, "courses", met, codes, options)
    return Requirement(group.title, credits, group.credits, "credits", met, codes, options)


def _of_rule(catalogue: Catalogue, plan: Plan, rule: Rule) -> Requirement:
    met = missing(catalogue, plan, rule, plan.end) is None
    if not isinstance(rule, Tally):
        return Requirement(describe(rule), int(met), 1, "rule", met)
    title = (
        describe(rule)
        if rule.among or isinstance(rule, Residency)
        else _("%s in all") % describe(rule)
    )
    unit = "credits" if isinstance(rule, Credits) else "courses"
    return Requirement(title, earned(catalogue, plan, rule, plan.end), rule.amount, unit, met)
