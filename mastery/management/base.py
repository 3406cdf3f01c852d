"""What Mastery's commands share."""

from collections.abc import Sequence

from django.core.management import CommandError, CommandParser

from handrail.accounts.models import User
from handrail.files import Problem
from handrail.management.base import HandrailCommand
from mastery.models import Course
from mastery.services import banks

MAX_LISTED = 20


class BankCommand(HandrailCommand):
    def add_teacher_argument(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--teacher",
            action="append",
            default=[],
            metavar="USER",
            help="Who may see the course's keys and edit it. Repeat it to name several.",
        )

    def teachers(self, names: Sequence[str]) -> list[User]:
        found = {each.get_username(): each for each in User.objects.filter(username__in=names)}
        for name in names:
            if name not in found or not found[name].has_role("teacher"):
                raise CommandError(f"There is no teacher “{name}”. Nothing was saved.")
        return list(found.values())

    def add_import_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Read, and save nothing.")
        parser.add_argument(
            "--compare",
            action="store_true",
            help="Save nothing, and list what would change in the stored course.",
        )
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="Where the file clashes with an edit made on the site, take the file's version.",
        )
        self.add_encoding_argument(parser)
        self.add_teacher_argument(parser)

    def course(self, name: str) -> Course:
        self.need_database()
        if course := banks.course_named(name):
            return course
        known = ", ".join(Course.objects.values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"There is no course “{name}”. The courses are: {known}.")


def name_teachers(course: Course, teachers: Sequence[User]) -> str:
    """Add them to the course, and say who can open it."""
    course.teachers.add(*teachers)
    if names := ", ".join(each.get_username() for each in course.teachers.order_by("pk")):
        return f"Its teachers: {names}."
    return "Nobody can edit it yet. Name a teacher with --teacher USER, or in Admin."


def changes_listed(stored: banks.ImportResult) -> list[str]:
    headings = {
        "updated": "Updated",
        "clash": "Clashes, left as they are on the site (--overwrite takes the file's version)",
        "kept": "Edits on the site that are kept",
        "absent": "No longer in the file",
    }
    return [line for kind, text in headings.items() for line in listed(text, stored.of_kind(kind))]


def listed(heading: str, problems: Sequence[Problem]) -> list[str]:
    lines = [f"{heading}: {len(problems)}", *(f"  {problem}" for problem in problems[:MAX_LISTED])]
    return (lines + ["  --json lists them all."] * (len(problems) > MAX_LISTED)) if problems else []
