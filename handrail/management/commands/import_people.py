from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from handrail.accounts import importing
from handrail.accounts.people_table import read_people
from handrail.accounts.roles import ROLES
from handrail.files import read_bytes
from handrail.management.base import HandrailCommand


class Command(HandrailCommand):
    help = "Make accounts from a table with the columns username or email, name and roles."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--role", choices=list(ROLES), help="For rows that name none.")
        parser.add_argument("--dry-run", action="store_true", help="Read it, and store nothing.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, file: Path, role: str, dry_run: bool, **options: Any) -> None:
        roles = [role] if role else []
        reading = read_people(read_bytes(file), file.name, roles, encoding=options["encoding"])
        counts, outcome = {}, "Nothing was stored."
        if not dry_run:
            self.need_database()
            counts = importing.store(reading.people)
            outcome = "Accounts made: {created}. Changed: {changed}.".format(**counts)
        lines = [f"People read: {len(reading.people)}. {outcome}", *map(str, reading.problems)]
        if reading.encoding:
            lines.append(f"The file was read as {reading.encoding}. --encoding names another.")
        self.report(asdict(reading) | counts, "\n".join(lines))
