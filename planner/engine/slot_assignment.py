"""Which course counts in which slot of a track, as variables of an integer program."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from planner.engine.answers import Place
from planner.engine.catalogue import Catalogue, Track
from planner.engine.mip import Program, Terms
from planner.engine.presolve import Presolve


def add_places(
    program: Program, presolve: Presolve, track: Track, taken: Callable[[str], Terms]
) -> dict[Place, int]:
    """A variable for each place. `taken` gives a sum that is 1 if a course is added to the plan."""
    places = {}
    uses: dict[tuple[str, int | None], Terms] = defaultdict(list)
    for g, group in enumerate(track.groups):
        for s, slot in enumerate(group.slots):
            options = {
                code: program.variable()
                for code in presolve.options(slot)
                if presolve.plan.may_count(presolve.catalogue, track, Place(code, g, s))
            }
            if len(options) > 1:
                program.at_most(((v, 1) for v in options.values()), 1)
            for code, variable in options.items():
                places[Place(code, g, s)] = variable
                uses[code, g if group.shared else None].append((variable, 1))
    for (code, _), used in uses.items():
        added = [(variable, -1) for variable, _ in taken(code)]
        program.at_most(used + added, int(code in presolve.plan.courses))
    for most in track.maximums:
        codes = presolve.catalogue.matching(most.among) - presolve.plan.exempt
        counts = {code: program.variable() for code, _ in uses if code in codes}
        for (code, _), used in uses.items():
            if code in counts:
                program.at_most([*used, (counts[code], -1)], 0)
        credits = ((v, presolve.catalogue.credits(code)) for code, v in counts.items())
        program.at_most(credits, most.credits)
    return places


def group_sums(
    catalogue: Catalogue, places: Mapping[Place, int], group: int
) -> tuple[Terms, Terms]:
    """The credits, and the number of courses, that count in a group."""
    here = [(v, catalogue.credits(p.code)) for p, v in places.items() if p.group == group]
    return here, [(variable, 1) for variable, _ in here]
