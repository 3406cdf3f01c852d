"""What an institution offers: courses, tracks and the calendar."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from sys import maxunicode
from typing import NamedTuple

from planner.engine.credits import step_of
from planner.engine.grades import LETTERS, Grade, RetakePolicy, Scale
from planner.engine.rules import Assumed, Credits, Prerequisite, Rule, leaves, named_codes

PLACEHOLDER = "PLACEHOLDER"
"""The code of an elective that is still to be chosen. It counts in totals, and nowhere else."""
MINOR_KINDS = {"minor", "certificate", "부전공"}
AUTUMN = re.compile("fall|autumn|michaelmas", re.IGNORECASE)
RETAKE = "#retake"
"""Ends the code of a further attempt at a passed course. It loads a term, and earns nothing."""
SIZE = re.compile(r"#[0-9.]+cr$")
SUBJECT_GAP = re.compile(r"(?<=[^\W\d_])[ _.-]+(?=\d)")


@dataclass(frozen=True)
class Meeting:
    """A weekly class. Two courses whose meetings overlap cannot share a term."""

    day: int
    """0 is Monday."""
    start: int
    """Minutes after midnight."""
    end: int
    term: str = ""
    """The name of the one term in which it holds, or "" for all."""

    def overlaps(self, other: "Meeting", season: str) -> bool:
        held = {self.term, other.term} <= {"", season}
        return held and self.day == other.day and self.start < other.end and other.start < self.end


class TermDates(NamedTuple):
    """When a term begins and ends each year, as "MM-DD"."""

    term: str
    begins: str
    ends: str


@dataclass(frozen=True)
class Years:
    """The calendar years in which a course runs."""

    term: str = ""
    """The name of the one term for which it holds, or "" for all."""
    parity: str = ""
    """Either "odd" or "even", or "" for both."""
    first: int | None = None
    last: int | None = None

    def __contains__(self, year: int) -> bool:
        in_step = self.parity in ("", "odd" if year % 2 else "even")
        return in_step and (self.first or year) <= year <= (self.last or year)


@dataclass(frozen=True)
class Course:
    code: str
    title: str
    credits: float
    terms: tuple[str, ...]
    """When it runs each year, by the names in the catalogue's calendar."""
    requires: Rule | None = None
    excludes: tuple[str, ...] = ()
    equivalents: tuple[str, ...] = ()
    requires_text: str = ""
    """The requirement as the registrar wrote it."""
    repeats: int = 1
    """How many times it may be taken for credit."""
    meetings: tuple[Meeting, ...] = ()
    max_credits: float | None = None
    """With variable credits, the most that a student may choose. `credits` is then the least."""
    credit_options: tuple[float, ...] = ()
    """The only amounts allowed, as in "2 or 4". Empty allows any in the range."""
    attributes: tuple[str, ...] = ()
    """Such as "Writing". The pattern `@Writing` matches the courses that have it."""
    cross_listed: tuple[str, ...] = ()
    """Other codes of this very course. They stand in for it, whatever `use_equivalents` says."""
    years: tuple[Years, ...] = ()
    """Limits on `terms`, all of which hold."""

    def allows_credits(self, amount: float) -> bool:
        if self.credit_options:
            return amount in self.credit_options
        return self.credits <= amount <= (self.max_credits or self.credits)

    def retake(self) -> "Course":
        return replace(
            Course(self.code + RETAKE, f"{self.title} (retake)", 0, self.terms),
            requires=Prerequisite(self.code),
            meetings=self.meetings,
            years=self.years,
        )

    def runs_in(self, season: str, year: int) -> bool:
        """Whether it is offered in the term of that name in that calendar year."""
        limits = (years for years in self.years if years.term in ("", season))
        return season in self.terms and all(year in years for years in limits)


@dataclass(frozen=True)
class Group:
    """Needs `credits` and `count` courses, to which each slot gives at most one of its courses.

    A slot that holds just a pattern, such as `COMP3*`, stands for a slot per matching course.
    """

    title: str
    credits: float
    slots: tuple[tuple[str, ...], ...]
    count: int = 0
    shared: bool = False
    """Whether what counts here may count in another group as well."""

    @cached_property
    def courses(self) -> frozenset[str]:
        return frozenset(code for slot in self.slots for code in slot)

    def requires(self, catalogue: "Catalogue", slot: int) -> bool:
        """Whether it cannot be completed with that slot empty."""
        others = [codes for index, codes in enumerate(self.slots) if index != slot]
        credits = sum(max(map(catalogue.credits, codes), default=0) for codes in others)
        return len(others) < self.count or credits < self.credits


