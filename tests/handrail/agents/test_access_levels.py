"""How far a connected agent may go: its documents, its level, and the institution's ceiling."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from handrail.agents.models import Ceiling, Connection, Level
from tests.notebook.actions import notebook
from tests.support import Agent, decide, rules


def page_of(agent):
    return Agent(agent.user, agent.document, page=True)


def test_a_token_made_on_the_page_is_shown_once_and_stored_as_a_hash(agent):
    browser = page_of(agent).client
    form = {"name": "Desk", "level": Level.READ, "days": 30, "documents": [agent.document.pk]}
    secret = browser.post("/accounts/agents/", form).context["token"]
    assert secret not in str(list(Connection.objects.values()))
    assert secret not in browser.get("/accounts/agents/").text

    agent.client = Client(headers={"Authorization": f"Bearer {secret}"})
    agent.ok("read_notes")
    assert f"<li>{notebook.actions['read_notes'].title} " in browser.get("/accounts/agents/").text


@pytest.mark.parametrize("scope", [{"document_ids": [0]}, {"workbenches": ["planner"]}])
def test_a_document_outside_its_scope_does_not_exist(agent, scope):
    scoped = Agent(agent.user, agent.document, **scope)
    assert scoped("read_notes").http_status == 404
    assert scoped.client.get(f"{scoped.base}/tools").status_code == 404
    assert scoped.client.get("/api/notebook/").json() == []


def test_a_reading_agent_neither_sees_nor_runs_a_write(agent):
    reader = Agent(agent.user, agent.document, level=Level.READ)
    assert "add_line" not in reader.tools()
    assert rules(reader("add_line", text="a")) == ["level"]
    reader.ok("read_notes")


def test_an_expired_token_is_a_stranger(agent):
    Connection.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert agent("read_notes").http_status == 401


def test_revoking_works_at_once_even_on_a_call_that_is_parked(agent):
    parked = agent("publish_notes")
    page_of(agent).client.post(f"/accounts/agents/{Connection.objects.get().pk}/revoke/")
    assert agent("read_notes").http_status == 401
    assert rules(decide(parked)) == ["cancelled"]


def test_the_lowest_ceiling_binds_agents_and_not_the_person(agent):
    Ceiling.objects.create(role="teacher", level=Level.READ)
    Ceiling.objects.create(workbench="planner", level=Level.READ)
    agent.ok("add_line", text="no ceiling applies")

    Ceiling.objects.create(level=Level.ACT)
    Ceiling.objects.create(role="student", workbench=notebook.name, level=Level.READ)
    page = page_of(agent)
    assert rules(agent("lock_notes")) == ["level"]
    assert rules(page.post("lock_notes", handrail_origin="webmcp")) == ["level"]
    page.ok("lock_notes")


def test_no_token_can_approve_review_or_widen_its_access(agent):
    agent.ok("lock_notes")
    card = agent("unlock_notes").data["url"]
    attempts = {
        card: {"answer": "approve"},
        "/proposals/1/": {"answer": "accept", "steps": 1},
        "/accounts/agents/": {"name": "Mine", "level": Level.ACT, "days": 365},
        "/accounts/approvals/": {"needs": "click"},
        "/accounts/passkeys/": {},
    }
    for url, form in attempts.items():
        assert agent.client.post(url, form).url.startswith("/accounts/login/")
    assert agent.state.locked
    assert Connection.objects.count() == 1
