"""A registrar's own table: one row for each course."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from handrail.files import BadValue, Column, Problem, Row, Table, UnusableFile, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.catalogue import Catalogue, Course, Group, Track, Years, first_take
from planner.engine.rules import AllOf, Assumed, join
from planner.formats import cells, timetable
from planner.formats.codes import Codes, squash
from planner.formats.offerings import parse_years
from planner.formats.phrases import Timing
from planner.formats.requisites import parse_requisites

NAME = "Course catalogue"
NUMBER = ("number", "catalog number", "catalogue number", "catalog nbr", "course no", "course num")
COLUMNS = (
    Column(
        *("code", "course code", "module code", "unit code", "course id", "course number"),
        *("course", "module", *NUMBER, "subject code", "id", "과목코드", "학수번호"),
        required=True,
    ),
    Column("subject", "subject code", "subject area", "subj", "prefix", "department", "dept"),
    Column(*NUMBER, "course number"),
    Column("title", "course title", "course name", "module title", "module name", "name", "과목명"),
    Column(
        *("credits", "credit", "credit hours", "credit points", "units", "uoc", "ects", "학점"),
        *("min credits", "minimum credits", "min units", "hours", "semester hours"),
        required=True,
    ),
    Column("max credits", "maximum credits", "max units"),
    Column("years", "years offered"),
    Column("attributes", "attribute", "course attributes", "degree attributes", "gen ed"),
    Column("cross-listed", "cross-listed as", "cross-listed with", "cross-listings", "cross-list"),
    Column(
        *("terms", "term", "terms offered", "offered", "offered in", "semesters", "semester"),
        *("offerings", "개설학기"),
    ),
    Column(
        *("requires", "prerequisites", "prerequisite", "prereqs", "prereq", "requirements"),
        *("requisites", "선수과목"),
    ),
    Column("corequisites", "corequisite", "coreqs", "coreq"),
    Column("strict corequisites", "strict corequisite", "same term"),
    Column("excludes", "exclusions", "exclusion", "antirequisites", "preclusions"),
    Column("equivalents", "equivalent", "same as", "formerly"),
    Column("repeats", "repeatable", "max repeats"),
    Column("meetings", "timetable", "class times", "schedule"),
    Column("tracks", "track", "required by"),
)
WHOLE_CODE = re.compile(r"[^\W\d]{2}.*\d")
MAX_USUAL_TERMS = 4
OFFERED = "Offered: "
"""Begins the assumption that a course which skips some years runs when it is planned."""
RULE_COLUMNS: dict[str, Timing] = {
    "requires": "before",
    "corequisites": "alongside",
    "strict corequisites": "together",
}


class CourseTables:
    """The courses of some tables. `base` is the stored catalogue that they will update, if any.

    A column that a table lacks leaves that part of a stored course as it is.
    """

    def __init__(
        self, tables: Sequence[Table], base: Catalogue | None, calendar: tuple[str, ...] = ()
    ) -> None:
        self.base, self.calendar_given = base, bool(calendar)
        self.problems = [problem for table in tables for problem in _remarks(table)]
        self.places: dict[str, str] = {}
        self.rows = [(row, table) for table in tables for row in _with_whole_codes(table)]
        stored = base.courses if base else {}
        spelling = {squash(code): code for code in stored}
        titles = {code: course.title for code, course in stored.items()}
        for row, _table in self.rows:
            code = spelling.setdefault(squash(row["code"]), plain(row["code"]))
            titles[code] = _line(row["title"]) or titles.get(code, code)
        self.codes = Codes(titles, (row[c] for row, _table in self.rows for c in RULE_COLUMNS))
        self.terms = self._term_spellings(calendar)
        calendar = calendar or (base.calendar if base else ())
        self.calendar = calendar or timetable.calendar_of(self.terms.values())

    def read(self) -> Catalogue:
        courses: dict[str, Course] = {}
        faults: list[Problem] = []
        for row, table in self.rows:
            with cells.collecting_faults(faults, row):
                self._keep(self._course(row, table), row, courses)
        if faults:
            raise UnusableFile.because(faults)
        if self.base:
            return replace(self.base, courses=courses, tracks=self._tracks(), degrees={})
        self.problems += self._calendar_doubts()
        sizes = [course.credits for course in courses.values() if course.credits] or [1]
        terms = len(self.calendar)
        others = (name for name in self.terms.values() if name not in self.calendar)
        return Catalogue(
            NAME,
            courses,
            self._tracks(),
            self.calendar,
            credit_cap=round(max(statistics.median_low(sizes) * (4 if terms == 3 else 5), *sizes)),
            term_count=4 * terms if terms <= MAX_USUAL_TERMS else terms,
            use_equivalents=True,
            summer=next(filter(timetable.is_summer, others), ""),
        )

    def _calendar_doubts(self) -> Iterator[Problem]:
        seasons = set(map(timetable.is_season, self.calendar))
        if not self.calendar_given and (len(self.calendar) > MAX_USUAL_TERMS or len(seasons) > 1):
            terms = ", ".join(self.calendar)
            text = _(
                "A year is taken to have these terms: %(terms)s. If it has not, give the calendar."
            ) % {"terms": terms}
            yield Problem(self.rows[0][1].name, text)

    def _term_spellings(self, calendar: tuple[str, ...]) -> dict[str, str]:
        known = [*self.base.calendar, self.base.summer] if self.base else []
        met = (name for row, _table in self.rows for name in timetable.term_names(row["terms"]))
        spellings: dict[str, str] = {}
        for name in (*calendar, *known, *met):
            if name and squash(name) not in timetable.EVERY_TERM:
                spellings.setdefault(squash(name), name)
        return spellings

    def _keep(self, course: Course, row: Row, courses: dict[str, Course]) -> None:
        first = self.places.setdefault(course.code, row.where)
        if courses.setdefault(course.code, course) != course:
            sentence = _("%(code)s is also in %(first)s, with other details. Keep one row.")
            raise BadValue(sentence % {"code": course.code, "first": first})
        if first != row.where:
            sentence = _("%(code)s repeats %(first)s: read once.")
            text = sentence % {"code": course.code, "first": first}
            self.problems.append(Problem(row.where, text))

    def _course(self, row: Row, table: Table) -> Course:
        code = self.codes.known(row["code"])
        if not code:
            raise BadValue(_("The code is empty: give the course one, or delete the row."))
        if len(code) > 60 or len(self.codes.titles[code]) > 300:
            raise BadValue(_("A code may have 60 characters and a title 300: shorten it."))
        if first_take(code) != code:
            sentence = _("%(code)s would mean a repeat of %(first_take)s: leave out the #.")
            raise BadValue(sentence % {"code": code, "first_take": first_take(code)})
        stored = self.base.courses.get(code) if self.base else None
        course = stored or Course(code, code, 0, self.calendar)
        details = self._credits(code, row) | dict(self._details(code, row, table.found))
        course = replace(course, title=_line(row["title"]) or course.title, **details)
        if table.found & RULE_COLUMNS.keys():
            course = self._with_rules(course, row)
        return self._with_years(course, row) if table.found & {"terms", "years"} else course

    def _note(self, row: Row, text: str) -> None:
        self.problems.append(Problem(row.where, f"{self.codes.known(row['code'])}: {text}"))

    def _credits(self, code: str, row: Row) -> dict[str, Any]:
        credits, top = cells.credit_range(row, "credits"), cells.credits_in(row, "max credits")
        if credits is None:
            raise BadValue(_("%(code)s has no credits: give a number, or 0.") % {"code": code})
        if credits.rounded:
            sentence = _('Credits go in quarters, so "%(cell)s" is rounded to the nearest.')
            self._note(row, sentence % {"cell": row["credits"]})
        if top and top < credits.least:
            raise BadValue(_("The most credits must be above the least."))
        most = top if top and top > credits.least else credits.most
        return {"credits": credits.least, "max_credits": most, "credit_options": credits.options}

    def _with_rules(self, course: Course, row: Row) -> Course:
        parts = [
            parse_requisites(row[column], self.codes, timing, course.code)
            for column, timing in RULE_COLUMNS.items()
        ]
        for doubt in (doubt for part in parts for doubt in part.doubts):
            self._note(row, doubt)
        rules = [part.rule for part in parts if part.rule]
        published = (
            ("" if column == "requires" else f"{column.capitalize()}: ") + _line(row[column])
            for column in RULE_COLUMNS
            if row[column]
        )
        excluded = (code for part in parts for code in part.excludes)
        return replace(
            course,
            requires=join(AllOf, rules) if rules else None,
            requires_text=" ".join(published),
            excludes=tuple(dict.fromkeys([*course.excludes, *excluded])),
        )

    def _with_years(self, course: Course, row: Row) -> Course:
        """Years that cannot be told, such as "alternate years", become a condition."""
        rule = course.requires
        parts = [
            part
            for part in (rule.parts if isinstance(rule, AllOf) else [rule])
            if part and not (isinstance(part, Assumed) and part.text.startswith(OFFERED))
        ]
        years: list[Years] = []
        terms = _line(row["terms"])
        by_year = timetable.SOME_YEARS.search(terms)
        for written in filter(None, [terms if by_year else "", _line(row["years"])]):
            if (limits := parse_years(written, list(self.terms.values()))) is None:
                parts.append(Assumed(OFFERED + written))
                sentence = _('"%(words)s" cannot be checked. A plan shows it as a condition.')
                self._note(row, sentence % {"words": written})
            years += limits or ()
        if not by_year and re.search(r"[(\[]", terms):
            self._note(row, _('The note in "%(written)s" was not read.') % {"written": terms})
        return replace(course, requires=join(AllOf, parts) if parts else None, years=tuple(years))

    def _details(self, code: str, row: Row, found: frozenset[str]) -> Iterator[tuple[str, Any]]:
        if "terms" in found:
            keys = list(map(squash, timetable.term_names(row["terms"])))
            every = self.calendar if timetable.EVERY_TERM.intersection(keys) else ()
            named = (self.terms[key] for key in keys if key in self.terms)
            yield "terms", tuple(dict.fromkeys([*every, *named]))
        for column in sorted(found & {"excludes", "equivalents", "cross-listed"}):
            related, unread = cells.related_courses(row[column], self.codes)
            for written in unread:
                self._note(row, _('The note in "%(written)s" was not read.') % {"written": written})
            yield column.replace("-", "_"), tuple(other for other in related if other != code)
        if "attributes" in found:
            yield "attributes", tuple(dict.fromkeys(split_list(row["attributes"])))
        if "repeats" in found:
            yield "repeats", _repeats(row)
        if "meetings" in found:
            yield "meetings", timetable.parse_meetings(row["meetings"], list(self.terms.values()))

    def _tracks(self) -> dict[str, Track]:
        """A track that is named beside courses requires them all."""
        names: dict[str, str] = {}
        members: dict[str, dict[tuple[str, ...], None]] = {}
        for row, _table in self.rows:
            for name in split_list(row["tracks"]):
                track = names.setdefault(squash(name), name)
                members.setdefault(track, {})[(self.codes.entry(row["code"]),)] = None
        return {
            name[:60]: Track(name[:60], name, (Group("Required", 0, tuple(slots), len(slots)),))
            for name, slots in members.items()
        }


def _with_whole_codes(table: Table) -> Iterator[Row]:
    """Where the subject has a column of its own, the code is the subject and the number."""
    numbers = [_number(row["number"] or row["code"]) for row in table.rows]
    subjects = [plain(row["subject"]).rstrip(".") for row in table.rows]
    # A subject such as "Geology" only describes courses whose numbers are whole codes.
    is_prefix = all(s.isupper() or len(s) < 5 for s in subjects) or len({*numbers}) < len(numbers)
    above = ""
    for row, subject, number in zip(table.rows, subjects, numbers, strict=True):
        above = subject or above  # An empty cell continues the one above, as merged cells do.
        code = row["code"]
        if above and not WHOLE_CODE.match(code):
            if WHOLE_CODE.match(subject):
                code = subject
            elif is_prefix and re.fullmatch(r"[A-Z]?\d{1,5}[A-Za-z]{0,3}", number):
                code = f"{above} {number}"
        yield replace(row, cells={**row.cells, "code": code})


def _number(text: str) -> str:
    """A spreadsheet may have saved 101 as 101.0 or 1.01E+02."""
    text = plain(text).rstrip(".")
    return f"{float(text):g}" if re.fullmatch(r"\d+\.0+|\d\.\d+[Ee]\+0\d", text) else text


def _line(text: str) -> str:
    return " ".join(text.split())


def _repeats(row: Row) -> int:
    if squash(row["repeats"]) in ("no", "n", "false"):
        return 1
    return cells.count_in(row, "repeats", 20) or 1


def _remarks(table: Table) -> Iterator[Problem]:
    yield from table.skipped
    yield from cells.unread_columns(table)
    lacks = {
        "title": _("No column is headed title, so a new course is called by its code."),
        "terms": _("No column is headed terms, so a new course is taken to run in every term."),
    }
    if not table.found & RULE_COLUMNS.keys():
        lacks["requires"] = _("No column is headed requires, so a new course has no prerequisites.")
    yield from (Problem(table.name, lacks[column]) for column in lacks if column not in table.found)
