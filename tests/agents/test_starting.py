"""Starting a document over the API."""

from functools import partial

import pytest
from django.test import Client

from handrail.agents.models import Ceiling, Level
from handrail.history.models import Document
from tests.support import as_reply, at_once, person, rules, token


@pytest.fixture
def ada(site_db):
    return person("ada", "student")


def client_of(user, **access):
    return Client(headers={"Authorization": f"Bearer {token(user, **access)}"})


def start(client, app="notebook", key="", body=None):
    body = {"title": " Notes "} if body is None else body
    return client.post(f"/api/{app}/", body, "application/json", headers={"Idempotency-Key": key})


@pytest.mark.parametrize(
    ("app", "role", "tool"),
    [
        ("planner", "student", "plan_status"),
        ("rota", "manager", "describe_roster"),
        ("mastery", "teacher", "get_course"),
        ("lessonplan", "teacher", "read_lesson_plan"),
    ],
)
def test_it_starts_a_document_that_the_agent_can_use(site_db, app, role, tool):
    client = client_of(person("ada", role))
    response = start(client, app)
    started = response.json()
    assert (response.status_code, started) == (201, {"id": started["id"], "title": "Notes"})
    read = client.post(f"/api/{app}/{started['id']}/{tool}", {}, "application/json")
    assert read.json()["status"] == "ok"


def test_a_key_has_one_effect_and_the_person_sees_the_call(ada):
    clients = [client_of(ada), client_of(ada)]
    first, second = at_once(*(partial(start, client, key="k") for client in clients))
    assert first.json() == second.json()
    assert rules(as_reply(start(clients[0], "planner", key="k"))) == ["idempotency_key"]
    assert Document.objects.count() == 1
    browser = Client()
    browser.force_login(ada)
    assert "Start a document" in browser.get("/accounts/agents/").text
    assert browser.get(Document.objects.get().get_absolute_url()).status_code == 200


@pytest.mark.parametrize(
    ("app", "access", "rule"),
    [
        ("rota", {}, "role"),
        ("notebook", {"level": Level.READ}, "level"),
        ("notebook", {"level": Level.PROPOSE}, "level"),
        ("planner", {}, "level"),
        ("notebook", {"workbenches": ["planner"]}, "scope"),
        ("notebook", {"document_ids": [1]}, "scope"),
    ],
)
def test_role_level_ceiling_and_scope_all_hold(ada, app, access, rule):
    Ceiling.objects.create(workbench="planner", level=Level.PROPOSE)
    refusal = as_reply(start(client_of(ada, **access), app))
    assert (refusal.http_status, rules(refusal), Document.objects.count()) == (403, [rule], 0)


def test_bad_input_and_strangers_start_nothing(ada):
    client = client_of(ada)
    titles = [" ", "x" * 201, "a\0", 3]
    for body in [{}, "[", {"title": "a", "more": 1}, *({"title": title} for title in titles)]:
        assert start(client, body=body).status_code == 422, body
    assert start(Client()).status_code == 401
    assert not Document.objects.exists()
