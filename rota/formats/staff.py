"""A table of staff, as a manager keeps it or another rota tool exports it."""

import datetime as dt
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from handrail.files import (
    BadValue,
    Problem,
    Row,
    Table,
    UnusableFile,
    is_blank,
    parse_date,
    parse_number,
    read_sheets,
    split_list,
)
from handrail.files.values import NO, YES, Numeral, day_comes_first
from handrail.files.writing import Value
from handrail.i18n import gettext as _
from rota.engine.wording import date_name, number
from rota.formats.import_notes import how_it_was_read
from rota.formats.skills import Skills
from rota.formats.staff_sheet import (
    NOT_A_PERSON,
    SKILL_COLUMNS,
    is_ticked,
    staff_table,
    tick_columns,
)

MAX_PEOPLE = 500
MAX_LENGTHS = {"name": 200, "email": 254, "note": 2000, "skill": 40}
DATE_ORDERS = {"day-first": True, "month-first": False}
HAS_LEFT = {"terminated", "archived", "inactive", "deactivated", "left", "leaver", "former", "퇴사"}
CURRENCY = re.compile(r"(?i)[£$€¥₩원]|\b(gbp|usd|eur|krw)\b|(/|per )\s*(h|hr|hour)$")
NOT_HOURLY = re.compile(r"(?i)(/|per |a )\s*(yr|year|annum|mo|month|wk|week|day)$")


@dataclass(frozen=True)
class Entry:
    """One person. A field is blank or None if the file did not give it."""

    name: str
    skills: tuple[str, ...] | None = None
    email: str = ""
    pay: Decimal | None = None
    hours: float | None = None
    most_shifts: int | None = None
    fewest_shifts: int | None = None
    most_hours: float | None = None
    fewest_hours: float | None = None
    start_date: dt.date | None = None
    days_off: tuple[dt.date, ...] = ()
    note: str = ""

    def __str__(self) -> str:
        return self.describe(private=True)

    def describe(self, *, private: bool) -> str:
        """Without `private`, it says that there is an email address or pay, but not what."""
        hidden = _("(hidden)")
        facts = {
            _("skills"): ", ".join(self.skills or ()),
            _("email"): self.email if private or not self.email else hidden,
            _("pay"): self.pay if private or self.pay is None else hidden,
            _("hours"): self.hours and number(self.hours),
            _("min hours"): self.fewest_hours and number(self.fewest_hours),
            _("max hours"): self.most_hours and number(self.most_hours),
            _("min shifts"): self.fewest_shifts,
            _("max shifts"): self.most_shifts,
            _("start date"): self.start_date,
            _("days off"): ", ".join(f"{date_name(day)} {day.year}" for day in self.days_off),
        }
        said = "; ".join(
            f"{key} {value}" for key, value in facts.items() if value not in ("", None)
        )
        return f"{self.name}: {said}" if said else self.name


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
) -> StaffImport:
    """A faulty row is left out and reported. `skills`, if given, are the only ones allowed."""
    table = staff_table(read_sheets(data, name, encoding=encoding))
    if len(table.rows) > MAX_PEOPLE:
        text = _("%(file)s has more than %(limit)s people. Split it by team.")
        raise UnusableFile(text % {"file": table.name, "limit": MAX_PEOPLE})
    reader = _Reader(table, skills, day_first)
    unused = [heading for heading in table.others if heading not in reader.ticked]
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
            remarks = [_("Left out. %(reason)s") % {"reason": error}]
        else:
            staff.people.append(entry)
        staff.problems += (Problem(row.where, text) for text in remarks)
    return staff


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


