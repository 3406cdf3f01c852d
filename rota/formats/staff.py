"""A table of staff, as a manager keeps it or another rota tool exports it."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from handrail.files import (
    BadValue,
    Problem,
    Row,
    Sheet,
    Table,
    UnusableFile,
    is_blank,
    parse_date,
    read_sheets,
    split_list,
)
from handrail.files.values import NO, YES, day_comes_first
from handrail.i18n import gettext as _
from rota.engine.wording import number
from rota.formats.import_notes import how_it_was_read
from rota.formats.jobs import Jobs
from rota.formats.skills import Skills
from rota.formats.staff_entry import Entry as Entry
from rota.formats.staff_pay import rate_columns, read_pay
from rota.formats.staff_sheet import (
    JOB_COLUMNS,
    NOT_A_PERSON,
    SKILL_COLUMNS,
    is_ticked,
    staff_table,
    tick_columns,
)

T = TypeVar("T")

MAX_PEOPLE = 500
MAX_ALLOWANCE = 100
MAX_LENGTHS = {"name": 200, "email": 254, "note": 2000, "skill": 40}
DATE_ORDERS = {"day-first": True, "month-first": False}
HAS_LEFT = {"terminated", "archived", "inactive", "deactivated", "left", "leaver", "former", "퇴사"}


@dataclass
class StaffImport:
    people: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The headings of columns that were not read."""
    ticked: list[str] = field(default_factory=list)
    """The headings of columns that were read as skills."""
    encoding: str = ""

    def remarks(self) -> list[str]:
        """What was left out, and how the file was understood."""
        skills = _("Columns read as skills: %(names)s.") % {"names": ", ".join(self.ticked)}
        return [
            *map(str, self.problems),
            *([skills] if self.ticked else []),
            *how_it_was_read(self.unused, self.encoding),
        ]

    def as_json(self) -> dict[str, object]:
        return {
            "people": [{"name": p.name, "skills": list(p.skills or ())} for p in self.people],
            "problems": [problem.as_json() for problem in self.problems],
        }


def read_staff(
    data: bytes,
    name: str,
    *,
    skills: Collection[str] = (),
    day_first: bool | None = None,
    encoding: str | None = None,
    jobs: Jobs | None = None,
) -> StaffImport:
    """A faulty row is left out and reported. `skills`, if given, are the only ones allowed."""
    sheets = read_sheets(data, name, encoding=encoding)
    return staff_in(sheets, skills, day_first, jobs, left_out=_("Left out. %(reason)s"))


def staff_in(
    sheets: Sequence[Sheet],
    skills: Collection[str] = (),
    day_first: bool | None = None,
    jobs: Jobs | None = None,
    *,
    left_out: str,
) -> StaffImport:
    """`left_out` is what to say of a faulty row, with a place for the reason."""
    table = staff_table(sheets)
    if len(table.rows) > MAX_PEOPLE:
        text = _("%(file)s has more than %(limit)s people. Split it by team.")
        raise UnusableFile(text % {"file": table.name, "limit": MAX_PEOPLE})
    reader = _Reader(table, skills, day_first, jobs or Jobs((), skills, {}))
    unused = [each for each in table.others if each not in (*reader.ticked, *reader.rates)]
    staff = StaffImport([], list(table.skipped), unused, reader.ticked, table.encoding)
    seen: dict[str, int] = {}
    for row in table.rows:
        remarks: list[str] = []
        try:
            entry = reader.entry(row, remarks)
            if (line := seen.setdefault(name_key(entry.name), row.line)) != row.line:
                text = _('"%(name)s" is also in row %(line)s: tell the two apart.')
                raise BadValue(text % {"name": entry.name, "line": line})
        except BadValue as error:
            remarks = [left_out % {"reason": error}]
        else:
            staff.people.append(entry)
        staff.problems += (Problem(row.where, text) for text in remarks)
    return staff


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


