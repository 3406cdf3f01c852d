from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from handrail.accounts.models import User
from mastery import banks
from mastery.formats.detect import FORMATS, read_path
from mastery.formats.reading import Reading
from mastery.management.base import BankCommand, listed, name_teachers


class Command(BankCommand):
    help = f"Import questions from {FORMATS}. Importing a file again updates its questions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="Read, and save nothing.")
        parser.add_argument("--course", default="", help="Made if new. Default: the file's name.")
        parser.add_argument("--module", default="", help="Made if new. Default: the file's name.")
        self.add_teacher_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        reading = read_path(path)
        if not (reading.entries or reading.skipped or reading.problems or reading.categories):
            raise CommandError(f"{path.name} holds no questions.")
        if options["dry_run"]:
            outcome = "This was a dry run: nothing was saved."
        elif not reading.entries:
            outcome = "Nothing was saved."
        else:
            self.need_database()
            names = (options["course"] or path.stem, options["module"] or path.stem)
            outcome = _save(reading, *names, self.teachers(options["teacher"]))
        lines = [
            f"Questions read as {reading.format}: {len(reading.entries)}",
            *listed("Skipped", reading.skipped),
            *listed("To check", reading.problems),
            outcome,
        ]
        self.report(reading.as_json(), "\n".join(lines))


@transaction.atomic
def _save(reading: Reading, course: str, module: str, teachers: list[User]) -> str:
    row = banks.module_named(banks.course_named(course) or banks.new_course(course), module)
    stored = banks.store_questions(row, reading)
    access = name_teachers(row.course, teachers)
    return f"Saved in “{row}”: {stored}. {access} Next: handrail check_bank {row.course.slug}"
