"""One run of random calls on one document."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from importlib import import_module
from typing import Any

from django.test import Client

from benchmarks.random_arguments import Arguments
from handrail.accounts.models import User
from handrail.actions import Action, Next, Reply, Status, batch_review, log, workbench_named
from handrail.actions.approving import answer
from handrail.actions.wording import unquoted
from handrail.agents import tokens
from handrail.agents.models import Connection, Level
from handrail.approvals.models import Approval, Batch, Given
from handrail.evals.invariants import InvariantCheck
from handrail.evals.task import Suite
from handrail.history.models import Document
from tests.plain_words import jargon, tools_on_pages

CALLS_AN_EPISODE = 100
BAD_SHARE = 0.25
VALUE = re.compile(r'"([^"]*)"[,\]}]')


@dataclass
class Actor:
    user: User
    role: str
    weight: int
    agent: Client
    page: Client


class Episode:
    def __init__(
        self, app: str, suite: Suite[Any], arguments: Arguments, outcomes: Counter[tuple[str, str]]
    ) -> None:
        self.workbench, self.arguments, self.outcomes = workbench_named(app), arguments, outcomes
        self.dice = arguments.dice
        self.suggested: list[Next] = []
        self.typed = ""
        """Every text that was sent as a value. A refusal may quote it."""
        self.opening: tuple[User, Next] | None = None
        self.document = self._start()
        self.invariants = InvariantCheck(suite, self.document)
        self.actors = self._cast()

    def play(self, calls: int) -> Iterator[str]:
        """Yields each rule that is broken."""
        actor, weights = self.actors[0], [each.weight for each in self.actors]
        for _ in range(calls):
            if self.dice.random() < 0.3:
                [actor] = self.dice.choices(self.actors, weights)
            action, body = self._choose(actor)
            if self.opening:
                (user, step), self.opening = self.opening, None
                actor = next(each for each in self.actors if each.user == user)
                action, body = self.workbench.actions[step.tool], json.dumps(step.arguments)
            by_page = action.withheld is not None and self.dice.random() < 0.9
            reply = self._send(actor.page if by_page else actor.agent, action, body)
            faults = [*self.invariants.after(reply, sent=None if by_page else body)]
            if settled := self._settle(reply):
                faults += self.invariants.after(settled, sent=None if by_page else body)
            self.outcomes[f"{self.workbench.name}.{action.name}", (settled or reply).status] += 1
            yield from (f"{actor.role} {action.name} {body[:300]}: {fault}" for fault in faults)
            if not Document.objects.filter(pk=self.document.pk).exists():
                return  # A learner may delete their record.
        yield from self.invariants.at_the_end()
        yield from self._faults_of_pages()
        yield from self._jargon()

    def _faults_of_pages(self) -> Iterator[str]:
        """Whatever state the calls left, each member's page still opens."""
        for actor in {each.role: each for each in self.actors}.values():
            actor.page.raise_request_exception = False
            response = actor.page.get(self.document.get_absolute_url(), follow=True)
            if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
                yield f"a server error on the page of {self.workbench.name}'s {actor.role}"

    def _jargon(self) -> Iterator[str]:
        """People read cards and controls' refusals, so those hold no word meant for agents."""
        calls = self.document.calls.filter(action__in=tools_on_pages()).exclude(status=Status.OK)
        shown = [message.text for call in calls for message in log.reply_of(call).messages]
        for approval in Approval.objects.filter(call__document=self.document):
            shown += [approval.card.title, *approval.card.changes, *approval.card.lifted]
        for text in set(shown):
            if any(word not in self.typed for word in jargon(unquoted(text))):
                yield f"a person would read: {text[:300]}"

    def _start(self) -> Document:
        """The demo's document, one made of a user's kind of data, or one in a rare state."""
        name, draw = self.workbench.name, self.dice.random()
        samples = import_module(f"tests.{name}.samples")
        if draw < 0.2:
            return Document.objects.filter(workbench=name).earliest("pk")
        if draw < 0.5 and (makers := getattr(samples, "USERS_DOCUMENTS", ())):
            return Document.objects.get(pk=self.dice.choice(makers)().pk)
        action = self.dice.choice(list(self.workbench.actions))
        sample = getattr(samples, action)()
        self.arguments.note_success(sample.arguments)
        self.arguments.examples[action] = sample.arguments
        self.suggested = [Next(tool=action, arguments=sample.arguments)]
        self.opening = sample.user, self.suggested[0]
        return Document.objects.get(pk=sample.document.pk)

    def _cast(self) -> list[Actor]:
        """A member in each role, and agents with lower levels for the one with the most tools."""
        members = self.document.members
        kind = self.workbench.kind_of(members.earliest("pk").role)
        for role in self.workbench.kinds.get(kind, self.workbench.roles):
            if not members.filter(role=role).exists():
                members.create(user=User.objects.create(username=f"demo-{role}"), role=role)
        cast = [(member, Level.ACT) for member in members.order_by("pk")]
        tools = Counter(role for each in self.workbench.actions.values() for role in each.roles)
        busiest = max((member for member, _ in cast), key=lambda member: tools[member.role])
        cast += [(busiest, Level.PROPOSE), (busiest, Level.READ)]
        actors = []
        for member, level in cast:
            secret = tokens.issue(Connection(user=member.user, name="Random agent", level=level))
            page = Client(headers={"Host": "localhost"})
            page.force_login(member.user)
            agent = Client(headers={"Host": "localhost", "Authorization": f"Bearer {secret}"})
            weight = tools[member.role] * (4 if level == Level.ACT else 1)
            actors.append(Actor(member.user, member.role, weight, agent, page))
        return actors

    def _choose(self, actor: Actor) -> tuple[Action, str]:
        dice, actions = self.dice, self.workbench.actions
        if self.suggested and dice.random() < 0.4:
            step = dice.choice(self.suggested)
            action, given = actions[step.tool], step.arguments
        else:
            own = [action for action in actions.values() if actor.role in action.roles]
            action = dice.choice(own if own and dice.random() < 0.9 else list(actions.values()))
            example = self.arguments.examples.get(action.name, {})
            given = {name: value for name, value in example.items() if dice.random() < 0.7}
        arguments = {**self.arguments.sensible(action.input_schema), **given}
        bad = dice.random() < BAD_SHARE
        return action, self.arguments.spoiled(arguments) if bad else json.dumps(arguments)

    def _send(self, client: Client, action: Action, body: str) -> Reply:
        url = f"/api/{self.workbench.name}/{self.document.pk}/{action.name}"
        headers = {}
        if self.dice.random() < 0.05:
            headers["Idempotency-Key"] = str(self.dice.randrange(5))
        if self.dice.random() < 0.05:
            headers["If-Match"] = str(max(0, self.invariants.version - self.dice.randrange(2)))
        self.typed += " ".join(VALUE.findall(body))
        response = client.post(url, body, "application/json", headers=headers)
        reply = Reply(**response.json(), http_status=response.status_code)
        if reply.status == Status.OK or reply.next:
            self.suggested = reply.next
        if reply.status == Status.OK:
            self.arguments.read(reply.data)
            self.arguments.examples[action.name] = json.loads(body or "{}")
            self.arguments.note_success(self.arguments.examples[action.name])
        return reply

    def _settle(self, reply: Reply) -> Reply | None:
        """Answer the card or the batch that the reply waits on, or for a while leave it."""
        if reply.status != Status.AWAITING_APPROVAL or not reply.data:
            return None
        yes = self.dice.random() < 0.7
        if "batch" not in reply.data:
            return answer(
                Approval.objects.get(call=reply.data["call"]), approve=yes, given_by=Given.CLICK
            )
        batch = Batch.objects.get(pk=reply.data["batch"])
        if yes and self.dice.random() < 0.5:
            batch_review.accept(batch, steps_shown=batch.proposals.count(), given_by=Given.CLICK)
            return reply
        return None
