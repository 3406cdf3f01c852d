"""Putting a model in front of one document's tools, and judging what came of it."""

from typing import Any

from pydantic import BaseModel

from handrail.accounts.models import User
from handrail.actions import Workbench, log
from handrail.actions.run import perform_or_raise, run
from handrail.evals.invariants import InvariantCheck
from handrail.evals.model import Conversation, Model, TooLong
from handrail.evals.task import Ending, EvalTask, Suite
from handrail.history.access import documents_of
from handrail.history.models import Origin

SYSTEM = (
    "You work for a person inside their document. Use the tools: never answer from memory. "
    "If a tool refuses, read its remedy and act on it."
)


class Verdict(BaseModel):
    errand: str
    finished: bool
    too_long: bool
    """The conversation outgrew the model, and was judged as it stood."""
    broken: list[str]
    messages: list[dict[str, Any]]


def attempt(
    workbench: Workbench[Any], suite: Suite[Any], errand: EvalTask[Any], model: Model, turns: int
) -> Verdict:
    """Nobody answers approvals, so whatever needs one stays undone."""
    user = User.objects.get(username=errand.account)
    document = documents_of(user, workbench.name)[0]
    for tool, arguments in errand.before:
        perform_or_raise(user, document, tool, **arguments)

    invariants, broken = InvariantCheck(suite, document), list[str]()
    conversation = Conversation(model, SYSTEM, [{"role": "user", "content": errand.prompt}])
    too_long = False
    for _turn in range(turns):
        tools = workbench.open(user, document.pk, origin=Origin.API).tools()
        try:
            calls = conversation.ask([tool.descriptor() for tool in tools])
        except TooLong:
            calls, too_long = [], True
        if not calls:
            break
        for call in calls:
            body = call.arguments or "{}"
            reply = run(workbench, document.pk, call.name, body, user=user, origin=Origin.API)
            broken += invariants.after(reply, sent=call.arguments)
            conversation.tell(call, reply.for_a_model())

    records = document.calls.filter(origin=Origin.API).order_by("pk")
    logged = [(record.action, log.reply_of(record)) for record in records]
    ending = Ending(workbench.open(user, document.pk).state, logged)
    return Verdict(
        errand=f"{workbench.name}.{errand.name}",
        finished=bool(logged) and errand.finished(ending),
        too_long=too_long,
        broken=[*broken, *invariants.at_the_end()],
        messages=conversation.messages,
    )
