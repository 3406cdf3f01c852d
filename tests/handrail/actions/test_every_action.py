"""What must hold for every action of every workbench, present and to come."""

import json
from importlib import import_module

import pytest
from django.db import transaction
from django.test import Client

from handrail.actions import workbench_named, workbenches
from handrail.history.models import Document
from tests.support import Agent, at_once, decide, person, rules

ACTIONS = [(bench, action) for bench in workbenches() for action in bench.actions.values()]
every_action = pytest.mark.parametrize(
    ("bench", "action"), ACTIONS, ids=[f"{bench.name}.{action.name}" for bench, action in ACTIONS]
)


def sample_for(bench, action):
    package = "tests." + bench.name
    make = getattr(import_module(f"{package}.samples"), action.name, None)
    assert make, f"Add a function {action.name}() to {package}.samples."
    return make()


def stored(document):
    row = Document.objects.get(pk=document.pk)
    return row.version, row.cached_state, row.events.count()


def nodes(schema):
    """Every sub-schema, leaving out mere names of properties."""
    yield schema
    for key, value in schema.items():
        if key == "properties":
            value = list(value.values())
        elif key == "default":
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, dict):
                yield from nodes(child)


@every_action
def test_it_is_a_tool_that_any_host_can_take_or_says_why_not(bench, action):
    assert 0 < len(action.description) <= 500
    if action.withheld is not None:
        assert len(str(action.withheld)) >= 15, "Give the reason as a sentence."
        return
    assert len(action.name) <= 30
    assert action.name not in ("tools", "calls")
    assert action.descriptor()["annotations"]["readOnlyHint"] is (not action.writes)
    for name, argument in action.input_schema["properties"].items():
        assert argument.get("description"), f"Describe the argument {name}."
    for node in nodes(action.input_schema):
        assert not {"$ref", "$defs", "format"} & set(node)
        assert len(node.get("description", "")) <= 150
        assert "properties" not in node or node["additionalProperties"] is False
    published = action.descriptor()["inputSchema"]
    assert set(published["properties"]) == set(action.input_schema["properties"])
    assert all(argument.get("description") for argument in published["properties"].values())
    for node in nodes(published):
        assert not {"oneOf", "const"} & set(node)
        assert node.get("additionalProperties") is not False


@every_action
def test_it_holds_the_rules_of_the_road(site_db, bench, action):
    """One test and not ten, because making the sample is what takes the time."""
    sample = sample_for(bench, action)
    agent = Agent(sample.user, sample.document, page=action.withheld is not None)
    before = stored(sample.document)
    for check in (outsiders, other_roles, absent_tools, bad_input, far_numbers, stale_version):
        check(agent, action, sample.arguments)
        assert stored(sample.document) == before, f"{check.__name__} changed the document"

    repeats(agent, action, sample.arguments)
    document = Document.objects.get(pk=sample.document.pk)
    assert document.version - before[0] in ((0, 1) if action.writes else (0,))
    assert bench.stream.fold(document, document.version) == bench.stream.state_of(document)


def outsiders(agent, action, arguments):
    outsider = person("outsider", "student", "manager", "staff", "teacher", "admin")
    reply = Agent(outsider, agent.document, page=True)(action.name, **arguments)
    assert (reply.http_status, reply.version) == (404, None)
    assert Client().post(f"{agent.base}/{action.name}").status_code == 401

    forger = Client(enforce_csrf_checks=True)
    forger.force_login(agent.user)
    assert forger.post(f"{agent.base}/{action.name}").status_code == 403


def other_roles(agent, action, arguments):
    for role in set(workbench_named(agent.document.workbench).roles) - action.roles:
        member = agent.document.members.create(user=person(f"another-{role}"), role=role)
        other = Agent(member.user, agent.document, page=True)
        assert action.name not in other.tools()
        reply = other(action.name, **arguments)
        assert (reply.http_status, rules(reply)) == (403, ["role"])
        member.delete()


def absent_tools(agent, action, arguments):
    """In this sample's state, whatever is not listed is refused when it is called by name."""
    by_token = Agent(agent.user, agent.document)
    listed = by_token.tools()
    assert (action.name in listed) == (action.withheld is None)
    for name in set(workbench_named(agent.document.workbench).actions) - set(listed):
        reply = by_token.post(name, handrail_origin="page")
        assert rules(reply) in (["absent"], ["role"], ["withheld"]), name
        assert reply.data["faults"][0]["remedy"]


def bad_input(agent, action, arguments):
    reply = agent(action.name, **arguments, no_such_key=1)
    assert (reply.status, reply.http_status) == ("invalid", 422)
    assert "no_such_key" in reply.text
    assert agent.post(action.name, "[]").status == "invalid"
    for name, value in arguments.items():
        wrong = [[value]] if isinstance(value, str | dict) or value is None else {"wrong": value}
        reply = agent(action.name, **{**arguments, name: wrong})
        assert reply.status == "invalid", name
        assert f"`{name}" in reply.text


def far_numbers(agent, action, arguments):
    for name, schema in action.input_schema["properties"].items():
        if any(each.get("type") == "integer" for each in schema.get("anyOf", [schema])):
            for number in (-1, 10**30):
                with transaction.atomic():
                    body = json.dumps({**arguments, name: number})
                    reply = agent.post(action.name, body, prefer="wait=0")
                    transaction.set_rollback(True)
                assert reply.http_status < 500, (name, number)
                assert number > 0 or reply.status in ("invalid", "refused"), name


def stale_version(agent, action, arguments):
    if action.writes:
        version = stored(agent.document)[0]
        reply = agent.post(
            action.name, json.dumps(arguments), if_match=version - 1 if version else 1
        )
        assert (reply.http_status, rules(reply)) == (412, ["stale_version"])


def repeats(agent, action, arguments):
    """Sent twice at once and then again, under one key, it is one call."""
    twin = Agent(agent.user, agent.document, page=action.withheld is not None)

    def send(sender):
        return sender.post(action.name, json.dumps(arguments), idempotency_key="once")

    first, second = at_once(lambda: send(agent), lambda: send(twin))
    assert (first.status, first.version) == (second.status, second.version)
    if first.status == "awaiting_approval":
        assert action.approval, "Declare it with approval=True."
        assert decide(first).status == "ok"
        first = agent.follow(first)
    assert first.status == "ok", first.text
    again = send(agent)
    assert (again.status, again.version) == ("ok", first.version)
    assert agent.document.calls.filter(key="once").count() == 1
    if not action.private:
        assert again == first
    if action.withheld is None:
        assert len(first.text) <= 1800, "Keep a reply near 1,500 characters: use pages."
        known = workbench_named(agent.document.workbench).actions
        assert all(step.tool in known for step in first.next)


def test_every_action_that_agents_get_has_an_openapi_entry(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    for bench, action in ACTIONS:
        entry = paths.get(f"/api/{bench.name}/{{id}}/{action.name}")
        if action.withheld is None:
            body = entry["post"]["requestBody"]["content"]["application/json"]
            assert body["schema"] == action.input_schema
