"""What solve_roster and verify_receipt share."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path

from django.core.management import CommandParser

from handrail.management.base import HandrailCommand
from rota.formats.roster_file import MAX_BYTES, RosterFile, read_instance_files, read_roster_file

MAX_SECONDS = 86_400


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"give a number above 0 and at most {MAX_SECONDS}")


class SolvingCommand(HandrailCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--seconds", type=_seconds, default=60, metavar="S", help="Default 60.")
        self.add_encoding_argument(parser)

    def read(self, path: Path, encoding: str | None, more: Sequence[Path] = ()) -> RosterFile:
        if not more:
            return read_roster_file(_content(path), encoding=encoding)
        files = [(each.name, _content(each)) for each in (path, *more)]
        return read_instance_files(files, encoding=encoding)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)
