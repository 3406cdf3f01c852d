from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from mastery.formats.detect import FORMATS, read_path
from mastery.formats.entries import ParsedBank
from mastery.management.base import BankCommand, changes_listed, listed, name_teachers
from mastery.models import Course
from mastery.services import banks


class Command(BankCommand):
    help = f"Import questions from {FORMATS}. Importing a file again updates its questions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--course", default="", help="Made if new. Default: the file's name.")
        parser.add_argument(
            "--module",
            default="",
            help="Made if new. Default: the one that has these questions, or else the file's name.",
        )
        self.add_import_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        parsed = read_path(path, options["encoding"])
        if not (parsed.entries or parsed.skipped or parsed.problems or parsed.categories):
            raise CommandError(f"{path.name} holds no questions.")
        stored = banks.ImportResult()
        if options["dry_run"] and not options["compare"]:
            outcome = "This was a dry run: nothing was saved."
        elif not parsed.entries:
            outcome = "Nothing was saved."
        else:
            self.need_database()
            stored, outcome = self.save(parsed, options)
        lines = [
            f"Questions read as {parsed.format}: {len(parsed.entries)}",
            *[f"Encoding: {parsed.encoding}"] * bool(parsed.encoding),
            *listed("Skipped", parsed.skipped),
            *listed("To check", parsed.problems),
            *changes_listed(stored),
            outcome,
        ]
        changes = [*map(asdict, stored.changes)]
        self.report({**parsed.as_json(), "changes": changes}, "\n".join(lines))

    @transaction.atomic
    def save(self, parsed: ParsedBank, options: dict[str, Any]) -> tuple[banks.ImportResult, str]:
        teachers, name = self.teachers(options["teacher"]), options["course"]
        course = banks.course_named(name or options["file"].stem)
        if name and not course:
            course = banks.new_course(name)
        module = banks.destination(parsed, course, options["module"], Course.objects.all())
        stored = banks.store_questions(module, parsed, overwrite=options["overwrite"])
        if options["compare"]:
            outcome = f"Nothing was saved. In “{module}” it would give: {stored}."
            transaction.set_rollback(True)
            return stored, outcome
        access = name_teachers(module.course, teachers)
        following = f"Next: handrail check_bank {module.course.slug}"
        return stored, f"Saved in “{module}”: {stored}. {access} {following}"
