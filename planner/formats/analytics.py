"""The Curricular Analytics CSV: one curriculum or degree plan, whose courses are all required."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from handrail.files import (
    BadValue,
    Column,
    Problem,
    Row,
    Sheet,
    UnusableFile,
    find_table,
    plain,
    split_list,
)
from handrail.i18n import gettext as _
from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.health import findings
from planner.engine.rules import AllOf, Corequisite, Prerequisite, Rule, join
from planner.formats import cells
from planner.formats.codes import squash
from planner.formats.parsed import ParsedCatalogue

COLUMNS = (
    Column("course id", required=True),
    Column("course name", required=True),
    Column("credit hours", required=True),
    Column("prerequisites", required=True),
    *map(Column, ("prefix", "number", "corequisites", "strict corequisites", "term")),
)
USUAL_CAP = 18


def is_analytics(sheet: Sheet) -> bool:
    return any(
        {"courseid", "prefix", "number"} <= set(map(squash, r)) for _line, r in sheet.rows[:50]
    )


def read_analytics(sheet: Sheet) -> ParsedCatalogue:
    firsts = [(line, squash(next(filter(None, row)))) for line, row in sheet.rows]
    extras = next((line for line, first in firsts if first == "additionalcourses"), math.inf)
    table = find_table(
        [replace(sheet, rows=tuple(r for r in sheet.rows if r[0] != extras))], COLUMNS
    )
    pairs = ([cell for cell in row if cell] for n, row in sheet.rows if n < table.rows[0].line)
    about = {squash(pair[0]): plain(pair[1]) for pair in pairs if len(pair) > 1}
    quarters = squash(about.get("systemtype", "")).startswith("q")
    calendar = ("Fall", "Winter", "Spring") if quarters else ("Fall", "Spring")

    codes = _codes(table.rows)
    courses, loads = _courses(table.rows, codes, calendar)
    required = tuple((codes[_id(row)],) for row in table.rows if row.line < extras)
    name = about.get("curriculum") or "Curriculum"
    track = Track("CURRICULUM", name, (Group("Required", 0, required, len(required)),))
    catalogue = Catalogue(
        ", ".join(filter(None, [name, about.get("institution")])),
        courses,
        {track.code: track},
        calendar,
        credit_cap=math.ceil(max([USUAL_CAP, *loads.values()])),
        term_count=max([4 * len(calendar), *loads]),
    )
    places = {codes[_id(row)]: row.where for row in table.rows}
    labels = {code: f"{code} (ID {number})" for number, code in codes.items()}
    found = (Problem(places.get(f.subject, f.subject), f.text) for f in findings(catalogue, labels))
    return ParsedCatalogue(catalogue, (*table.skipped, *found), quarters)


def _id(row: Row) -> str:
    return plain(row["course id"]).removesuffix(".0")


def _codes(rows: Sequence[Row]) -> dict[str, str]:
    """Course ID to code. Prefix and number are not always there, nor always unique."""
    names: dict[str, str] = {}
    faults = []
    for row in rows:
        if not _id(row) or _id(row) in names:
            faults.append(
                Problem(row.where, _("The Course ID is empty or taken: give it its own."))
            )
        numbered = plain(f"{row['prefix']} {row['number']}") if row["number"] else ""
        names[_id(row)] = numbered or plain(row["course name"])[:40]
    if faults:
        raise UnusableFile.because(faults)
    uses = Counter(map(squash, names.values()))
    return {
        number: name if name and uses[squash(name)] == 1 else f"{name or 'ID'}-{number}"
        for number, name in names.items()
    }


def _courses(
    rows: Sequence[Row], codes: Mapping[str, str], calendar: tuple[str, ...]
) -> tuple[dict[str, Course], dict[int, float]]:
    """The courses, and the credits that a degree plan puts in each term."""
    courses = {}
    loads: dict[int, float] = defaultdict(float)
    faults: list[Problem] = []
    for row in rows:
        with cells.collecting_faults(faults, row):
            code, credits = codes[_id(row)], cells.credits_in(row, "credit hours")
            if credits is None:
                sentence = _("%(code)s has no credit hours: give a number, or 0.")
                raise BadValue(sentence % {"code": code})
            title = " ".join(row["course name"].split()) or code
            courses[code] = Course(code, title, credits, calendar, _requires(row, codes))
            if term := cells.count_in(row, "term", 40):
                loads[term] += credits
    if faults:
        raise UnusableFile.because(faults)
    return courses, loads


def _requires(row: Row, codes: Mapping[str, str]) -> Rule | None:
    def named(column: str) -> list[str]:
        numbers = (n.removesuffix(".0") for n in split_list(row[column], ";, "))
        return [codes.get(number, f"ID {number}") for number in numbers]

    parts: list[Rule] = [
        *map(Prerequisite, named("prerequisites")),
        *map(Corequisite, named("corequisites")),
        *(Corequisite(code, strict=True) for code in named("strict corequisites")),
    ]
    return join(AllOf, parts) if parts else None
