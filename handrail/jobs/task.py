"""A task: a function from a question to a result, which only workers run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from threading import Event
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from handrail.jobs.queues import Queue

Q = TypeVar("Q", bound=BaseModel)
A = TypeVar("A", bound=BaseModel)


class Progress(BaseModel):
    text: str = ""
    fraction: float | None = None
    data: dict[str, Any] = {}
    """For the app's own page: the best roster so far, say."""


@dataclass
class Running:
    """A task's line to the person who waits. Both methods are cheap, and safe from any thread."""

    document_id: int
    progress: Progress = field(default_factory=Progress)
    stop: Event = field(default_factory=Event)

    def report(self, text: str, fraction: float | None = None, **data: Any) -> None:
        self.progress = Progress(text=text, fraction=fraction, data=data)

    def cancelled(self) -> bool:
        """Ask often, and return at once when it is true."""
        return self.stop.is_set()


@dataclass(frozen=True)
class Task(Generic[Q, A]):
    """See `Workbench.task` for what each field means."""

    name: str
    work: Callable[[Q, Running], A]
    question: type[Q]
    result: type[A]
    queue: Queue
    reuse: Callable[[A], bool]
    partial: bool
    is_short: Callable[[Q], bool]

    @property
    def retries(self) -> int:
        """How often a call starts again, unasked, when an edit overtakes its job."""
        return 0 if self.queue == "long" else 5

    def queue_for(self, question: Q) -> Queue:
        return "short" if self.is_short(question) else self.queue

    def digest(self, question: Q) -> str:
        return sha256(f"{self.name} {question.model_dump_json()}".encode()).hexdigest()


@dataclass
class JobNeeded(Exception):
    """Ends an action's run until a worker has answered the question."""

    task: Task[Any, Any]
    question: BaseModel
