from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from mastery.formats.folder import files_at, read_course
from mastery.management.base import BankCommand, changes_listed, listed, name_teachers
from mastery.services import banks
from mastery.services.courses import store_course


class Command(BankCommand):
    help = "Load a whole course from a folder of Markdown. Loading it again updates it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="Or a zip of it.")
        self.add_import_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        course = read_course(files_at(options["folder"]), options["encoding"])
        parsed = course.parsed()
        outcome, stored = "This was a dry run: nothing was saved.", banks.ImportResult()
        if options["compare"] or not options["dry_run"]:
            self.need_database()
            teachers = self.teachers(options["teacher"])
            with transaction.atomic():
                saved, stored = store_course(course, overwrite=options["overwrite"])
                access = name_teachers(saved, teachers)
                transaction.set_rollback(options["compare"])
            outcome = f"Saved. {access} Next: handrail check_bank {saved.slug}"
            if options["compare"]:
                outcome = f"Nothing was saved. It would give: {stored}."
        lines = [
            f"{course.settings['title']}",
            *(
                f"  {each.settings['title']}: {len(each.lessons)} lessons, "
                f"{len(each.questions.entries)} questions"
                for each in course.modules
            ),
            *listed("Skipped", parsed.skipped),
            *listed("To check", parsed.problems),
            *changes_listed(stored),
            outcome,
        ]
        changes = [*map(asdict, stored.changes)]
        self.report(
            {"course": course.slug, **parsed.as_json(), "changes": changes}, "\n".join(lines)
        )
