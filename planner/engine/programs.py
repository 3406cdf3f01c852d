"""Whether a student is in one of the programs to which a course is limited."""

from collections.abc import Sequence

from planner.engine.catalogue import Catalogue


def admits(catalogue: Catalogue, declared: Sequence[str], programs: Sequence[str]) -> bool | None:
    """None unless the plan settles it. A track that the degree offers may yet be declared."""
    degree, wanted = catalogue.degree, {name.casefold() for name in programs}
    tracks = [catalogue.tracks[code] for code in declared if code in catalogue.tracks]
    # A minor often has its major's name, and a limit by name means the major.
    own = [*declared, *(track.name for track in tracks if not track.is_minor)]
    own += (degree.code, degree.name) if degree else ()
    if any(name.casefold() in wanted for name in own):
        return True
    if degree is None or not wanted:
        return None
    # Where degrees go by number, another such number is another degree, listed here or not.
    numbers = {n for n in wanted if (n + degree.code).isdecimal() and len(n) == len(degree.code)}
    return False if wanted - numbers <= catalogue.other_programs else None
