"""The cast and the client that in-process tests share."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Barrier

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client

from handrail.accounts.models import User
from handrail.actions import Reply, workbench_named
from handrail.actions.approving import answer
from handrail.agents import tokens
from handrail.agents.models import Connection
from handrail.approvals.models import Approval, Given

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(path):
    """A file or folder of the public reference data. Skips the test where that is absent."""
    if not (SHARED_DATA / path).exists():
        pytest.skip(f"needs the reference data in ../shared/data/{path}")
    return SHARED_DATA / path


def person(name, *roles):
    user = User.objects.get_or_create(username=name, defaults={"password": "!"})[0]
    user.groups.add(*(Group.objects.get_or_create(name=role)[0] for role in roles))
    return user


def token(user, **access):
    """Keyword arguments are a Connection's: `level`, `workbenches`, `document_ids`."""
    return tokens.issue(Connection(user=user, name="Test agent", **access))


class Agent:
    """Calls one document's tools over HTTP, with a bearer token or as its page."""

    def __init__(self, user, document, *, page=False, **access):
        self.user = user
        self.document = document
        self.base = f"/api/{document.workbench}/{document.pk}"
        if page:
            self.client = Client()
            self.client.force_login(user)
        else:
            self.client = Client(headers={"Authorization": f"Bearer {token(user, **access)}"})

    def __call__(self, tool, /, **arguments):
        return self.post(tool, json.dumps(arguments))

    def ok(self, tool, /, **arguments):
        reply = self(tool, **arguments)
        assert reply.status == "ok", reply.text
        return reply

    def post(self, tool, body="{}", **headers):
        """Headers are named with underscores: `if_match=3`."""
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        url = f"{self.base}/{tool}"
        return as_reply(self.client.post(url, body, "application/json", headers=headers))

    def follow(self, parked):
        return as_reply(self.client.get(f"{self.base}/calls/{parked.data['call']}"))

    def tools(self):
        return [tool["name"] for tool in self.client.get(f"{self.base}/tools").json()]

    @property
    def state(self):
        return workbench_named(self.document.workbench).open(self.user, self.document.pk).state


def as_reply(response):
    return Reply(**response.json(), http_status=response.status_code)


def rules(reply):
    """The ids of the rules that a refusal names."""
    return [fault["rule"] for fault in reply.data["faults"]]


def decide(parked, *, approve=True):
    """Answer the card that a reply waits on, as its person would."""
    assert parked.status == "awaiting_approval", parked.text
    approval = Approval.objects.get(call=parked.data["call"])
    return answer(approval, approve=approve, given_by=Given.CLICK)


def at_once(*functions):
    """Run each function in its own thread, released together, and return their results."""
    start = Barrier(len(functions))

    def go(function):
        start.wait()
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(go, functions))


@dataclass
class Sample:
    """A call that succeeds. `tests/<app>/samples.py` makes one for each action."""

    user: User
    document: object
    arguments: dict = field(default_factory=dict)