@dataclass(frozen=True)
class DegreeGroup(Group):
    """A group of the degree, as each of its tracks holds it."""

    position: int = 0


@dataclass(frozen=True)
class Maximum:
    """At most so many credits of the courses that match a code or pattern in `among`."""

    title: str
    credits: float
    among: tuple[str, ...]


@dataclass(frozen=True)
class Track:
    """A major, minor or the like. A course counts in only one of its unshared groups."""

    code: str
    name: str
    groups: tuple[Group, ...]
    kind: str = "major"
    assumed: tuple[str, ...] = ()
    """Its conditions that could not be read, in their original words."""
    maximums: tuple[Maximum, ...] = ()
    """Limits on what counts in its groups. More may be taken."""
    requires: Rule | None = None
    """What the finished plan must meet besides. It uses up no course."""

    def __hash__(self) -> int:
        return hash(self.code)

    @property
    def is_minor(self) -> bool:
        """Whether it is taken beside a major, and cannot make a degree by itself."""
        return self.kind.casefold() in MINOR_KINDS

    @cached_property
    def courses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(c for g in self.groups for slot in g.slots for c in slot))


@dataclass(frozen=True)
class Degree:
    """The rules around the tracks. In a plan that follows it, each track must meet them too."""

    code: str
    name: str
    credits: float = 0
    """The total that the plan must reach, with any courses."""
    groups: tuple[Group, ...] = ()
    """Its own core. A course counts there or in the track, unless the group is shared."""
    maximums: tuple[Maximum, ...] = ()
    """Limits on what may be taken at all."""
    tracks: tuple[str, ...] = ()
    """The codes of the tracks that it allows, or none for all."""
    assumed: tuple[str, ...] = ()
    term_count: int = 0
    """How many terms it takes, or 0 for the catalogue's number."""
    max_shared_credits: float | None = None
    """The most credits that may count in more than one of a student's tracks, or None for any."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Courses and tracks by code. Keep it between questions: it builds its indexes once."""

    name: str
    courses: Mapping[str, Course]
    tracks: Mapping[str, Track]
    calendar: tuple[str, ...]
    """The names of a year's terms, in order. Term 1 of a plan is the first."""
    credit_cap: int
    term_count: int
    """How many terms a new plan has."""
    filler_credits: int = 0
    """The size of the free electives taken to be on offer in every term, or 0 for none.

    A route may count them, unnamed, towards a rule such as "72 credits".
    """
    use_equivalents: bool = False
    """Whether a course stands in for its equivalents, and so cannot be taken beside them."""
    degrees: Mapping[str, Degree] = field(default_factory=dict)
    summer: str = ""
    """The name of a term, not in `calendar`, that a student may add after each year; or ""."""
    summer_cap: int = 0
    """The most credits in a summer term, or 0 for `credit_cap`."""
    overload_credits: int | None = None
    """How far above the cap a term may be allowed to go. By default, a third of the cap."""
    grades: tuple[Grade, ...] = ()
    """Its grade scale, the best first, or none for the usual letters."""
    pass_mark: int = 50
    retake_policy: RetakePolicy = "latest"
    residency: float = 0
    """The credits of a degree that must be earned here, and not by transfer."""
    standing_credits: tuple[float, ...] = ()
    """The credits that give standing in year 2, year 3 and so on; or none, to go by time."""
    term_dates: tuple[TermDates, ...] = ()
    maximums: tuple[Maximum, ...] = ()
    """Limits on what a plan may hold. `resolve` takes them from the plan's degree."""
    degree: Degree | None = None
    """The plan's degree, once `resolve` has put its groups after each track's own."""
    other_programs: frozenset[str] = frozenset()
    """The codes and names, in lower case, of the degrees and tracks that the degree rules out."""
    majors: tuple[str, ...] = ()
    """The tracks of which the plan's degree requires one. `resolve` takes them from the degree."""
    _matches: dict[tuple[str, ...], frozenset[str]] = field(
        default_factory=dict, init=False, repr=False
    )
    _assumes: dict[str, bool] = field(default_factory=dict, init=False, repr=False)
    _totals: dict[str, bool] = field(default_factory=dict, init=False, repr=False)
    _named: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not self.calendar:
            raise ValueError("A catalogue's calendar needs the name of at least one term.")

    @property
    def max_credits(self) -> int:
        """What a term may hold with an overload."""
        extra = self.overload_credits
        return self.credit_cap + (-(-self.credit_cap // 3) if extra is None else extra)

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.grades or LETTERS, self.pass_mark)

    @cached_property
    def minimums(self) -> dict[str, set[int | str]]:
        """For each course, the minimum grades that some rule asks of it."""
        rules = (each.requires for kind in (self.courses, self.tracks) for each in kind.values())
        minimums = defaultdict(set)
        for leaf in (leaf for rule in rules for leaf in leaves(rule)):
            if isinstance(leaf, Prerequisite) and leaf.min_mark:
                for code in self.stand_ins(leaf.code):
                    minimums[code].add(leaf.min_mark)
        return dict(minimums)

    @cached_property
    def years_ahead(self) -> dict[str, int]:
        """For each term's name, how many New Years lie between the year's first term and it.

        Without dates, the terms that follow a fall or autumn term begin in the next year.
        """
        begins = {dates.term: dates.begins for dates in self.term_dates}
        names = [*self.calendar, *filter(None, [self.summer])]
        ahead = {names[0]: 0}
        for before, name in pairwise(names):
            if before in begins and name in begins:
                turns = begins[name] < begins[before]
            else:
                turns = bool(AUTUMN.search(before)) and not AUTUMN.search(name)
            ahead[name] = ahead[before] or int(turns)
        return ahead

    def season(self, term: int) -> str:
        """Of a plan with no summer that starts with the year. `Plan.season` is for any plan."""
        return self.calendar[(term - 1) % len(self.calendar)]

    def credits(self, code: str) -> float:
        """0 for a course that has left the catalogue, so that old plans stay readable."""
        return self.courses[code].credits if code in self.courses else 0

    def load(self, code: str) -> float:
        """The room that it takes in a term."""
        return self.credits(code.removesuffix(RETAKE))

    def course(self, code: str) -> Course | None:
        """Any course can be retaken, but `courses` lists only the retakes that a rule may need."""
        if (course := self.courses.get(code)) or not code.endswith(RETAKE):
            return course
        first = self.courses.get(code.removesuffix(RETAKE))
        return first.retake() if first else None

    def sizes(self, code: str) -> tuple[str, ...]:
        """The codes of a course for each amount of credit that it allows, the smallest first."""
        return self._sizes.get(unsized(code), (code,))

    def conflicts(self, code: str) -> tuple[str, ...]:
        """The courses that cannot be in a plan with this one, whichever of the two says so."""
        return self._conflicts.get(code, ())

    def clash(self, code: str, other: str, season: str) -> bool:
        """Whether the two meet at the same time in a term of that name."""
        first, second = self.course(code), self.course(other)
        if code == other or not first or not second:
            return False
        return any(a.overlaps(b, season) for a in first.meetings for b in second.meetings)

    def stand_ins(self, code: str) -> tuple[str, ...]:
        """The courses that satisfy a mention of this one, itself first."""
        return (code, *self._equivalents.get(code, ()))

    def named(self, code: str) -> tuple[str, ...]:
        """The courses that this one's requirement names, with their stand-ins."""
        if code not in self._named:
            names = named_codes(self.courses[code].requires) if code in self.courses else []
            self._named[code] = tuple(c for name in names for c in self.stand_ins(name))
        return self._named[code]

    def asks_a_total(self, code: str) -> bool:
        """Whether its requirement mentions credits from any courses."""
        if code not in self._totals:
            parts = leaves(self.courses[code].requires if code in self.courses else None)
            self._totals[code] = any(isinstance(p, Credits) and not p.among for p in parts)
        return self._totals[code]

    def may_assume(self, code: str) -> bool:
        """Whether its requirement mentions something that cannot be checked."""
        if code not in self._assumes:
            self._assumes[code] = code in self.courses and any(
                isinstance(p, Assumed) or (isinstance(p, Prerequisite) and bool(p.min_mark))
                for p in leaves(self.courses[code].requires)
            )
        return self._assumes[code]

    def matching(self, patterns: tuple[str, ...]) -> frozenset[str]:
        """Letter case, and what stands between a subject and its number, make no difference."""
        if patterns not in self._matches:
            self._matches[patterns] = frozenset(
                code
                for pattern in map(_compact, patterns)
                for spelling, code in self._starting(re.split(r"[*?\[]", pattern)[0])
                if fnmatchcase(spelling, pattern) and (spelling[0] == "@") == (pattern[0] == "@")
            )
        return self._matches[patterns]

    def _starting(self, prefix: str) -> list[tuple[str, str]]:
        index = self._spellings
        return index[
            bisect_left(index, (prefix,)) : bisect_left(index, (prefix + chr(maxunicode),))
        ]

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        """Each code under its own spelling and its compact one, and under its attributes."""
        real = (c for c in self.courses if not (c.endswith(RETAKE) or is_placeholder(c)))
        takes = ((first_take(code), code) for code in real)
        codes = {(s, code) for base, code in takes for s in (base.upper(), _compact(base))}
        courses = self.courses.values()
        return sorted(codes | {(_compact(f"@{a}"), c.code) for c in courses for a in c.attributes})

    @cached_property
    def credit_step(self) -> float:
        """Every course's credits are a multiple of it."""
        return step_of(course.credits for course in self.courses.values())

    @cached_property
    def electives(self) -> tuple[Course, ...]:
        """The courses with credits, those with no requirement or exclusion first."""
        courses = (course for course in self.courses.values() if course.credits)
        courses = (course for course in courses if not is_placeholder(course.code))
        return tuple(
            sorted(courses, key=lambda c: (bool(c.requires), bool(self.conflicts(c.code)), c.code))
        )

    @cached_property
    def unlike_filler(self) -> tuple[str, ...]:
        """The courses whose credits free electives cannot make up exactly."""
        size = self.filler_credits
        return tuple(c.code for c in self.courses.values() if not size or c.credits % size)

    @cached_property
    def _sizes(self) -> dict[str, tuple[str, ...]]:
        sizes: dict[str, tuple[str, ...]] = {}
        for code in self.courses:
            if (base := unsized(code)) != code:
                sizes[base] = (*sizes.get(base, (base,)), code)
        return sizes

    @cached_property
    def _equivalents(self) -> dict[str, tuple[str, ...]]:
        return _both_ways(
            (c.code, size)
            for c in self.courses.values()
            for other in (c.code, *c.cross_listed, *(c.equivalents if self.use_equivalents else ()))
            for size in self.sizes(other)
        )

    @cached_property
    def _conflicts(self) -> dict[str, tuple[str, ...]]:
        return _both_ways(
            (course.code, size)
            for course in self.courses.values()
            for other in (*course.excludes, *self.stand_ins(course.code))
            for size in self.sizes(other)
        )


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name or name.startswith("@")


def is_placeholder(code: str) -> bool:
    return first_take(code) == PLACEHOLDER


def take(code: str, number: int) -> str:
    """The code under which a plan holds a repeatable course: MUS-100, then MUS-100#2."""
    return code if number == 1 else f"{code}#{number}"


def sized(code: str, credits: float) -> str:
    """The code of a course of variable credits, taken for more than its least: RES-490#3cr."""
    return f"{code}#{credits:g}cr"


def unsized(code: str) -> str:
    return SIZE.sub("", code) if "#" in code else code


def first_take(code: str) -> str:
    """The course's own code, without any mark of a repeat, a size or a retake."""
    code = unsized(code.removesuffix(RETAKE))
    base, mark, number = code.rpartition("#")
    return base if mark and number.isdigit() else code


def _compact(code: str) -> str:
    return SUBJECT_GAP.sub("", code).upper()


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    others = defaultdict(set)
    for a, b in pairs:
        if a != b:
            others[a].add(b)
            others[b].add(a)
    return {code: tuple(sorted(codes)) for code, codes in others.items()}
