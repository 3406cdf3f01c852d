"""Finding the people in a sheet, and telling which of its columns are skills."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from handrail.files import (
    BadValue,
    Column,
    Row,
    Sheet,
    Table,
    UnusableFile,
    find_table,
    has_table,
    is_blank,
    parse_yes_no,
)
from handrail.files.tables import HEADER_WITHIN
from handrail.i18n import gettext as _
from rota.formats.skills import COMMON, skill_key
from rota.formats.staff_pay import with_roles_unbracketed

NAMES = ("name", "full name", "employee name", "staff name", "display name", "employee", "person",
         "staff", "staff member", "team member", "worker", "이름", "성명")  # fmt: skip
FIRST_NAMES = ("first name", "given name", "forename", "first")
JOB_COLUMNS = ("roles", "positions")
SKILL_COLUMNS = ("skills", *JOB_COLUMNS, "qualifications", "tags")
COLUMNS = [
    Column(*NAMES),
    Column(*FIRST_NAMES),
    Column("last name", "surname", "family name", "last"),
    Column("skills", "skill", "역량"),
    Column("roles", "role"),
    Column("positions", "position", "job title", "job", "jobs"),
    Column("qualifications", "training"),
    Column("tags"),
    Column("email", "email address", "mail", "이메일"),
    Column("hourly pay", "pay", "pay rate", "hourly rate", "base rate", "base hourly rate",
           "hourly wage", "wage rate", "rate", "wage", "시급"),
    Column("pay by role", "role pay", "role rates", "rates by role", "역할별 시급"),
    Column("max hours", "maximum hours", "max hours per week", "maximum hours per week",
           "max weekly hours", "maximum weekly hours", "max hours week"),
    Column("min hours", "minimum hours", "min hours per week", "minimum hours per week"),
    Column("max shifts", "maximum shifts", "max shifts per week", "maximum shifts per week"),
    Column("min shifts", "minimum shifts", "min shifts per week", "minimum shifts per week"),
    Column("days off", "dates off", "unavailable dates", "휴무일"),
    Column("leave", "leave dates", "time off", "holidays", "휴가", "휴가 날짜"),
    Column("leave allowance", "allowance", "holiday allowance", "leave entitlement",
           "holiday entitlement", "annual leave days", "연차 일수"),
    Column("days a week", "days per week", "working days", "주 근무일 수"),
    Column("date of birth", "birth date", "birthdate", "dob", "born", "birthday", "생년월일"),
    Column("start date", "hire date", "date hired", "hired on", "date started", "입사일",
           "근무 시작일"),
    Column("leaving date", "termination date", "date terminated", "date left", "end date",
           "last day", "마지막 날",
           "퇴사일"),
    Column("status", "employment status", "employee status", "account status"),
    Column("active", "is active", "enabled"),
    Column("archived", "terminated", "inactive", "deleted"),
    Column("note", "notes", "comment", "comments", "메모"),
]  # fmt: skip
CONTRACT = ("contract hours", "contracted hours", "hours per week", "weekly hours", "계약 시간")

_WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?s?|[월화수목금토일](요일)?"
DAY = re.compile(rf"(?i)({_WEEKDAY})\b.*|\d{{1,4}}[./-]\d\d?([./-]\d{{1,4}})?\.?|\d\d? [a-z]{{3}}")
UNDER_A_DAY = re.compile(r"(?i)start|finish|end|from|to|in|out|am|pm|break|hours|\d\d?")
NOT_A_PERSON = re.compile(
    r"(?i)((open|unassigned|unfilled|empty|vacant) shifts?|unassigned|(grand |sub ?|daily )?totals?"
    r"( (hours|shifts|staff|cost|wages))?|head ?count|합계):?"
)
NOT_A_SKILL = re.compile(
    r"(?i)\b(invited?|invitation|send|notify|notifications?|sms|login|access|consent|opt|verified"
    r"|salaried|exempt|(full|part) time|available|availability|weekends?|weekdays?|leaver|left"
    r"|on leave)\b"
)
A_QUANTITY = re.compile(r"(?i)\b(weeks?|days?|hours?|shifts?|years?|number|count|id|fte|max|min)\b")


def staff_table(sheets: Sequence[Sheet]) -> Table:
    """The sheet's rows of people. A grid of names by days may have no heading over its names."""
    sheets = [with_roles_unbracketed(sheet) for sheet in sheets]
    if not any(has_table(sheets, [Column(*each, required=True)]) for each in (NAMES, FIRST_NAMES)):
        sheets = [_with_names_headed(sheet) for sheet in sheets]
    table = find_table(sheets, [*COLUMNS, Column(*CONTRACT, "hours")])
    if _is_grid(table):
        # Beside days of shifts, "Hours" is their total and nobody's contract.
        table = find_table(sheets, [*COLUMNS, Column(*CONTRACT)])
        table = replace(table, rows=tuple(row for row in table.rows if not _is_heading(row)))
    if not table.found & {"name", "first name"}:
        text = _("%(file)s: no column is headed name. Add that heading.")
        raise UnusableFile(text % {"file": table.name})
    return table


