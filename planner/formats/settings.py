"""A catalogue's grade scale, standing and term dates, as a registrar types them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

from handrail.files import BadValue, parse_number, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.catalogue import TermDates
from planner.engine.credits import STEP, exact
from planner.engine.grades import MAX_MARK, Grade

NUMBER = r"[0-9]{1,3}(?:[.,][0-9]{1,3})?"
GRADE = re.compile(rf"(\S{{1,20}})(?: ({NUMBER}))?(?: from ({NUMBER}))?( fail)?", re.IGNORECASE)
DATES = re.compile(r"(.+) ([0-9]{2}-[0-9]{2}) (?:to )?([0-9]{2}-[0-9]{2})")
COMMON_YEAR = 2001


def parse_grades(text: str) -> list[Grade]:
    grades = [_grade(line) for line in _lines(text)]
    if len({grade.name.casefold() for grade in grades}) < len(grades):
        raise BadValue(_("A grade is listed twice."))
    marks = [grade.lowest_mark for grade in grades if grade.lowest_mark is not None]
    if any(a <= b for a, b in pairwise(marks)) or any(mark > MAX_MARK for mark in marks):
        raise BadValue(_("List the best grade first: marks must fall, from at most 100."))
    if grades and all(grade.passes for grade in grades):
        raise BadValue(_("No grade fails. End the line of each that does with “fail”."))
    if marks and marks[-1]:
        raise BadValue(_("Every mark needs a grade, so the lowest must be “from 0”."))
    return grades


def _grade(line: str) -> Grade:
    if (found := GRADE.fullmatch(line)) is None:
        sentence = _("“%s” is no grade. Write its name, points and lowest mark, as “B 3 from 83”.")
        raise BadValue(sentence % line[:60])
    points, mark = (float(n.replace(",", ".")) if n else None for n in found.group(2, 3))
    return Grade(found[1], points, not found[4], mark)


def write_grades(grades: Iterable[Grade]) -> str:
    return "\n".join(
        name
        + ("" if points is None else f" {points:g}")
        + ("" if mark is None else f" from {mark:g}")
        + ("" if passes else " fail")
        for name, points, passes, mark in grades
    )


def parse_standing(text: str) -> list[float]:
    credits = [exact(parse_number(item)) for item in split_list(text)]
    if any(a >= b or b % STEP for a, b in pairwise([0, *credits])):
        raise BadValue(_("Each year needs more credits than the one before, in steps of 0.25."))
    return credits


def parse_term_dates(text: str) -> list[TermDates]:
    return [_dates(line) for line in _lines(text)]


def _dates(line: str) -> TermDates:
    found = DATES.fullmatch(line)
    if found is None or not all(map(_is_day, found.group(2, 3))):
        sentence = _("“%s” cannot be read. Write each day as month-day, as “Fall 08-25 12-18”.")
        raise BadValue(sentence % line[:60])
    return TermDates(*found.groups())


def _is_day(text: str) -> bool:
    """29 February is none, since the dates hold for every year."""
    try:
        date.fromisoformat(f"{COMMON_YEAR}-{text}")
    except ValueError:
        return False
    return True


def check_term_dates(dates: Iterable[TermDates], calendar: Sequence[str], summer: str) -> None:
    names = [each[0] for each in dates]
    if names and sorted(names) not in (sorted(calendar), sorted([*calendar, summer])):
        raise BadValue(_("Give dates once for each of these terms: %s.") % ", ".join(calendar))


def _lines(text: str) -> list[str]:
    return list(filter(None, map(plain, text.splitlines())))
