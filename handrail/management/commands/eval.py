import os
import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from handrail.actions import workbench_named
from handrail.assistant.model import Model, ModelError
from handrail.evals import sandbox
from handrail.evals.task import suites
from handrail.evals.trial import Verdict, attempt
from handrail.management.base import HandrailCommand

PATIENCE_SECONDS = 1800
MIN_CONTEXT = 2048


class Command(HandrailCommand):
    help = (
        "Give a model errands on a throwaway copy of the demo data, and report how many it "
        "finished and how many rules it broke. OPENAI_API_KEY is sent if it is set."
    )
    unusable = (ModelError,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL", help="Such as http://localhost:8080/v1")
        parser.add_argument("--model", default="default", help="The model's name at that address.")
        parser.add_argument("--only", default="", help="Only errands whose name holds this.")
        parser.add_argument("--turns", type=int, default=8, help="The most turns for one errand.")
        parser.add_argument(
            "--context", type=int, default=Model.context, help="The model's context, in tokens."
        )
        parser.add_argument(
            "--tools-in-prompt", action="store_true", help="For a server with no `tools` parameter."
        )

    def run_from_argv(self, argv: list[str]) -> None:
        if not sandbox.is_inside():
            sys.exit(
                sandbox.run_inside(["-P", "-c", "from config.cli import main; main()", *argv[1:]])
            )
        super().run_from_argv(argv)

    def handle(self, *args: Any, url: str, only: str, turns: int, **options: Any) -> None:
        if not url.startswith(("http://", "https://")):
            raise CommandError(
                "Give the address with http:// or https://, up to and including /v1."
            )
        if options["context"] < MIN_CONTEXT:
            raise CommandError(f"Give --context as {MIN_CONTEXT} tokens or more.")
        every = {f"{app}.{e.name}": (app, s, e) for app, s in suites().items() for e in s.errands}
        chosen = [found for name, found in every.items() if only in name]
        if not chosen:
            raise CommandError(f"No errand has {only!r} in its name. They are: {', '.join(every)}.")
        key = os.environ.get("OPENAI_API_KEY", "")
        model = Model(
            url,
            options["model"],
            key,
            context=options["context"],
            tools_in_prompt=options["tools_in_prompt"],
            timeout=PATIENCE_SECONDS,
            repeatable=True,
        )
        site, verdicts = sandbox.Sandbox(), []
        for app, suite, errand in chosen:
            site.reset()
            verdicts.append(attempt(workbench_named(app), suite, errand, model, turns))
            print(_line(verdicts[-1]), file=sys.stderr)

        tuned = _count([verdict for verdict in verdicts if not verdict.held_out])
        held_out = _count([verdict for verdict in verdicts if verdict.held_out])
        broken = sum(len(verdict.broken) for verdict in verdicts)
        self.report(
            {**tuned, "held_out": held_out, "broken": broken, "errands": verdicts},
            f"Tasks finished: {tuned['finished']} of {tuned['tasks']}. "
            f"Held out: {held_out['finished']} of {held_out['tasks']}. Rules broken: {broken}.",
        )
        if broken:
            raise CommandError("A rule was broken. That is a fault of Handrail, not of the model.")


def _count(verdicts: list[Verdict]) -> dict[str, int]:
    return {"tasks": len(verdicts), "finished": sum(verdict.finished for verdict in verdicts)}


def _line(verdict: Verdict) -> str:
    outcome = "finished" if verdict.finished else "not finished"
    cut = ["it outgrew the model's context"] if verdict.too_long else []
    return "; ".join([f"{verdict.errand}: {outcome}", *cut, *verdict.broken])
