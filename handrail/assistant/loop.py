"""The agent loop: ask the model, run the calls that it makes, tell it the replies, and repeat.

The panel and `handrail eval` both run it. The model gets the person's words, the tools that exist
now and their replies, and nothing else.
"""

import json
from collections.abc import Sequence
from concurrent import futures
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from handrail.actions import Reply, Status, Viewer, Workbench
from handrail.actions.run import run
from handrail.actions.tool_schema import size
from handrail.agents.models import Connection
from handrail.assistant import instructions, parsing
from handrail.assistant.model import (
    Completion,
    Model,
    Nonsense,
    NoResponseFormat,
    NoToolsParameter,
    TooLong,
)
from handrail.assistant.names import Names
from handrail.assistant.request import Request, room_of
from handrail.assistant.transcript import Exchange, Step, ToolCall
from handrail.db import pool
from handrail.history.models import Origin

MAX_STEPS = 12
MAX_CALLS = 40
MAX_REPEATS = 2
MAX_RETRIES = 3
"""For one exchange: of a request that was too long, or whose response could not be read."""
TICK_SECONDS = 0.3


class OutOfSteps(Exception):
    """The model went on calling tools, and gave no answer."""


class Observer:
    """Whoever runs the loop. Any method may raise, to end it."""

    def asking(self) -> None:
        """A request is about to be sent."""

    def writing(self, words: str) -> None:
        """Called a few times a second, until the response has ended."""

    def calling(self, call: ToolCall) -> None:
        """The call is about to be run."""

    def replied(self, call: ToolCall, reply: Reply) -> None:
        """It may wait for a suspended call, and settle it again with its outcome."""


@dataclass
class Loop:
    model: Model
    workbench: Workbench[Any]
    document_id: int
    agent: Connection
    exchange: Exchange
    """Its steps are added as they happen, so they stand however the loop ends."""
    observer: Observer
    earlier: Sequence[Exchange] = ()
    max_steps: int = MAX_STEPS

    _room: int = field(init=False)
    _retries: int = field(init=False, default=0)
    _repeats: int = field(init=False, default=0)
    _made: dict[tuple[str, str], str] = field(init=False, default_factory=dict)
    """What to answer if each call is made again."""
    """The calls that would give nothing new: the last write, and all that came after it."""

    def run(self) -> None:
        """Returns once the model has answered. Raises ModelError or OutOfSteps if it does not."""
        self._room = room_of(self.model)
        names = Names(self.workbench.people(self._view()))
        self.earlier = [_with_handles(each, names) for each in self.earlier]
        while self._may_call():
            self.exchange.steps.append(step := self._ask(names, with_tools=True))
            if not step.calls:
                return
            self._run_all(step.calls)
        if (step := self._ask(names, with_tools=False)).calls:
            raise OutOfSteps
        self.exchange.steps.append(step)

    def _may_call(self) -> bool:
        within = len(self.exchange.steps) < self.max_steps and len(self.exchange.calls) < MAX_CALLS
        return within and self._repeats < MAX_REPEATS

    def _view(self) -> Viewer[Any]:
        self.agent.refresh_from_db()  # It may have been revoked, or given another level.
        return self.workbench.open(
            self.agent.user, self.document_id, origin=Origin.ASSISTANT, agent=self.agent
        )

    def _ask(self, names: Names, *, with_tools: bool) -> Step:
        viewer = self._view()
        request = Request(
            self.model,
            _system(viewer, names),
            viewer.now,
            viewer.tools(),
            self.earlier,
            _with_handles(self.exchange, names),
            may_call=with_tools,
            note="" if with_tools else instructions.WRAP_UP,
        )
        while True:
            body = request.body(self._room)
            try:
                return parsing.step_of(self._complete(body))
            except NoToolsParameter:
                self.model = request.model = replace(self.model, tools_in_prompt=True)
            except NoResponseFormat:
                self.model = request.model = replace(self.model, takes_response_format=False)
            except (TooLong, Nonsense) as error:
                self._retries += 1
                if self._retries > MAX_RETRIES:
                    raise
                if isinstance(error, TooLong):
                    self._room = min(self._room, size(body)) * 2 // 3
                elif with_tools:
                    request.note = instructions.UNREADABLE

    def _complete(self, body: dict[str, Any]) -> Completion:
        self.observer.asking()
        completion = Completion()
        with pool.released():
            future = import_module("handrail.assistant.client").start(self.model, body, completion)
        try:
            pending = {future}
            while pending:
                with pool.released():
                    pending = futures.wait(pending, TICK_SECONDS).not_done
                self.observer.writing(parsing.words_so_far(completion))
        finally:
            future.cancel()
        future.result()
        return completion

    def _run_all(self, calls: list[ToolCall]) -> None:
        """The later calls of a response were written on the assumption that the earlier work."""
        failed = repeated = False
        for call in calls:
            if failed:
                call.result = instructions.SKIPPED
            elif len(self.exchange.calls) >= MAX_CALLS:
                call.result = instructions.TOO_MANY
            elif _identity(call) in self._made:
                call.result, repeated = self._made[_identity(call)], True
            else:
                failed = not self._run(call)
        self._repeats += repeated

    def _run(self, call: ToolCall) -> bool:
        """Whether it succeeded, or has joined a batch of proposals."""
        self._view()
        self.observer.calling(call)
        reply = run(
            self.workbench,
            self.document_id,
            call.name,
            call.arguments,
            user=self.agent.user,
            origin=Origin.ASSISTANT,
            agent=self.agent,
            key=call.key,
            wait=0,
        )
        call.settle(reply)
        self.observer.replied(call, reply)
        succeeded = call.status == Status.OK or call.proposed
        if succeeded and self.workbench.actions[call.name].writes:
            self._made.clear()
        if_repeated = instructions.REPEATED if succeeded else instructions.REPEATED_FAILURE
        self._made[_identity(call)] = if_repeated
        return succeeded


def _system(viewer: Viewer[Any], names: Names) -> str:
    workbench = viewer.workbench
    role = workbench.roles[viewer.member.role]
    system = instructions.SYSTEM.format(app=workbench.title, role=role)
    if guidance := workbench.guidance(viewer):
        system += f"\n{guidance}"
    example = next((each.handle for each in names.people), None)
    return system + (instructions.HANDLES.format(example=example) if example else "")


def _with_handles(exchange: Exchange, names: Names) -> Exchange:
    sent = exchange.model_copy(deep=True)
    for call in sent.calls:
        call.result = names.in_reply(call.result)
    return sent


def _identity(call: ToolCall) -> tuple[str, str]:
    try:
        return call.name, json.dumps(json.loads(call.arguments), sort_keys=True)
    except (ValueError, RecursionError):
        return call.name, call.arguments
