from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mastery import banks
from mastery.formats.folder import files_at, read_course
from mastery.management.base import BankCommand, listed, name_teachers


class Command(BankCommand):
    help = "Load a whole course from a folder of Markdown. Loading it again updates it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="Or a zip of it.")
        parser.add_argument("--dry-run", action="store_true", help="Read, and save nothing.")
        self.add_teacher_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        course = read_course(files_at(options["folder"]))
        reading = course.reading()
        outcome = "This was a dry run: nothing was saved."
        if not options["dry_run"]:
            self.need_database()
            teachers = self.teachers(options["teacher"])
            saved = banks.store_course(course)
            access = name_teachers(saved, teachers)
            outcome = f"Saved. {access} Next: handrail check_bank {saved.slug}"
        lines = [
            f"{course.settings['title']}",
            *(
                f"  {each.settings['title']}: {len(each.lessons)} lessons, "
                f"{len(each.questions.entries)} questions"
                for each in course.modules
            ),
            *listed("Skipped", reading.skipped),
            *listed("To check", reading.problems),
            outcome,
        ]
        self.report({"course": course.slug, **reading.as_json()}, "\n".join(lines))
