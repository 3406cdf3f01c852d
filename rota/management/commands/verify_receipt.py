from typing import Any

from django.core.management import CommandError

from rota.management.solving import SolvingCommand


class Command(SolvingCommand):
    help = "Check the receipt in a roster export: its hashes, its cost and, by solving, its proof."

    def handle(self, *args: Any, **options: Any) -> None:
        from rota.engine.solve import verify

        file = self.read(options["file"], options["encoding"])
        if file.receipt is None:
            raise CommandError(
                "The file holds no receipt. Export a roster as it was solved, with no hand edits, "
                "or run solve_roster with --save."
            )
        outcome = verify(file.problem, file.roster, file.receipt, seconds=options["seconds"])
        self.report(outcome, "\n".join(outcome.findings) + "\nVerified." * outcome.verified)
        if not outcome.verified:
            raise CommandError("The receipt is not verified.")
