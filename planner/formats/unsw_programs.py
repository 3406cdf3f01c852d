"""UNSW's programs as degrees. What the files leave unclear is assumed, in its own words."""

import re
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, Field, NonNegativeInt

from handrail.files import plain
from planner.engine.catalogue import Course, Degree, Group, Maximum, Track

LISTS = ("core_courses", "prescribed_electives")
LEVEL = re.compile(r"\.{4}(\d)")
QUALIFIED = re.compile(r"(?i)elective|exclu|not including|minimum|except")


class _Rule(BaseModel):
    type: str
    title: str = "General education"
    notes: str = ""
    credits_to_complete: NonNegativeInt = 0
    courses: dict[str, object] = {}


class _Choice(BaseModel):
    specs: dict[str, object] = {}


class _Components(BaseModel):
    non_spec_data: list[_Rule] = []
    spec_data: dict[str, dict[str, _Choice]] = {}


class Program(BaseModel):
    title: str
    credits: NonNegativeInt = Field(alias="UOC")
    duration: NonNegativeInt = 0
    components: _Components


def degree_of(
    code: str, program: Program, courses: Mapping[str, Course], tracks: Mapping[str, Track]
) -> Degree:
    rules = program.components.non_spec_data
    # The files list alternative streams as if each were required. Their sum gives that away.
    adds_up = sum(r.credits_to_complete for r in rules if r.type in LISTS) <= program.credits
    groups, maximums, assumed = [], [], []
    for rule in rules:
        if adds_up and (group := _group(rule, courses)):
            groups.append(group)
        elif maximum := _maximum(rule):
            maximums.append(maximum)
        else:
            amount = f"{rule.credits_to_complete} credits" if rule.credits_to_complete else ""
            assumed.append(plain(f"{rule.title}: {rule.notes or amount}")[:300].rstrip(": "))
    fields = program.components.spec_data.get("majors", {})
    if len(fields) > 1:
        assumed.append(f"A major in each of {' and '.join(fields)}")
    return Degree(
        code,
        plain(program.title),
        program.credits,
        tuple(groups),
        tuple(maximums),
        tuple(dict.fromkeys(code for code in _specialisations(program) if code in tracks)),
        tuple(assumed),
        term_count=min(3 * program.duration, 39),
    )


def _specialisations(program: Program) -> Iterator[str]:
    for choices in program.components.spec_data.values():
        for choice in choices.values():
            yield from choice.specs


def _group(rule: _Rule, courses: Mapping[str, Course]) -> Group | None:
    """Shared, since the files do not say when a course may also count in a specialisation."""
    keys = [key.split(" or ") for key in rule.courses]
    slots = tuple(filter(None, (tuple(c for c in key if c in courses) for key in keys)))
    on_offer = sum(max(courses[code].credits for code in slot) for slot in slots)
    only_codes = all(re.fullmatch(r"[A-Z]{4}\d{4}", name) for key in keys for name in key)
    if rule.type in LISTS and only_codes and 0 < rule.credits_to_complete <= on_offer:
        return Group(plain(rule.title), rule.credits_to_complete, slots, shared=True)
    return None


def _maximum(rule: _Rule) -> Maximum | None:
    levels = [LEVEL.fullmatch(key) for key in rule.courses]
    plainly = rule.title.startswith("Maximum") and not QUALIFIED.search(rule.title + rule.notes)
    if plainly and levels and all(levels) and rule.credits_to_complete:
        among = tuple(f"????{level[1]}*" for level in levels if level)
        return Maximum(plain(rule.title), rule.credits_to_complete, among)
    return None
