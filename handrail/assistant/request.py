"""Turning a conversation into a request that fits the model's context."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from handrail.actions import Action, Status
from handrail.actions.reply import UNFINISHED
from handrail.actions.tool_schema import size
from handrail.assistant import instructions, tool_listing
from handrail.assistant.model import Message, Model
from handrail.assistant.response_format import one_call
from handrail.assistant.transcript import Exchange, Step, ToolCall

BYTES_A_TOKEN = 3
"""An estimate, since servers share no way to count. If one objects, the loop asks for less."""
TOOLS_SHARE = 0.6
SIGNATURES_SHARE = 0.2
SHORT_RESULT_CHARACTERS = 200
MAX_REMINDER_CHARACTERS = 300


def response_tokens(model: Model) -> int:
    return min(model.context // 8, 4096)


def room_of(model: Model) -> int:
    """In bytes."""
    return (model.context - response_tokens(model)) * BYTES_A_TOKEN


@dataclass
class Request:
    model: Model
    system: str
    now: datetime
    tools: Sequence[Action]
    earlier: Sequence[Exchange]
    current: Exchange
    may_call: bool = True
    note: str = ""
    """The loop's own last word to the model."""

    def body(self, room: int) -> dict[str, Any]:
        """The oldest exchanges go first, and then the detail of this one's older results."""
        in_prompt = self.model.tools_in_prompt
        body: dict[str, Any] = {}
        if self.tools and self.may_call and not in_prompt:
            misused = _misused(self.current.calls)
            functions = tool_listing.functions(self.tools, int(room * TOOLS_SHARE), misused)
            body["tools"] = [{"type": "function", "function": each} for each in functions]
        if in_prompt or self.model.repeatable:
            body |= {"temperature": 0, "max_tokens": response_tokens(self.model)}
        system = self._system(room)
        said = self._fitting(room - size(body) - len(system.encode()))
        if in_prompt and self.model.takes_response_format:  # It takes none of the context.
            body["response_format"] = one_call(self.tools if self.may_call else ())
        return body | {"messages": _alternating([{"role": "system", "content": system}, *said])}

    def _system(self, room: int) -> str:
        """What changes comes last, so that a server can reuse its work on the rest."""
        parts = [self.system]
        if self.model.tools_in_prompt:
            listed = tool_listing.signatures(self.tools, int(room * SIGNATURES_SHARE))
            parts.append(instructions.TOOLS_IN_PROMPT.format(tools="\n".join(listed)))
        return "\n\n".join([*parts, instructions.TODAY.format(today=f"{self.now:%A, %Y-%m-%d}")])

    def _reminder(self) -> str:
        """After a long result, a small model has lost sight of what it was asked."""
        calls = self.current.steps[-1].calls
        worked = all(call.status in (Status.OK, *UNFINISHED) for call in calls)
        reminder = instructions.AFTER_SUCCESS if worked else instructions.AFTER_FAILURE
        misused = [tool for tool in self.tools if tool.name in _misused(calls)]
        prompt = self.current.prompt[:MAX_REMINDER_CHARACTERS]
        return "\n".join(
            [*map(tool_listing.full_signature, misused), reminder.format(prompt=prompt)]
        )

    def _fitting(self, room: int) -> list[Message]:
        in_prompt = self.model.tools_in_prompt
        current = self.current.model_copy(deep=True)
        note = self.note or (self._reminder() if in_prompt and current.steps else "")
        last = [{"role": "user", "content": note}] if note else []
        older = [call for step in current.steps[:-1] for call in step.calls]
        while size(said := [*messages(current, in_prompt=in_prompt), *last]) > room and older:
            _shorten(older.pop(0))
        room -= size(said)
        for exchange in reversed(self.earlier):
            forms = (_closed(messages(each, in_prompt=in_prompt)) for each in _forms(exchange))
            if not (fitting := next((form for form in forms if size(form) <= room), None)):
                break
            said, room = [*fitting, *said], room - size(fitting)
        return said


def messages(exchange: Exchange, *, in_prompt: bool) -> list[Message]:
    render = _in_prompt if in_prompt else _native
    steps = (message for step in exchange.steps for message in render(step))
    return [{"role": "user", "content": exchange.prompt}, *steps]


def _native(step: Step) -> Iterator[Message]:
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": _json_of(c)}}
        for c in step.calls
    ]
    yield {"role": "assistant", "content": step.text, **({"tool_calls": calls} if calls else {})}
    for call in step.calls:
        yield {"role": "tool", "tool_call_id": call.id, "content": _result(call)}


def _in_prompt(step: Step) -> Iterator[Message]:
    if not step.calls:
        yield _written(instructions.ANSWER, {instructions.ANSWER_TEXT: step.text})
    for call in step.calls:
        yield _written(call.name, json.loads(_json_of(call)))
        yield {
            "role": "user",
            "content": instructions.RESULT_IN_PROMPT.format(result=_result(call)),
        }


def _written(name: str, arguments: object) -> Message:
    call = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    return {"role": "assistant", "content": call}


def _misused(calls: Sequence[ToolCall]) -> set[str]:
    return {call.name for call in calls if call.status == Status.INVALID}


def _result(call: ToolCall) -> str:
    return call.result or instructions.NOT_RUN


def _json_of(call: ToolCall) -> str:
    """Servers refuse a conversation that holds arguments which are not a JSON object."""
    try:
        parsed = json.loads(call.arguments)
        size(parsed)  # An escaped half of a surrogate pair parses, and cannot be sent.
    except (ValueError, RecursionError):
        return "{}"
    return call.arguments if isinstance(parsed, dict) else "{}"


def _forms(exchange: Exchange) -> Iterator[Exchange]:
    yield exchange
    shorter = exchange.model_copy(deep=True)
    for call in shorter.calls:
        _shorten(call)
    yield shorter


def _shorten(call: ToolCall) -> None:
    if len(call.result) > SHORT_RESULT_CHARACTERS:
        call.result = call.result[:SHORT_RESULT_CHARACTERS] + instructions.SHORTENED


def _closed(said: list[Message]) -> list[Message]:
    """So that the model does not take up a request that was stopped, or that failed."""
    ending = {"role": "assistant", "content": instructions.NO_ANSWER}
    return said if said[-1]["role"] == "assistant" else [*said, ending]


def _alternating(said: list[Message]) -> list[Message]:
    """Many chat templates refuse a user's message that follows another, or a tool's."""
    merged = said[:1]
    for message in said[1:]:
        if message["role"] == "user" and merged[-1]["role"] in ("user", "tool"):
            merged[-1]["content"] += "\n\n" + message["content"]
        else:
            merged.append(message)
    return merged
