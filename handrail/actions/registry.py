"""Declaring a workbench's actions and tasks, from their functions' signatures."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, get_args, get_type_hints

from django.core.exceptions import ImproperlyConfigured
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel

from handrail.actions.action import Action, Condition, V
from handrail.actions.reply import Answer
from handrail.jobs.queues import Queue
from handrail.jobs.task import A, Q, Running, Task

Decide = TypeVar("Decide", bound=Callable[..., Answer[BaseModel]])


@dataclass(eq=False, kw_only=True)
class Registry(Generic[V]):
    """The base of `Workbench`. `V` is the viewer that its actions' conditions look at."""

    name: str
    """The app's package, and the first part of its routes."""
    roles: Mapping[str, StrOrPromise]
    """A member's possible roles, with their labels. The first is the creator's."""

    actions: dict[str, Action] = field(init=False, default_factory=dict)
    tasks: dict[str, Task[Any, Any]] = field(init=False, default_factory=dict)

    @property
    def owner_role(self) -> str:
        return next(iter(self.roles))

    def action(
        self,
        title: StrOrPromise,
        *,
        writes: bool,
        roles: Collection[str] = (),
        when: Sequence[Condition[V]] = (),
        approval: bool = False,
        withheld: StrOrPromise | None = None,
        private: bool = False,
        untrusted: bool = False,
        text_says_all: bool = False,
        any_level: bool = False,
        adds_only: bool = False,
        shows_to: str = "",
    ) -> Callable[[Decide], Decide]:
        """Declare `def name(call: Call[State], args: In) -> Answer[Out]` as an action.

        Its docstring is the description that agents read.

        title: what the page's control is called.
        writes: whether it may record events or change rows.
        roles: which members may call it; by default the creator's role.
        when: conditions that must all hold for it to exist.
        approval: whether it may ask the person first.
        withheld: why agents do not get it. Only the page's own controls can then run it.
        private: keep its arguments and its reply out of the call log.
        untrusted: its reply may quote what another person wrote.
        text_says_all: the text holds all that `data` does, so WebMCP may leave `data` out.
        any_level: it changes no document, so even an agent that only reads or proposes may run it.
        adds_only: the write never replaces or removes anything, so a host need not warn of it.
        shows_to: the one role whose open pages the write changes, besides its caller's.
        """

        def declare(decide: Decide) -> Decide:
            name = decide.__name__
            if unknown := {*roles, shows_to} - {*self.roles, ""}:
                raise ImproperlyConfigured(f"{name}: {self.name} has no role {unknown.pop()!r}.")
            *_, input_type, answer_type = get_type_hints(decide).values()
            action = Action(
                name=name,
                description=" ".join((inspect.getdoc(decide) or "").split()),
                decide=decide,
                input=input_type,
                output=get_args(answer_type)[0],
                title=title,
                roles=frozenset(roles or [self.owner_role]),
                writes=writes,
                when=when,
                approval=approval,
                withheld=withheld,
                private=private,
                untrusted=untrusted,
                text_says_all=text_says_all,
                any_level=any_level,
                adds_only=adds_only,
                shows_to=shows_to,
            )
            add_once(self.actions, name, action)
            return decide

        return declare

    def task(
        self,
        queue: Queue,
        *,
        reuse: Callable[[Any], bool] = lambda result: False,
        partial: bool = False,
        is_short: Callable[[Any], bool] = lambda question: False,
    ) -> Callable[[Callable[[Q, Running], A]], Task[Q, A]]:
        """Declare `def name(question: Question, job: Running) -> Result` as work for a worker.

        queue: "quick" for a moment, "short" for some seconds, "long" for minutes.
        reuse: whether a result may also answer a later call that asks the same question.
        partial: what it returns after Cancel is still worth having.
        is_short: whether a long task should take only seconds over this question.
        """

        def declare(work: Callable[[Q, Running], A]) -> Task[Q, A]:
            question_type, *_, result_type = get_type_hints(work).values()
            name = work.__name__
            task = Task(name, work, question_type, result_type, queue, reuse, partial, is_short)
            add_once(self.tasks, task.name, task)
            return task

        return declare


def add_once(table: dict[str, Any], name: str, value: object) -> None:
    if name in table:
        raise ImproperlyConfigured(f"{name!r} is declared twice. Rename one of the two.")
    table[name] = value
