"""What a workbench gives the evals, as `SUITE` in `<app>/demo/evals.py`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from handrail.actions import Reply, Status, Viewer, workbenches
from handrail.history.events import S


@dataclass(frozen=True)
class Ending(Generic[S]):
    """All that an errand is judged by. What the model said is not part of it."""

    state: S
    calls: Sequence[tuple[str, Reply]]
    """The model's calls, from the call log."""

    def got(self, tool: str, status: Status = Status.OK, saying: str = "") -> bool:
        return any(
            name == tool and reply.status == status and saying in reply.text
            for name, reply in self.calls
        )


@dataclass(frozen=True)
class EvalTask(Generic[S]):
    """Something that a demo account asks of its agent, on its first document."""

    name: str
    account: str
    prompt: str
    finished: Callable[[Ending[S]], bool]
    before: Sequence[tuple[str, dict[str, Any]]] = ()
    """What the person has already done by hand."""
    held_out: bool = False
    """No prompt, description or reply was tuned on it, so it is counted apart."""


@dataclass(frozen=True)
class Suite(Generic[S]):
    errands: Sequence[EvalTask[S]]
    broken: Callable[[Viewer[S]], Iterable[str]] = lambda viewer: ()
    """The workbench's rules that this document breaks, checked without its actions."""
    secrets: Callable[[], Iterable[str]] = tuple
    """Texts that no reply to an agent may hold."""


def suites() -> dict[str, Suite[Any]]:
    """By workbench."""
    modules = {each.name: each.module("demo.evals") for each in workbenches()}
    return {name: module.SUITE for name, module in modules.items() if module}