def _with_names_headed(sheet: Sheet) -> Sheet:
    for at, (line, cells) in enumerate(sheet.rows[:HEADER_WITHIN]):
        days = [place for place, cell in enumerate(cells) if DAY.fullmatch(cell)]
        if len(days) > 1 and days[0] and not cells[days[0] - 1]:
            body = [row for _line, row in sheet.rows[at + 1 :]]
            filled = (p for p in range(days[0]) if any(p < len(row) and row[p] for row in body))
            if (place := next(filled, None)) is not None:
                # A heading that spans two columns leaves the header shorter than its rows.
                spare = [""] * (max(map(len, body)) - len(cells))
                header = (*cells[:place], "name", *cells[place + 1 :], *spare)
                return replace(sheet, rows=((line, header), *sheet.rows[at + 1 :]))
    return sheet


def _is_grid(table: Table) -> bool:
    days = [heading for heading in table.others if DAY.fullmatch(heading)]
    return len(days) > 1 and not all(_is_ticks(_cells(table, day)) for day in days)


def _is_heading(row: Row) -> bool:
    """A second row of headings, such as Start and Finish under each day."""
    cells = filter(None, row.others.values())
    nameless = not any(row.cells.values())
    return nameless and all(UNDER_A_DAY.fullmatch(cell) or DAY.fullmatch(cell) for cell in cells)


def tick_columns(table: Table, declared: Collection[str]) -> list[str]:
    """Headings that are skills, as in a column "Keyholder" of yes and no."""
    if table.found.intersection(SKILL_COLUMNS):
        return []
    known = set(map(skill_key, (*declared, *COMMON)))

    def is_skill(heading: str, cells: list[str]) -> bool:
        if not (_is_ticks(cells) and any(map(is_ticked, cells))):
            return False
        if skill_key(heading) in known:
            return True
        words = re.sub(r"(?i)\((y/n|yes/no)\)|[_-]", " ", heading)
        if DAY.fullmatch(heading) or NOT_A_SKILL.search(words):
            return False
        numbers = all(cell.isdigit() or is_blank(cell) for cell in cells)
        return not (numbers and (set(cells) == {"1"} or A_QUANTITY.search(words)))

    return [heading for heading in table.others if is_skill(heading, _cells(table, heading))]


def _cells(table: Table, heading: str) -> list[str]:
    return [row.others[heading] for row in table.rows if not NOT_A_PERSON.fullmatch(row["name"])]


def _is_ticks(cells: list[str]) -> bool:
    try:
        for cell in cells:
            is_ticked(cell)
    except BadValue:
        return False
    return True


def is_ticked(cell: str) -> bool:
    return not is_blank(cell) and parse_yes_no(cell)