class _Reader:
    def __init__(self, table: Table, declared: Collection[str], day_first: bool | None) -> None:
        self.ticked = tick_columns(table, declared)
        self.has_skills = bool(self.ticked or table.found.intersection(SKILL_COLUMNS))
        rows = [row for row in table.rows if not NOT_A_PERSON.fullmatch(row["name"])]
        self.skills = Skills((skill for row in rows for skill in self._skills(row)), declared)
        columns = ("days off", "start date", "leaving date")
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
        if not is_blank(row["leaving date"]):
            text = _("%(name)s's leaving date, %(date)s, is not kept: take them off the rota then.")
            remarks.append(text % {"name": name, "date": row["leaving date"]})
        skills = dict.fromkeys(self.skills.read(_fits(s, "skill")) for s in self._skills(row))
        days = {parse_date(text, day_first=self.day_first) for text in _dates(row["days off"])}
        most, fewest = _count(row, "max shifts"), _count(row, "min shifts")
        high, low = (_within(row.number(each), each, 168) for each in ("max hours", "min hours"))
        high = high or None  # Other tools write 0 for no limit.
        for least, limit in ((fewest, most), (low, high)):
            if least is not None and limit is not None and least > limit:
                text = _("Its minimum, %(low)s, is more than its maximum, %(high)s.")
                raise BadValue(text % {"low": number(least), "high": number(limit)})
        return Entry(
            name=_fits(name, "name"),
            skills=tuple(skills) if self.has_skills else None,
            email=_email(row["email"]),
            pay=_pay(row, name, remarks),
            hours=_within(row.number("contract hours"), "contract hours", 168),
            most_shifts=most,
            fewest_shifts=fewest,
            most_hours=high,
            fewest_hours=low or None,
            start_date=self._start_date(row, name, remarks),
            days_off=tuple(sorted(days)),
            note=_fits(row["note"], "note"),
        )

    def _skills(self, row: Row) -> list[str]:
        ticks = [heading for heading in self.ticked if is_ticked(row.others[heading])]
        return [skill for column in SKILL_COLUMNS for skill in split_list(row[column])] + ticks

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

    def _start_date(self, row: Row, name: str, remarks: list[str]) -> dt.date | None:
        try:
            cell = row["start date"]
            return None if is_blank(cell) else parse_date(cell, day_first=self.day_first)
        except BadValue as error:
            text = _("%(name)s's start date is not kept: %(reason)s")
            remarks.append(text % {"name": name, "reason": error})
            return None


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


def _pay(row: Row, name: str, remarks: list[str]) -> Decimal | None:
    cell = row["hourly pay"]
    if NOT_HOURLY.search(cell):
        text = _("%(name)s's pay is not by the hour, so it is not kept.")
        remarks.append(text % {"name": name})
        return None
    parts = split_list(re.sub(r"[,/] *(?=[£$€¥₩])", ";", cell), ";|\n")
    if isinstance(cell, Numeral) or (len(parts) < 2 and not CURRENCY.search(cell)):
        pay = row.number("hourly pay")
    else:
        # Won and yen have no fractions, so their comma marks thousands.
        decimal = "." if re.search(r"(?i)[¥₩원]|krw", cell) else None
        bare = (CURRENCY.sub("", part) for part in parts)
        rates = {parse_number(each, decimal=decimal) for each in bare if not is_blank(each)}
        pay = max(rates, default=None)
        if len(rates) > 1:
            text = _("%(name)s has several rates of pay. Only the highest is kept.")
            remarks.append(text % {"name": name})
    return None if pay is None else Decimal(f"{_within(pay, 'pay', 1_000_000):.2f}")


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


def staff_rows(people: Iterable[Entry]) -> list[list[Value]]:
    """A table that `read_staff` reads back unchanged."""
    rows: list[list[Value]] = [
        [
            _("Name"),
            _("Skills"),
            _("Email"),
            _("Hourly pay"),
            _("Contract hours"),
            _("Days off"),
            _("Note"),
            _("Start date"),
        ]
    ]
    for each in people:
        skills, days = "; ".join(each.skills or ()), "; ".join(map(str, each.days_off))
        pay = None if each.pay is None else float(each.pay)
        rows.append(
            [each.name, skills, each.email, pay, each.hours, days, each.note, each.start_date]
        )
    return rows
