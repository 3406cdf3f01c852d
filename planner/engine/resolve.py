"""From a catalogue as it is written to the one that a plan is judged by."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import lru_cache
from itertools import zip_longest

from planner.engine.catalogue import (
    PLACEHOLDER,
    Catalogue,
    Course,
    Degree,
    DegreeGroup,
    Group,
    Track,
    is_pattern,
    take,
)
from planner.engine.rules import AllOf, Credits, Prerequisite, Residency, Rule
from planner.engine.variants import with_standing, with_variants

MAX_PLACEHOLDERS = 200


@lru_cache(maxsize=32)
def resolve(catalogue: Catalogue, degree: str = "") -> Catalogue:
    """With a course for each repeat, size and retake, a slot for each match of a pattern, and the
    degree's rules in each of its tracks, and placeholders. Resolving it again changes nothing."""
    catalogue = _with_placeholders(with_standing(catalogue))
    chosen = catalogue.degrees.get(degree)
    tracks = _tracks_of(catalogue, chosen) if chosen else catalogue.tracks
    repeats = any(course.repeats > 1 for course in catalogue.courses.values())
    if not (chosen or repeats or any(is_pattern(c) for t in tracks.values() for c in t.courses)):
        return with_variants(catalogue)
    resolved = replace(
        catalogue,
        courses={c.code: c for course in catalogue.courses.values() for c in _takes(course)},
        tracks={
            code: replace(track, groups=tuple(_spelt_out(catalogue, g) for g in track.groups))
            for code, track in tracks.items()
        },
        maximums=catalogue.maximums + (chosen.maximums if chosen else ()),
        degree=chosen or catalogue.degree,
        other_programs=_others(catalogue, chosen, tracks) if chosen else catalogue.other_programs,
        majors=_majors(chosen, tracks) if chosen else catalogue.majors,
        term_count=(chosen and chosen.term_count) or catalogue.term_count,
    )
    return with_variants(resolved)


def _tracks_of(catalogue: Catalogue, degree: Degree) -> dict[str, Track]:
    allowed = [t for t in catalogue.tracks.values() if t.code in degree.tracks or not degree.tracks]
    core = tuple(
        DegreeGroup(**{each.name: getattr(group, each.name) for each in fields(Group)}, position=n)
        for n, group in enumerate(degree.groups)
    )
    total = Credits(degree.credits) if degree.credits else None
    residency = Residency(catalogue.residency) if catalogue.residency else None
    return {
        track.code: replace(
            track,
            groups=track.groups + core,
            assumed=track.assumed + degree.assumed,
            requires=_all(track.requires, total, residency),
        )
        for track in allowed or [Track(degree.code, degree.name, (), "degree")]
    }


def _others(catalogue: Catalogue, degree: Degree, offered: Mapping[str, Track]) -> frozenset[str]:
    def names(*programs: Degree | Track) -> frozenset[str]:
        return frozenset(name.casefold() for each in programs for name in (each.code, each.name))

    every = names(*catalogue.degrees.values(), *catalogue.tracks.values())
    return every - names(degree, *offered.values())


def _with_placeholders(catalogue: Catalogue) -> Catalogue:
    if PLACEHOLDER in catalogue.courses or not (size := _elective_size(catalogue)):
        return catalogue
    terms = (*catalogue.calendar, *filter(None, [catalogue.summer]))
    codes = (take(PLACEHOLDER, number) for number in range(1, MAX_PLACEHOLDERS + 1))
    spare = {code: Course(code, "An elective, to be chosen", size, terms) for code in codes}
    return replace(catalogue, courses={**catalogue.courses, **spare}, filler_credits=size)


def _elective_size(catalogue: Catalogue) -> int:
    """The catalogue's own, or else a size of which every term has enough to fill a whole plan."""
    if catalogue.filler_credits:
        return catalogue.filler_credits
    free = [
        course
        for course in catalogue.courses.values()
        if course.credits >= 1 and not (course.requires or course.years or course.meetings)
        if not (course.credits % 1 or catalogue.conflicts(course.code))
    ]
    seasons = (*catalogue.calendar, *filter(None, [catalogue.summer]))
    for size, _count in Counter(course.credits for course in free).most_common(1):
        offered = Counter(term for c in free if c.credits == size for term in c.terms)
        if min(offered[s] for s in seasons) * size >= catalogue.term_count * catalogue.credit_cap:
            return int(size)
    return 0


def _majors(degree: Degree, tracks: Mapping[str, Track]) -> tuple[str, ...]:
    """In the degree's own order, which usually begins with its default."""
    codes = (code for code in degree.tracks or tracks if code in tracks)
    return tuple(code for code in codes if not tracks[code].is_minor)


def _all(*rules: Rule | None) -> Rule | None:
    parts = tuple(filter(None, rules))
    return AllOf(parts) if parts[1:] else next(iter(parts), None)


def _takes(course: Course) -> Iterator[Course]:
    """Each repeat follows the one before, and so inherits its requirement and exclusions."""
    yield replace(course, repeats=1)
    for number in range(2, course.repeats + 1):
        yield replace(
            course,
            code=take(course.code, number),
            title=f"{course.title} (take {number})",
            requires=Prerequisite(take(course.code, number - 1)),
            equivalents=(),
            repeats=1,
        )


def _spelt_out(catalogue: Catalogue, group: Group) -> Group:
    def takes(code: str) -> list[str]:
        times = catalogue.courses[code].repeats if code in catalogue.courses else 1
        return [take(code, number) for number in range(1, times + 1)]

    slots: list[tuple[str, ...]] = []
    for slot in group.slots:
        codes = [
            code
            for name in slot
            for code in (sorted(catalogue.matching((name,))) if is_pattern(name) else [name])
        ]
        for each in [[code] for code in codes] if len(slot) == 1 else [codes]:
            slots += (tuple(filter(None, nth)) for nth in zip_longest(*map(takes, each)))
    return replace(group, slots=tuple(slots))
