"""What solve_roster and verify_receipt share."""

from argparse import ArgumentTypeError
from pathlib import Path

from django.core.management import CommandParser

from handrail.management.base import HandrailCommand
from rota.formats.roster_file import MAX_BYTES, RosterFile, read_roster_file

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

    def read(self, path: Path, encoding: str | None) -> RosterFile:
        with path.open("rb") as file:
            return read_roster_file(file.read(MAX_BYTES + 1), encoding=encoding)
