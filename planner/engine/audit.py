"""The degree audit: which planned course counts towards which requirement."""

from dataclasses import dataclass, replace

from handrail.i18n import gettext as _
from planner.engine.answers import Place
from planner.engine.catalogue import Catalogue, Group, Track
from planner.engine.check import (
    assumed_conditions,
    assumptions,
    distinct_faults,
    earned,
    missing,
    with_requisites,
)
from planner.engine.check_schedule import faults_of_counting
from planner.engine.credits import Amount, step_of
from planner.engine.mip import OutOfTime, Program, Terms
from planner.engine.plan import Goal, Plan
from planner.engine.rules import AllOf, Credits, Rule, Tally, describe
from planner.engine.search import Search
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


def audit(search: Search, plan: Plan, track: Track) -> Audit:
    """The matching that meets the most, whatever the order of entry. Can raise OutOfTime."""
    catalogue = search.catalogue
    places = _match(search, plan, track)
    if any(faults_of_counting(catalogue, plan, track, places)):
        raise RuntimeError(f"The checker rejected the audit {places}.")
    parts = track.requires.parts if isinstance(track.requires, AllOf) else [track.requires]
    requirements = (
        *(
            _of_group(catalogue, plan, group, [p for p in places if p.group == index])
            for index, group in enumerate(track.groups)
        ),
        *(_of_rule(catalogue, plan, part) for part in parts if part),
        *([_of_majors(search, plan)] if track.is_minor and catalogue.majors else []),
    )
    counted = sorted({place.code for place in places})
    of_track = (*track.assumed, *assumed_conditions(catalogue, plan, track.requires, plan.end))
    problems = _problems(catalogue, plan, track, counted)
    return Audit(
        track.code,
        all(requirement.met for requirement in requirements) and not problems,
        requirements,
        tuple(sorted(plan.courses.keys() - counted)),
        (*(f"{track.code}: {text}" for text in of_track), *assumptions(catalogue, plan, counted)),
        problems,
    )


def _problems(
    catalogue: Catalogue, plan: Plan, track: Track, counted: list[str]
) -> tuple[str, ...]:
    """Any planned course may count towards the track's own rule, such as a total of credits."""
    codes = plan.courses if track.requires else with_requisites(catalogue, plan, counted)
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


def _match(search: Search, plan: Plan, track: Track) -> tuple[Place, ...]:
    program = Program()
    as_it_stands = search.presolve(replace(plan, first_open_term=plan.end))
    places = add_places(program, as_it_stands, track, lambda code: [])
    # Progress comes first, then whole groups, and then counting no more courses than are needed.
    per_group = len(places) + 1
    per_credit = per_group * (len(track.groups) + 1)
    finest = step_of([search.catalogue.credit_step, *(group.credits for group in track.groups)])
    cost: Terms = [(variable, 1) for variable in places.values()]
    for index, group in enumerate(track.groups if places else ()):
        met = program.variable()
        cost.append((met, -per_group))
        sums = group_sums(search.catalogue, places, index)
        for counted, need in zip(sums, (group.credits, group.count), strict=True):
            step = step_of([need, *(worth for _variable, worth in counted)])
            progress = program.variable(need / step)
            program.at_least([*counted, (progress, -step)], 0)
            program.at_least([(progress, step), (met, -need)], 0)
            cost.append((progress, -per_credit * step / finest))
    best = program.minimise(cost, search.clock)
    if best is None or best.cost > best.bound:
        raise OutOfTime
    return tuple(place for place, variable in places.items() if best.values[variable])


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
    title = describe(rule) if rule.among else _("%s in all") % describe(rule)
    unit = "credits" if isinstance(rule, Credits) else "courses"
    return Requirement(title, earned(catalogue, plan, rule, plan.end), rule.amount, unit, met)
