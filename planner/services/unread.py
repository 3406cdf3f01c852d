"""The registrar's queue: what a catalogue's rules say that was not read, and mending it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from planner import models
from planner.engine import rules
from planner.engine.catalogue import Catalogue, Course
from planner.engine.rules import AllOf, Assumed, Branch, Leaf, Requisite, Rule
from planner.formats.codes import Codes
from planner.formats.conditions import EQUIVALENT
from planner.formats.phrases import Timing
from planner.formats.requisites import parse_requisites
from planner.services import catalogues


@dataclass(frozen=True)
class Wording:
    """Words that were not read, and the courses whose rules hold them."""

    text: str
    courses: tuple[Course, ...]
    is_missing_course: bool
    """Whether it is a code that the catalogue lacks, so that the courses cannot be taken."""
    names_a_course: bool
    tracks: int
    """How many tracks list one of the courses, or one that follows from them."""
    following: int

    @property
    def harm(self) -> tuple[bool, int, int]:
        """A rule about courses comes first, since plans are wrong until it is mended."""
        return self.names_a_course, self.tracks, len(self.courses) + self.following


def codes_of(catalogue: Catalogue) -> Codes:
    return Codes({code: course.title for code, course in catalogue.courses.items()})


def queue(edition: models.Catalogue) -> list[Wording]:
    """The most harmful first."""
    catalogue = catalogues.load(edition)
    codes, mended = codes_of(catalogue), catalogues.mended(edition)
    groups: dict[str, dict[str, Course]] = defaultdict(dict)
    examples: dict[str, Leaf] = {}
    needed_by: dict[str, list[str]] = defaultdict(list)
    for course in catalogue.courses.values():
        for code in catalogue.named(course.code):
            needed_by[code].append(course.code)
        for leaf in _unread(catalogue, codes, course, is_mended=course.code in mended):
            groups[_key(_words(leaf))][course.code] = course
            examples.setdefault(_key(_words(leaf)), leaf)
    found = []
    for key, courses in groups.items():
        text, reached = _words(examples[key]), _reached(courses, needed_by)
        missing = isinstance(examples[key], Requisite)
        found.append(
            Wording(
                text,
                tuple(courses.values()),
                is_missing_course=missing,
                names_a_course=missing or _names_a_course(text, codes),
                tracks=sum(
                    _lists(catalogue, t.courses, reached) for t in catalogue.tracks.values()
                ),
                following=len(reached) - len(courses),
            )
        )
    return sorted(found, key=lambda wording: wording.harm, reverse=True)


def mend(edition: models.Catalogue, text: str, rule: Rule | None) -> int:
    """Put the rule in place of these words, or strike them out. Returns how many courses change."""
    key = _key(text)
    codes = [c.code for each in queue(edition) if _key(each.text) == key for c in each.courses]
    superseded = _superseded(text, codes_of(catalogues.load(edition)), rule)
    rows = list(edition.courses.filter(code__in=codes))
    for row in rows:
        if old := rules.from_json(row.requires):
            if isinstance(old, AllOf) and any(
                _key(_words(p)) == key for p in old.parts if isinstance(p, Assumed)
            ):
                old = rules.join(AllOf, [part for part in old.parts if part not in superseded])
            new = rules.rewrite(old, lambda leaf: rule if _key(_words(leaf)) == key else leaf)
            row.requires, row.mended_text = rules.to_json(new), row.requires_text
    models.Course.objects.bulk_update(rows, ["requires", "mended_text"], batch_size=500)
    edition.save(update_fields=["revision"])
    return len(rows)


def _superseded(text: str, codes: Codes, rule: Rule | None) -> set[Rule]:
    """What every reading of ambiguous words requires, once a rule says which reading is meant."""
    found: set[Rule] = set()
    for timing in get_args(Timing):
        if isinstance(read := parse_requisites(text, codes, timing).rule, AllOf):
            found.update(part for part in read.parts if _is_covered(part, rule))
    return found


def _is_covered(part: Rule, rule: Rule | None) -> bool:
    """Whether the part is only about courses that the rule names."""
    named = rules.named_codes(rule)
    return all(isinstance(x, Requisite) and x.code in named for x in rules.leaves(part))


def _unread(
    catalogue: Catalogue, codes: Codes, course: Course, *, is_mended: bool
) -> Iterator[Leaf]:
    """A permission or a limit to programs was read, unless it hides a course in its words."""
    is_blocked = not _can_be_met(catalogue, course.requires)
    for leaf in rules.leaves(course.requires):
        if isinstance(leaf, Assumed):
            hides = not (is_mended or EQUIVALENT.match(leaf.text))
            if type(leaf) is Assumed or (hides and _names_a_course(leaf.text, codes)):
                yield leaf
        elif is_blocked and not _can_be_met(catalogue, leaf):
            yield leaf


def _can_be_met(catalogue: Catalogue, rule: Rule | None) -> bool:
    if isinstance(rule, Branch):
        return sum(_can_be_met(catalogue, part) for part in rule.parts) >= rule.count
    if isinstance(rule, Requisite):
        return any(code in catalogue.courses for code in catalogue.stand_ins(rule.code))
    return True


def _names_a_course(text: str, codes: Codes) -> bool:
    return any(code in codes.titles for code in codes.mentioned(text))


def _lists(catalogue: Catalogue, names: tuple[str, ...], courses: set[str]) -> bool:
    return not courses.isdisjoint(catalogue.matching(names))


def _reached(start: Collection[str], needed_by: Mapping[str, list[str]]) -> set[str]:
    found, waiting = set(start), list(start)
    for code in waiting:
        waiting += (later for later in needed_by.get(code, ()) if later not in found)
        found.update(needed_by.get(code, ()))
    return found


def _words(leaf: Leaf) -> str:
    if isinstance(leaf, Requisite):
        return leaf.code
    return leaf.text if isinstance(leaf, Assumed) else ""


def _key(text: str) -> str:
    """The same for wordings that differ only in case, spacing or a closing "is required"."""
    return re.sub(r"(?: is| are)? required$", "", " ".join(text.casefold().split()).rstrip("."))
