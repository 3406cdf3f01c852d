"""Turning a conversation into a request that fits the model's context."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from handrail.actions import Action, Status
from handrail.actions.tool_schema import compact, size
from handrail.assistant import instructions, tool_listing
from handrail.assistant.model import Message, Model
from handrail.assistant.transcript import Exchange, Step, ToolCall

BYTES_A_TOKEN = 3
"""An estimate, since servers share no way to count. If one objects, the loop asks for less."""
TOOLS_SHARE = 0.6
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
    tools: Sequence[Action]
    earlier: Sequence[Exchange]
    current: Exchange
    note: str = ""
    """The loop's own last word to the model."""

    def body(self, room: int) -> dict[str, Any]:
        """The oldest exchanges go first, and then the detail of this one's older results."""
        misused = {call.name for call in self.current.calls if call.status == Status.INVALID}
        functions = tool_listing.functions(self.tools, int(room * TOOLS_SHARE), misused)
        body: dict[str, Any] = {}
        system, in_prompt = self.system, self.model.tools_in_prompt
        if functions and in_prompt:
            system += instructions.TOOLS_IN_PROMPT.format(tools=compact(functions))
            body["stop"] = ["</tool_call>"]
        elif functions:
            body["tools"] = [{"type": "function", "function": each} for each in functions]
        if in_prompt or self.model.repeatable:
            body |= {"temperature": 0, "max_tokens": response_tokens(self.model)}
        said = self._fitting(room - size(body) - len(system.encode()))
        return body | {"messages": _alternating([{"role": "system", "content": system}, *said])}

    def _fitting(self, room: int) -> list[Message]:
        in_prompt = self.model.tools_in_prompt
        current = self.current.model_copy(deep=True)
        older = [call for step in current.steps[:-1] for call in step.calls]
        while size(said := messages(current, in_prompt=in_prompt)) > room and older:
            _shorten(older.pop(0))
        if self.note:
            said.append({"role": "user", "content": self.note})
        elif in_prompt and current.steps:
            prompt = current.prompt[:MAX_REMINDER_CHARACTERS]
            said[-1]["content"] += instructions.AFTER_RESULTS_IN_PROMPT.format(prompt=prompt)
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
        yield {"role": "assistant", "content": step.text}
        return
    calls = [{"name": c.name, "arguments": json.loads(_json_of(c))} for c in step.calls]
    written = json.dumps(calls, ensure_ascii=False)
    yield {"role": "assistant", "content": f"<tool_call>{written}</tool_call>"}
    told = (
        instructions.RESULT_IN_PROMPT.format(name=c.name, result=_result(c)) for c in step.calls
    )
    yield {"role": "user", "content": "\n\n".join(told)}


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
