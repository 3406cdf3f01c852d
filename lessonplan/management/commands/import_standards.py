from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from handrail.files import UnusableFile, read_bytes
from handrail.management.base import HandrailCommand
from lessonplan.formats.standards import ListedStandard, read_standards
from lessonplan.models import Standard

PROBLEMS_SHOWN = 10
TABLES = (".csv", ".tsv", ".xlsx")


class Command(HandrailCommand):
    help = "Import achievement standards. Importing them again updates them, and removes none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="Or their folder.")
        parser.add_argument("--dry-run", action="store_true", help="Read, and save nothing.")
        parser.add_argument("--edition", default="2022", help="For rows that do not name theirs.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        paths = [path for given in options["files"] for path in _tables(given)]
        edition, encoding = options["edition"], options["encoding"]
        tables = [read_standards(read_bytes(p), p.name, edition, encoding) for p in paths]
        encodings = {p.name: r.encoding for p, r in zip(paths, tables, strict=True) if r.encoding}
        standards = [each for table in tables for each in table.standards]
        problems = [each for table in tables for each in table.problems]
        doubtful = sum(each.doubtful for each in standards)
        lines = [f"Read {len(standards):,} standards. {doubtful:,} are marked as needing a check."]
        lines += [f"{name} was read as {each}." for name, each in encodings.items()]
        lines += [f"  {problem}" for problem in problems[:PROBLEMS_SHOWN]]
        if len(problems) > PROBLEMS_SHOWN:
            lines.append("  --json lists them all.")
        if options["dry_run"]:
            lines.append("This was a dry run: nothing was saved.")
        else:
            self.need_database()
            _store(standards)
            lines.append(f"The list now has {Standard.objects.count():,}.")
        data = {
            "standards": standards,
            "problems": [each.as_json() for each in problems],
            "encodings": encodings,
        }
        self.report(data, "\n".join(lines))


def _tables(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(each for each in path.iterdir() if each.suffix.lower() in TABLES):
        return found
    raise UnusableFile(f"{path} holds no CSV, TSV or XLSX file.")


@transaction.atomic
def _store(standards: Sequence[ListedStandard]) -> None:
    """A code that is only spelt another way updates the row that is there."""
    spelling = dict(Standard.objects.values_list("code_key", "code"))
    rows = {}
    for each in standards:
        row = Standard(**each.model_dump())
        row.derive()
        row.code = spelling.setdefault(row.code_key, row.code)
        rows[row.code, row.course, row.edition] = row
    identity = ["code", "course", "edition"]
    others = [f.name for f in Standard._meta.fields if f.name not in (*identity, "id")]
    Standard.objects.bulk_create(
        rows.values(), 500, update_conflicts=True, unique_fields=identity, update_fields=others
    )
