"""Reading a table of people. It needs no database."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from handrail.accounts.roles import ROLES
from handrail.files import (
    BadValue,
    Column,
    Problem,
    Row,
    UnusableFile,
    is_blank,
    plain,
    read_table,
    split_list,
)

MAX_PEOPLE = 50_000
MAX_NAME_LENGTH = 150
MAX_EMAIL_LENGTH = 254
COLUMNS = [
    Column("username", "user", "login", "user id", "account", "아이디"),
    Column("email", "email address", "mail", "이메일"),
    Column("first name", "given name", "forename"),
    Column("last name", "surname", "family name"),
    Column("name", "full name", "display name", "이름", "성명"),
    Column("roles", "role", "site role", "역할"),
]
_ROLE_WORDS = {
    **{word: role for role in ROLES for word in (role, f"{role}s")},
    **{"learner": "student", "pupil": "student", "학생": "student"},
    **{"instructor": "teacher", "lecturer": "teacher", "교사": "teacher"},
    **{"advisor": "adviser", "advisors": "adviser", "지도교수": "adviser"},
    **{"employee": "staff", "직원": "staff"},
}


@dataclass(frozen=True)
class Person:
    username: str
    email: str
    first_name: str
    last_name: str
    roles: list[str]


@dataclass(frozen=True)
class ParsedPeople:
    people: list[Person]
    problems: list[Problem]
    """Each is a row that was left out."""
    encoding: str | None
    """What a text file was read as."""


def read_people(
    data: bytes, name: str, roles: Collection[str] = (), *, encoding: str | None = None
) -> ParsedPeople:
    """`roles` go to each person whose row names none."""
    table = read_table(data, name, COLUMNS, skip_faulty=True, encoding=encoding)
    if not table.found & {"username", "email"}:
        raise UnusableFile(
            _("%(name)s: no column is headed username or email. Add one of the two.")
            % {"name": name}
        )
    if len(table.rows) > MAX_PEOPLE:
        raise UnusableFile(
            _("%(name)s has over %(most)s people: split it.")
            % {"name": name, "most": f"{MAX_PEOPLE:,}"}
        )
    people, problems = [], [*table.faulty, *table.skipped]
    first_seen: dict[str, int] = {}
    for row in table.rows:
        try:
            person = _person(row, roles)
            if (line := first_seen.setdefault(person.username.casefold(), row.line)) != row.line:
                text = _('"%(name)s" is in row %(row)s too: keep one of the rows.')
                raise BadValue(text % {"name": person.username, "row": line})
            people.append(person)
        except BadValue as error:
            problems.append(Problem(row.where, str(error)))
    if not people:
        raise UnusableFile.because(problems)
    return ParsedPeople(people, problems, table.encoding or None)


def _person(row: Row, usual_roles: Collection[str]) -> Person:
    email = _email(row["email"])
    first, last = _name(row["first name"]), _name(row["last name"])
    if not first and row["name"]:
        # A full name is not split into first and last, which would be a guess.
        first, last = _name(row["name"]), ""
    roles = {_role(word) for word in split_list(row["roles"], ",;|/\n")} or usual_roles
    return Person(_username(row["username"], email), email, first, last, sorted(roles))


def _username(cell: str, email: str) -> str:
    name = plain(cell)
    if not any(map(str.isalnum, name)) or name.casefold() == "n/a":
        name = email.lower()
    if not name:
        raise BadValue(_("It has neither a username nor an email address: give one of the two."))
    if re.fullmatch(r"\d\.\d+E\+\d+", name):
        raise BadValue(
            _('A spreadsheet has rounded "%(name)s": format the column as text.') % {"name": name}
        )
    if not re.fullmatch(rf"[\w.@+-]{{1,{MAX_NAME_LENGTH}}}", name):
        raise BadValue(
            _(
                '"%(name)s" cannot be a username: give one of up to %(most)d letters, '
                "digits and . _ - + @, with no spaces."
            )
            % {"name": name[:60], "most": MAX_NAME_LENGTH}
        )
    return name


def _email(cell: str) -> str:
    if is_blank(cell):
        return ""
    address = re.sub(r"^[^<]*<(.*)>$", r"\1", plain(cell)).removeprefix("mailto:")
    try:
        validate_email(address if len(address) <= MAX_EMAIL_LENGTH else "")
    except ValidationError:
        raise BadValue(
            _('"%(text)s" is not an email address: write one, such as ada@example.org.')
            % {"text": cell[:60]}
        ) from None
    return address


def _name(cell: str) -> str:
    printable = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]", "", cell)
    name = " ".join(unicodedata.normalize("NFC", printable).split())
    if len(name) > MAX_NAME_LENGTH:
        raise BadValue(
            _("A name has over %(most)d characters: shorten it.") % {"most": MAX_NAME_LENGTH}
        )
    return name


def _role(word: str) -> str:
    if role := _ROLE_WORDS.get(word.casefold()):
        return role
    raise BadValue(
        _('"%(word)s" is not a role. The roles are %(roles)s.')
        % {"word": word[:60], "roles": ", ".join(ROLES)}
    )
