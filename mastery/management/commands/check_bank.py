from dataclasses import asdict
from typing import Any

from django.core.management import CommandError, CommandParser

from mastery.engine.bank_check import percent
from mastery.management.base import BankCommand
from mastery.services import banks


class Command(BankCommand):
    help = "Give each gate's odds, and look for ways to pass without knowing. Exits 1 on a fault."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("course", metavar="COURSE", help="Its title or short name.")

    def handle(self, *args: Any, **options: Any) -> None:
        course = self.course(options["course"])
        report = banks.check_course(course)
        lines = [
            f"{gate.module}: {sum(gate.items.values())} gate questions, enough for {gate.sittings} "
            f"sittings. Passed by a blind guesser {percent(gate.guesser)}, by picking the longest "
            f"option {percent(gate.picks_longest)}, by knowing 90% {percent(gate.knows_90)}."
            for gate in report.gates
        ]
        for each in report.findings:
            lines.append(f"{'Fault' if each.serious else 'Advice'}, {each.where}: {each.text}")
        lines += [f"“{course}” passes the bank check."] * report.passes
        self.report({"passes": report.passes, **asdict(report)}, "\n".join(lines))
        if not report.passes:
            raise CommandError(f"“{course}” does not pass the bank check.")
