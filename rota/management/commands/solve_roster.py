import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from rota.engine.problem import Problem
from rota.engine.results import Result
from rota.engine.wording import counted, number
from rota.formats import wording
from rota.formats.roster_file import write_roster_file
from rota.management.solving import SolvingCommand


class Command(SolvingCommand):
    help = (
        "Solve a roster export, a Curtois & Qu instance, or an INRC-II instance given as "
        "SCENARIO HISTORY WEEK... Ctrl-C keeps the best so far."
    )
    _starting = 0.0
    """What starting Python and Django took, which counts against the time limit too."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "more",
            nargs="*",
            type=Path,
            metavar="MORE",
            help="INRC-II: the history, then each week.",
        )
        parser.add_argument("--save", type=Path, metavar="OUT", help="An export, with its receipt.")

    def run_from_argv(self, argv: list[str]) -> None:
        self._starting = time.process_time()
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        began = time.monotonic() - self._starting
        from rota.engine.search.strategy import warm_up
        from rota.engine.solve import solve

        problem = self.read(options["file"], options["encoding"], options["more"]).problem
        if options["save"]:
            options["save"].touch()  # A path that cannot be written should not cost a whole solve.
        with _interruption() as cancelled:
            warm_up(problem, cancelled)
            # Starting up never takes more than half, or the first run ever would have no time.
            seconds = options["seconds"] - (time.monotonic() - began)
            result = solve(
                problem, seconds=max(seconds, options["seconds"] / 2), cancelled=cancelled
            )
        if options["save"]:
            export = write_roster_file(problem, result.roster, result.receipt)
            options["save"].write_text(export, encoding="utf-8")
        data = result.model_dump(include={"status", "objective", "bound", "seconds", "receipt"})
        data["assignments"] = [each.model_dump(mode="json") for each in result.roster or ()]
        self.report(data, "\n".join([*_lines(problem, result), _summary(result)]))


@contextmanager
def _interruption() -> Iterator[Callable[[], bool]]:
    interrupted = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted.is_set
    finally:
        signal.signal(signal.SIGINT, before)


def _lines(problem: Problem, result: Result) -> Iterator[str]:
    crews: dict[tuple[int, str], list[str]] = {}
    for each in result.roster or ():
        crews.setdefault((each.day, each.shift), []).append(wording.worker(each))
    for (day, shift), crew in crews.items():
        yield f"{problem.period.day_name(day)}, {shift}: {' '.join(crew)}"


def _summary(result: Result) -> str:
    if result.status == "infeasible":
        return "Infeasible: no roster keeps every hard rule."
    if result.roster is None or result.objective is None:
        return "Timeout: no roster was found, and none was ruled out. Allow more --seconds."
    found = f"{counted(len(result.roster), 'assignment')} at a cost of {number(result.objective)}"
    if result.status == "optimal":
        return f"Optimal: {found}."
    bound = "" if result.bound is None else f" None costs less than {number(result.bound)}."
    return f"Timeout: the best valid roster found has {found}.{bound}"
