"""The three sorts of file in an INRC-II instance, as sections of numbered lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from handrail.files import UnusableFile
from handrail.i18n import gettext as _
from rota.formats.instance_lines import Row, line_of, whole

SECTIONS = {
    "SCENARIO": (
        "WEEKS",
        "SKILLS",
        "SHIFT_TYPES",
        "FORBIDDEN_SHIFT_TYPES_SUCCESSIONS",
        "CONTRACTS",
        "NURSES",
    ),
    "HISTORY": ("NURSE_HISTORY",),
    "WEEK_DATA": ("REQUIREMENTS", "SHIFT_OFF_REQUESTS"),
}
"""By the word with which each sort of file begins."""

_FIELD = re.compile(r"[^\s(),=]+")


def sort_of(text: str) -> str | None:
    first = _FIELD.search(text)
    return first[0] if first and first[0] in SECTIONS else None


class InstanceFile:
    def __init__(self, name: str, text: str) -> None:
        if (sort := sort_of(text)) is None:
            message = _("%(name)s is not an INRC-II file, which begins with one of %(words)s.")
            raise UnusableFile(message % {"name": name, "words": ", ".join(SECTIONS)})
        self.name, self.sort = name, sort
        self.headings: dict[str, Row] = {}
        self.sections: dict[str, list[Row]] = {}
        section = sort
        for number, line in enumerate(text.splitlines(), 1):
            if not (fields := _FIELD.findall(line)):
                continue
            if fields[0] in (sort, *SECTIONS[sort]) and fields[0] not in self.sections:
                section = fields[0]
                self.headings[section], self.sections[section] = (number, fields[1:]), []
            else:
                self.sections[section].append((number, fields))
        for section in SECTIONS[sort]:
            self._check_count(section)

    def _check_count(self, section: str) -> None:
        if section not in self.sections:
            raise self.fault(
                _("%(name)s is missing or empty: is the file whole?") % {"name": section}
            )
        with self.line(self.headings[section], None) as stated:
            found = len(self.sections[section])
            if stated and section != "WEEKS" and whole(stated[0]) != found:
                message = _("%(name)s should have %(due)s lines, and has %(found)s.")
                raise ValueError(message % {"name": section, "due": stated[0], "found": found})

    @property
    def head(self) -> list[str]:
        """The words after the first, which end with the scenario's name."""
        rows = [self.headings[self.sort], *self.sections[self.sort]]
        return [word for _number, words in rows for word in words]

    def fault(self, text: object) -> UnusableFile:
        return UnusableFile(f"{self.name}: {text}")

    @contextmanager
    def line(self, row: Row, fields: int | None) -> Iterator[list[str]]:
        """An error while its fields are read names the file and the line."""
        try:
            with line_of(row, fields) as values:
                yield values
        except UnusableFile as error:
            raise self.fault(error) from None
