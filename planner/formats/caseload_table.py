"""A table that says which students each adviser has."""

from dataclasses import dataclass

from handrail.files import Column, Problem, UnusableFile, is_blank, plain, read_table, split_list
from handrail.i18n import gettext as _

MAX_ROWS = 50_000


def _column(*words: str) -> Column:
    """A column of usernames or addresses is preferred to a plain one, which may hold names."""
    kinds = ("username", "login", "email", "email address", "id")
    exact = (f"{word} {kind}" for kind in kinds for word in words)
    return Column(f"{words[0]} username", *exact, *words, required=True)


STUDENT = _column("student", "advisee", "학생")
ADVISER = _column("adviser", "advisor", "advisers", "advisors", "지도교수")


@dataclass(frozen=True)
class CaseloadRow:
    """Each person is given by a username or an email address."""

    where: str
    student: str
    advisers: tuple[str, ...]


@dataclass(frozen=True)
class CaseloadTable:
    rows: list[CaseloadRow]
    skipped: list[Problem]
    unread_columns: tuple[str, ...]
    encoding: str


def read_caseloads(data: bytes, name: str, *, encoding: str | None = None) -> CaseloadTable:
    table = read_table(data, name, [STUDENT, ADVISER], encoding=encoding)
    if len(table.rows) > MAX_ROWS:
        sentence = _("%(name)s has over %(most)s rows: split it.")
        raise UnusableFile(sentence % {"name": name, "most": f"{MAX_ROWS:,}"})
    rows = [
        CaseloadRow(
            row.where,
            plain(row[STUDENT.name]),
            tuple(
                plain(one) for one in split_list(row[ADVISER.name], ",;|\n") if not is_blank(one)
            ),
        )
        for row in table.rows
    ]
    return CaseloadTable(rows, list(table.skipped), table.others, table.encoding)
