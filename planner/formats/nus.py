"""The rule language of the National University of Singapore's registrar.

    PROGRAM_TYPES IF_IN Undergraduate Degree THEN (COURSES (2) CS1010:D, MA1%:D AND UNITS (40))

A plan does not know its student's cohort or programme. So a test of them stands as a condition,
and what follows its THEN is required. Being an undergraduate is taken for granted.
"""

import re

from handrail.i18n import gettext as _
from planner.engine.rules import (
    AllOf,
    AnyOf,
    Assumed,
    CourseCount,
    Credits,
    Prerequisite,
    Rule,
    join,
)
from planner.formats.codes import Codes, pattern
from planner.formats.counting import some_of
from planner.formats.unreadable import Unreadable

PASS = "D"
MARKER = re.compile(
    r"\b(?:IF_IN|IF_NOT_IN|MUST_BE_IN|MUST_NOT_BE_IN)\b"
    r"|^[( ]*(?:(?:COURSES|MODULES|UNITS) ?\(\d+\)|(?:COURSES|MODULES) [\w%]+:)",
    re.IGNORECASE,
)
COURSES = re.compile(
    r"(?:COURSES|MODULES) ?(?:\( ?(\d+) ?\))? ?([\w%]+(?::[\w+-]+)?(?: ?, ?[\w%]+(?::[\w+-]+)?)*)",
    re.IGNORECASE,
)
UNITS = re.compile(r"UNITS ?\( ?(\d+) ?\)", re.IGNORECASE)
OTHER = re.compile(
    r'\w+(?:"[^"]*"|\([\w. ]*\)|(?! (?:AND|OR|THEN)\b| ?[()])[^"]| (?=\([\w. ]*\)))*', re.IGNORECASE
)
PROGRAMME = r"PROGRAM(?:ME)?_TYPES"
UNDERGRADUATE = re.compile(rf"{PROGRAMME} \w+(?<!NOT_IN) Undergraduate Degree", re.IGNORECASE)


def is_nus(text: str) -> bool:
    return bool(MARKER.search(re.sub(r'"[^"]*"', "", text)))


def parse_nus(text: str, codes: Codes) -> tuple[Rule | None, tuple[str, ...]]:
    """The rule and the doubts about it."""
    parser = _Parser(" ".join(text.split()), codes)
    rule = parser.expression()
    if parser.rest:
        raise parser.stuck()
    return rule, tuple(dict.fromkeys(parser.doubts))


class _Parser:
    """None stands for a condition that always holds."""

    def __init__(self, text: str, codes: Codes) -> None:
        self.rest, self.codes = text, codes
        self.doubts: list[str] = []

    def take(self, expression: str | re.Pattern[str]) -> re.Match[str] | None:
        if isinstance(expression, str):
            expression = re.compile(expression, re.IGNORECASE)
        if found := expression.match(self.rest):
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def stuck(self) -> Unreadable:
        rest = self.rest[:30] or _("its end")
        return Unreadable(_('It cannot be read from "%(rest)s" on') % {"rest": rest})

    def expression(self, *, after_then: bool = False) -> Rule | None:
        # What follows THEN runs on until another programme's branch begins.
        either = rf"OR\b(?![ (]*{PROGRAMME})" if after_then else r"OR\b"
        branches = [[self.atom()]]
        while True:
            if self.take(r"AND\b"):
                branches[-1].append(self.atom())
            elif self.take(either):
                branches.append([self.atom()])
            elif self.take(r"THEN\b"):
                conditions = [_all(branches.pop())]
                while branches and all(p is None or isinstance(p, Assumed) for p in branches[-1]):
                    conditions.insert(0, _all(branches.pop()))
                branches.append([_all([_any(conditions), self.expression(after_then=True)])])
            else:
                break
        if len(branches) > 1 and any(len(branch) > 1 for branch in branches):
            self.doubts.append(
                _("It mixes AND with OR without brackets. AND was taken first: check.")
            )
        return _any([_all(branch) for branch in branches])

    def atom(self) -> Rule | None:
        if self.take(r"\("):
            rule = self.expression()
            if not self.take(r"\)"):
                raise self.stuck()
            return rule
        if found := self.take(COURSES):
            return self.courses(int(found[1] or 1), re.split(" ?, ?", found[2]))
        if found := self.take(UNITS):
            return Credits(int(found[1]))
        if not (found := self.take(OTHER)):
            raise self.stuck()
        condition = None if UNDERGRADUATE.fullmatch(found[0]) else Assumed(found[0])
        if condition:
            sentence = _("%(found)s cannot be checked, and stands as a condition.")
            self.doubts.append(sentence % {"found": found[0]})
        return condition

    def courses(self, count: int, items: list[str]) -> Rule:
        parts: list[Rule] = []
        grades = set()
        for name, _colon, grade in (item.upper().partition(":") for item in items):
            if among := pattern(name):
                parts.append(CourseCount(1, (among,)))
            else:
                parts.append(Prerequisite(self.codes.entry(name), grade or None))
            grades.add(grade)
        rule = some_of(count, parts)
        lost = grades - {"", PASS} if any(isinstance(p, CourseCount) for p in parts) else set()
        return join(AllOf, [rule, *(Assumed(f"a grade of {grade}") for grade in sorted(lost))])


def _all(parts: list[Rule | None]) -> Rule | None:
    needed = [part for part in parts if part]
    return join(AllOf, needed) if needed else None


def _any(parts: list[Rule | None]) -> Rule | None:
    return None if None in parts else join(AnyOf, [part for part in parts if part])
