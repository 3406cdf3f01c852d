"""What tracks that are finished together may share, as rows of an integer program."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from planner.engine.answers import Place
from planner.engine.catalogue import Catalogue, DegreeGroup, Track
from planner.engine.mip import Program

Places = Mapping[str, Mapping[Place, int]]
"""By track code, the variable of each place."""


def limit_sharing(
    program: Program,
    catalogue: Catalogue,
    tracks: Sequence[Track],
    places: Places,
    exempt: Collection[str],
) -> None:
    if not (catalogue.degree and tracks[1:]):
        return
    _fill_the_degree_once(program, tracks, places)
    if (limit := catalogue.degree.max_shared_credits) is None:
        return
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for track in tracks:
        for (code, group, _slot), variable in places[track.code].items():
            if not (isinstance(track.groups[group], DegreeGroup) or code in exempt):
                if track.code not in counts[code]:
                    counts[code][track.code] = program.variable()
                program.at_most([(variable, 1), (counts[code][track.code], -1)], 0)
    shared = {code: program.variable() for code, uses in counts.items() if len(uses) > 1}
    for code, variable in shared.items():
        uses = [(each, 1) for each in counts[code].values()]
        program.at_most([*uses, (variable, 1 - len(uses))], 1)
    program.at_most(((v, catalogue.credits(code)) for code, v in shared.items()), limit)


def _fill_the_degree_once(program: Program, tracks: Sequence[Track], places: Places) -> None:
    """Each track holds a copy of the degree's groups. The same courses must fill every copy."""
    copies: dict[int, list[dict[tuple[str, int], int]]] = defaultdict(list)
    for track in tracks:
        for index, group in enumerate(track.groups):
            if isinstance(group, DegreeGroup) and not group.shared:
                mine = places[track.code].items()
                here = {(p.code, p.slot): variable for p, variable in mine if p.group == index}
                copies[group.position].append(here)
    for first, second in (pair for each in copies.values() for pair in pairwise(each)):
        for key in first | second:
            row = [(copy[key], sign) for copy, sign in ((first, 1), (second, -1)) if key in copy]
            program.at_least(row, 0)
            program.at_most(row, 0)