class _Reader:
    def __init__(
        self, table: Table, declared: Collection[str], day_first: bool | None, jobs: Jobs
    ) -> None:
        self.jobs = jobs
        self.ticked = tick_columns(table, declared)
        self.has_skills = bool(self.ticked or table.found.intersection(SKILL_COLUMNS))
        rows = [row for row in table.rows if not NOT_A_PERSON.fullmatch(row["name"])]
        self.skills = Skills((skill for row in rows for skill in self._skills(row)), declared)
        self.rates = rate_columns(table.others, self.skills.known)
        columns = ("days off", "leave", "start date", "leaving date", "date of birth")
        dates = [text for row in rows for column in columns for text in _dates(row[column])]
        self.day_first = day_comes_first(dates) if day_first is None else day_first

    def entry(self, row: Row, remarks: list[str]) -> Entry:
        """Adds to `remarks` each part of the row that it cannot keep."""
        name = " ".join((row["name"] or f"{row['first name']} {row['last name']}").split())
        if not name:
            raise BadValue(_("It has no name."))
        if NOT_A_PERSON.fullmatch(name):
            raise BadValue(_('"%(name)s" is not a person.') % {"name": name})
        if self._has_left(row):
            raise BadValue(_("The file says that %(name)s has left.") % {"name": name})
        start, end = (self._date(row, each, remarks) for each in ("start date", "leaving date"))
        if start and end and end < start:
            raise BadValue(_("Its leaving date is before its start date."))
        skills = dict.fromkeys(self.skills.read(_fits(s, "skill")) for s in self._skills(row))
        most, fewest = _count(row, "max shifts"), _count(row, "min shifts")
        high, low = (_within(row.number(each), each, 168) for each in ("max hours", "min hours"))
        high = high or None  # Other tools write 0 for no limit.
        for least, limit in ((fewest, most), (low, high)):
            if least is not None and limit is not None and least > limit:
                text = _("Its minimum, %(low)s, is more than its maximum, %(high)s.")
                raise BadValue(text % {"low": number(least), "high": number(limit)})
        pay, role_pay = read_pay(row, name, self.rates, self.skills.known, remarks)
        jobs = (self.skills.read(s) for each in JOB_COLUMNS for s in self.jobs.read(row[each]))
        return Entry(
            name=_fits(name, "name"),
            skills=tuple(skills) if self.has_skills else None,
            email=_email(row["email"]),
            pay=pay,
            role_pay=role_pay,
            jobs=tuple(jobs),
            hours=_within(row.number("contract hours"), "contract hours", 168),
            most_shifts=most,
            fewest_shifts=fewest,
            most_hours=high,
            fewest_hours=low or None,
            start_date=start,
            end_date=end,
            days_a_week=_optional(row, "days a week", remarks, _days_a_week),
            allowance=_optional(row, "leave allowance", remarks, _allowance),
            born=_optional(row, "date of birth", remarks, self._born),
            days_off=self._days(row["days off"]),
            leave=self._days(row["leave"]),
            note=_fits(row["note"], "note"),
        )

    def _skills(self, row: Row) -> list[str]:
        ticks = [heading for heading in self.ticked if is_ticked(row.others[heading])]
        listed = [skill for column in SKILL_COLUMNS for skill in self.jobs.read(row[column])]
        return listed + [self.jobs.named(heading) for heading in ticks]

    def _has_left(self, row: Row) -> bool:
        status, active, archived = (
            name_key(row[each]) for each in ("status", "active", "archived")
        )
        if status in HAS_LEFT or active in NO | HAS_LEFT or archived in YES | HAS_LEFT:
            return True
        dates = []
        # A date that can be read in two ways is past if both readings are.
        for order in (True, False) if self.day_first is None else (self.day_first,):
            with suppress(BadValue):
                dates.append(parse_date(row["leaving date"], day_first=order))
        return bool(dates) and max(dates) < dt.datetime.now(dt.UTC).date()

    def _days(self, cell: str) -> tuple[dt.date, ...]:
        return tuple(sorted({parse_date(text, day_first=self.day_first) for text in _dates(cell)}))

    def _date(self, row: Row, column: str, remarks: list[str]) -> dt.date | None:
        def read(row: Row) -> dt.date:
            return parse_date(row[column], day_first=self.day_first)

        return _optional(row, column, remarks, read)

    def _born(self, row: Row) -> dt.date:
        """Its faults do not repeat the cell, which is private."""
        with suppress(BadValue):
            born = parse_date(row["date of birth"], day_first=self.day_first)
            if dt.date(1900, 1, 1) <= born <= dt.datetime.now(dt.UTC).date():
                return born
        raise BadValue(_("Give a past date, written like 2009-03-24."))


def _optional(row: Row, column: str, remarks: list[str], read: Callable[[Row], T]) -> T | None:
    """A cell that cannot be read is reported, and the rest of its row is kept."""
    try:
        return None if is_blank(row[column]) else read(row)
    except BadValue as error:
        text = _("Its %(column)s is not kept: %(reason)s")
        remarks.append(text % {"column": column, "reason": error})
        return None


def _days_a_week(row: Row) -> int:
    if (days := row.number("days a week")) not in range(1, 8):
        raise BadValue(_("Give a whole number from 1 to 7."))
    return int(days or 0)


def _allowance(row: Row) -> float | None:
    return _within(row.number("leave allowance"), "leave allowance", MAX_ALLOWANCE)


def _dates(cell: str) -> list[str]:
    # The comma in "Mar 4, 2027" does not separate two dates.
    return split_list(re.sub(r"(?i)([a-z]{3,}\.? \d\d?),", r"\1", cell))


def _fits(text: str, what: str) -> str:
    if len(text) > MAX_LENGTHS[what]:
        message = _('"%(text)s…" is over %(limit)s characters long.')
        raise BadValue(message % {"text": text[:20], "limit": MAX_LENGTHS[what]})
    return text


def _email(cell: str) -> str:
    if is_blank(cell):
        return ""
    if not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", cell):
        raise BadValue(_('"%(text)s" is not an email address.') % {"text": cell})
    return _fits(cell, "email")


def _count(row: Row, column: str) -> int | None:
    value = _within(row.number(column), column, 50)
    if value is not None and not value.is_integer():
        text = _('"%(text)s" in the column %(column)s is not a whole number.')
        raise BadValue(text % {"text": row[column], "column": column})
    return None if value is None else int(value)


def _within(value: float | None, column: str, most: int) -> float | None:
    if value is not None and not 0 <= value <= most:
        text = _("%(value)s in the column %(column)s is not between 0 and %(limit)s.")
        raise BadValue(text % {"value": f"{value:g}", "column": column, "limit": f"{most:,}"})
    return value
