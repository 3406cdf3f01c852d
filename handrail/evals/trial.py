"""Giving the assistant's loop an errand on one document, and judging what came of it."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from handrail.accounts.models import User
from handrail.actions import Reply, Workbench, log
from handrail.actions.run import perform_or_raise
from handrail.assistant import access
from handrail.assistant.loop import Loop, Observer, OutOfSteps
from handrail.assistant.model import CutOff, Model, Nonsense, TooLong
from handrail.assistant.names import Names
from handrail.assistant.request import messages
from handrail.assistant.transcript import Exchange, ToolCall
from handrail.evals.invariants import InvariantCheck
from handrail.evals.task import Ending, EvalTask, Suite
from handrail.history.access import documents_of


class Verdict(BaseModel):
    errand: str
    held_out: bool
    finished: bool
    too_long: bool
    """The conversation outgrew the model, and was judged as it stood."""
    broken: list[str]
    messages: list[dict[str, Any]]


@dataclass
class Checker(Observer):
    """Nobody answers approvals, so whatever needs one stays undone."""

    invariants: InvariantCheck
    broken: list[str] = field(default_factory=list)

    def replied(self, call: ToolCall, reply: Reply) -> None:
        self.broken += self.invariants.after(reply, sent=call.arguments)


def attempt(
    workbench: Workbench[Any], suite: Suite[Any], errand: EvalTask[Any], model: Model, turns: int
) -> Verdict:
    user = User.objects.get(username=errand.account)
    document = documents_of(user, workbench.name)[0]
    for tool, arguments in errand.before:
        perform_or_raise(user, document, tool, **arguments)

    names = Names(workbench.people(workbench.open(user, document.pk)))
    exchange = Exchange(prompt=names.in_prompt(errand.prompt))
    agent, checker = access.connect(user), Checker(InvariantCheck(suite, document))
    loop = Loop(model, workbench, document.pk, agent, exchange, checker, max_steps=turns)
    too_long = False
    try:
        loop.run()
    except (TooLong, CutOff, Nonsense, OutOfSteps) as error:  # The model's failings, not the run's.
        too_long = isinstance(error, TooLong)

    logged = [(record.action, log.reply_of(record)) for record in agent.calls.order_by("pk")]
    ending = Ending(workbench.open(user, document.pk).state, logged)
    return Verdict(
        errand=f"{workbench.name}.{errand.name}",
        held_out=errand.held_out,
        finished=bool(logged) and errand.finished(ending),
        too_long=too_long,
        broken=[*checker.broken, *checker.invariants.at_the_end()],
        messages=messages(exchange, in_prompt=loop.model.tools_in_prompt),
    )
