"""What can be wrong with a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from handrail.i18n import gettext as _

MAX_LISTED = 20


@dataclass(frozen=True)
class Problem:
    """Something to tell the user about one place, such as "staff.csv, row 7"."""

    where: str
    text: str

    def as_json(self) -> dict[str, str]:
        return {"where": self.where, "text": self.text}

    def __str__(self) -> str:
        return f"{self.where}: {self.text}"


class UnusableFile(ValueError):
    """Nothing may be taken from the file. The message names it, the cause and the way out."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)

    @classmethod
    def because(cls, problems: Sequence[Problem]) -> Self:
        """One error for many faults, a line each, so that the user can fix them all at once."""
        lines = [str(problem) for problem in problems[:MAX_LISTED]]
        if len(problems) > MAX_LISTED:
            lines.append(f"There are {len(problems) - MAX_LISTED} more.")
        return cls("\n".join([_("Nothing was imported."), *lines]), problems)


class TooCostly(UnusableFile):
    """It is within the limit on size, but reading it would take too much time or memory."""


class BadValue(ValueError):
    """One value cannot be read, or can be read in two ways. The message quotes it."""
