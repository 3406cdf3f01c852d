from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mastery.management.base import BankCommand, listed
from mastery.models import Question
from mastery.services.exports import WRITERS, export


class Command(BankCommand):
    help = "Write a course's questions, with their keys, as GIFT or Moodle XML."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("course", metavar="COURSE", help="Its title or short name.")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--format", choices=WRITERS, help="Default: xml for *.xml, else gift.")

    def handle(self, *args: Any, **options: Any) -> None:
        course, path = self.course(options["course"]), options["file"]
        kind = options["format"] or ("xml" if path.suffix.lower() == ".xml" else "gift")
        made = export(Question.objects.filter(module__course=course), kind)
        path.write_text(made.text, encoding="utf-8")
        lines = [f"Questions written to {path}: {made.written}", *listed("Left out", made.left_out)]
        skipped = [problem.as_json() for problem in made.left_out]
        self.report({"written": made.written, "skipped": skipped}, "\n".join(lines))
