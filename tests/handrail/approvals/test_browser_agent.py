"""Once a session has made a WebMCP call, a click no longer shows that the person is there."""

import pytest
from django.test import Client

from handrail.accounts.models import Invitation
from handrail.agents.models import Connection, Level
from handrail.approvals.models import Approval, Batch, ProofRule
from handrail.changes.models import Change
from handrail.history.models import Document
from handrail.pages.approvals import presence
from tests.support import Agent, person

PASSWORD = "a long test password"


@pytest.fixture
def tab(agent):
    agent.user.set_password(PASSWORD)
    agent.user.save()
    return Agent(agent.user, agent.document, page=True)


@pytest.fixture
def marked(tab):
    assert tab.post("read_notes", handrail_origin="webmcp").status == "ok"
    return tab


def approve(client, parked, **proof):
    client.post(parked.data["url"], {"answer": "approve", **proof})
    return Approval.objects.get(call=parked.data["call"]).given_by


def test_with_no_agent_in_the_session_a_click_is_enough(marked):
    phone = Client()
    phone.post("/accounts/login/", {"login": "owner", "password": PASSWORD})
    assert approve(phone, marked("publish_notes")) == "click"


@pytest.mark.parametrize("origin", ["webmcp", "page", "inspector"])
def test_whatever_origin_the_call_claims_its_card_takes_the_password(marked, origin):
    parked = marked.post("publish_notes", handrail_origin=origin)
    assert 'value="approve"' not in marked.client.get(marked.document.get_absolute_url()).text
    assert approve(marked.client, parked) == ""
    assert approve(marked.client, parked, password=PASSWORD) == "password"


def test_accepting_a_batch_takes_the_password(marked):
    proposer = Agent(marked.user, marked.document, level=Level.PROPOSE)
    url, form = proposer("add_line", text="a").data["url"], {"answer": "accept", "steps": 1}
    marked.client.post(url, form)
    assert Batch.objects.get().status == "pending"
    marked.client.post(url, {**form, "password": PASSWORD})
    assert Batch.objects.get().given_by == "password"


def test_the_agent_can_give_itself_no_other_way_in(marked):
    person("owner", "admin")
    browser, tokens = marked.client, Connection.objects.count()
    browser.post("/accounts/agents/", {"name": "Mine", "level": 3, "days": 1})
    browser.post(f"/notebook/{marked.document.pk}/members/", {"role": "owner"})
    assert (Connection.objects.count(), Invitation.objects.count()) == (tokens, 0)
    for path in ("/admin/accounts/user/", "/accounts/data/", "/accounts/password/set/"):
        assert browser.get(path).url == presence.url(path)


def test_someone_with_no_password_cannot_be_given_a_passkey_by_the_agent(agent):
    tab = Agent(agent.user, agent.document, page=True)
    tab.post("read_notes", handrail_origin="webmcp")
    page = tab.client.post("/accounts/passkeys/", {"made": "{}"}, follow=True)
    assert "First confirm that it is you" in page.text


def test_a_confirmation_lasts_until_the_agents_next_call_and_approves_nothing(marked):
    browser, asking = marked.client, presence.url("/accounts/data/")
    assert browser.post(asking, {"password": "a guess"}).status_code == 200
    assert browser.post(asking, {"password": PASSWORD}).url == "/accounts/data/"
    assert browser.get("/accounts/data/").status_code == 200
    assert approve(browser, marked("publish_notes")) == ""
    marked.post("read_notes", handrail_origin="webmcp")
    assert browser.get("/accounts/data/").url == asking


def test_a_confirmation_lapses(marked, monkeypatch):
    marked.client.post(presence.url("/"), {"password": PASSWORD})
    monkeypatch.setattr(presence, "MAX_AGE_SECONDS", 0)
    assert marked.client.get("/accounts/data/").status_code == 302


def test_a_demo_accounts_card_says_that_it_has_no_password(agent):
    agent.user.is_demo = True
    agent.user.save()
    tab = Agent(agent.user, agent.document, page=True)
    parked = tab.post("publish_notes", handrail_origin="webmcp")
    assert "demo account has no password" in tab.client.get(tab.document.get_absolute_url()).text
    assert approve(tab.client, parked) == "click"


def test_an_open_card_is_redrawn_when_a_password_becomes_required(tab):
    url = tab.document.get_absolute_url()
    tab("publish_notes")
    status = tab.client.get(f"{url}live").json()
    Change.objects.all().delete()
    ProofRule.objects.create(needs="password")
    assert Change.objects.get().user_id == tab.user.pk
    shown = {name: status[name] for name in ("mark", "activity")}
    assert "Confirm that it is you" in tab.client.get(f"{url}live", shown).json()["html"]


def test_the_agent_cannot_delete_the_document(marked):
    form = {"item": f"notebook-{marked.document.pk}"}
    marked.client.post("/documents/delete/", form)
    assert Document.objects.exists()
    marked.client.post(presence.url("/"), {"password": PASSWORD})
    marked.client.post("/documents/delete/", form)
    assert not Document.objects.exists()
