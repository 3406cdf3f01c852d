from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from handrail.files import read_bytes
from handrail.management.base import HandrailCommand
from planner.formats.caseload_table import read_caseloads
from planner.services import assigning


class Command(HandrailCommand):
    help = "Assign students to advisers, from a table with the columns student and adviser."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="Check it, and store nothing.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        table = read_caseloads(read_bytes(file), file.name, encoding=options["encoding"])
        self.need_database()  # Even a dry run looks up the accounts.
        found, problems = assigning.prepare(table)
        changes = assigning.changes(found)
        if not dry_run:
            assigning.assign(changes)
        lines = [f"Students read: {len(found)}. With a change of advisers: {len(changes)}."]
        lines += ["Nothing was stored."] if dry_run else []
        lines += map(str, problems)
        if table.unread_columns:
            lines.append(f"Columns that were not read: {', '.join(table.unread_columns)}.")
        if table.encoding:
            lines.append(f"The file was read as {table.encoding}. --encoding names another.")
        data = {
            "students": {a.student.username: sorted(map(str, a.advisers)) for a in found},
            "changed": len(changes),
            "stored": not dry_run,
            "problems": [problem.as_json() for problem in problems],
            "encoding": table.encoding or None,
        }
        self.report(data, "\n".join(lines))
