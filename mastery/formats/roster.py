"""A class list, as a registrar, Canvas or Moodle exports it."""

import re
import unicodedata
from dataclasses import dataclass

from handrail.files import BadValue, Column, Problem, Row, Table, UnusableFile, is_blank, read_table
from handrail.i18n import gettext as _

MAX_LEARNERS = 1000
MAX_LENGTH = 100
COLUMNS = [
    Column("name", "student", "full name", "student name", "learner", "이름", "성명"),
    Column("first name", "given name", "forename"),
    Column("last name", "surname", "family name"),
    Column("student id", "sis user id", "id number", "student number", "student no", "학번"),
    Column("id"),
    Column("login", "sis login id", "login id", "username", "아이디"),
    Column("email", "email address", "student email", "mail", "이메일"),
    Column("section", "group", "groups", "분반"),
]
_EMAIL = re.compile(r"[^\s@<>(),;:\"]+@[\w-]+(\.[\w-]+)+")
_NOT_PEOPLE = {"points possible", "student, test", "test student"}


@dataclass(frozen=True)
class Listed:
    name: str
    student_id: str = ""
    login: str = ""
    email: str = ""
    section: str = ""

    @property
    def keys(self) -> list[tuple[str, str]]:
        """What tells this person from others, the surest first."""
        found = {"student_id": self.student_id, "login": self.login, "email": self.email}
        return [(name, value.casefold()) for name, value in found.items() if value]


@dataclass(frozen=True)
class Roster:
    people: list[Listed]
    problems: list[Problem]
    """Each is a row that was left out."""
    unused: list[str]
    """The headings of the columns that were left out."""


def read_roster(data: bytes, name: str, *, encoding: str | None = None) -> Roster:
    table = read_table(data, name, COLUMNS, skip_faulty=True, encoding=encoding)
    if not table.found & {"name", "first name", "last name"}:
        raise UnusableFile(_("%(name)s: no column is headed name. Add one.") % {"name": name})
    if len(table.rows) > MAX_LEARNERS:
        text = _("%(name)s has over %(most)s people: split it.")
        raise UnusableFile(text % {"name": name, "most": f"{MAX_LEARNERS:,}"})
    people, problems = [], [*table.faulty, *table.skipped]
    seen: dict[tuple[str, str], int] = {}
    for row in table.rows:
        try:
            person = _person(row, _id_column(table))
            keys = person.keys or [("name", person.name.casefold())]
            if repeated := next((key for key in keys if key in seen), None):
                raise BadValue(_repeat(repeated[0]) % {"row": seen[repeated]})
        except BadValue as error:
            who = " ".join(_name(row).split())[:MAX_LENGTH]
            problems.append(Problem(row.where, f"{who}: {error}" if who else str(error)))
            continue
        seen |= dict.fromkeys(keys, row.line)
        people.append(person)
    if not people:
        raise UnusableFile.because(problems)
    unused_id = ["ID"] if "id" in table.found and _id_column(table) != "id" else []
    return Roster(people, problems, [*unused_id, *table.others])


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text))


def _id_column(table: Table) -> str:
    """Beside a login, "ID" is Canvas's own number. As a student ID it could be someone else's."""
    return "student id" if table.found & {"student id", "login"} else "id"


def _repeat(field: str) -> str:
    return {
        "student_id": _("Row %(row)d has the same student ID."),
        "login": _("Row %(row)d has the same login."),
        "email": _("Row %(row)d has the same email address."),
        "name": _("Row %(row)d has the same name. If they are two people, add an ID or an email."),
    }[field]


def _name(row: Row) -> str:
    name, first, last = row["name"], row["first name"], row["last name"]
    if not name:
        return f"{first} {last}"
    return name if first or last in name else f"{name} {last}"


def _person(row: Row, id_column: str) -> Listed:
    name = _text(_name(row))
    if name.casefold() in _NOT_PEOPLE:
        raise BadValue(_("Left out, since Canvas adds this row and it is no learner."))
    if not name:
        raise BadValue(_("It has no name."))
    number, login, email, section = (
        "" if is_blank(row[each]) else _text(row[each])
        for each in (id_column, "login", "email", "section")
    )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        text = _('A spreadsheet has rounded "%(name)s": format the column as text.')
        raise BadValue(text % {"name": number})
    email = re.sub(r"^[^<]*<(.*)>$", r"\1", email).removeprefix("mailto:")
    if email and not is_email(email):
        text = _('"%(text)s" is not an email address: write one, such as ada@example.org.')
        raise BadValue(text % {"text": email})
    return Listed(name, number, login, email, section)


def _text(cell: str) -> str:
    words = unicodedata.normalize("NFC", re.sub(r"\x1b\[[\d;]*m", "", cell)).split()
    text = "".join(c for c in " ".join(words) if unicodedata.category(c) != "Cc")
    if len(text) > MAX_LENGTH:
        raise BadValue(_("A cell has over %(most)d characters: shorten it.") % {"most": MAX_LENGTH})
    return text
