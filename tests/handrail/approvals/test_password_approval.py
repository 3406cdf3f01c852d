"""Approvals that take a password. Passkeys need a browser: see tests/browser/test_agents.py."""

import pytest

from handrail.agents.models import Connection
from handrail.approvals.models import Approval, ProofRule
from tests.support import Agent

PASSWORD = "a long test password"


@pytest.fixture
def browser(agent):
    agent.user.set_password(PASSWORD)
    agent.user.save()
    ProofRule.objects.create(user=agent.user, needs="password")
    return Agent(agent.user, agent.document, page=True).client


def test_a_click_or_a_wrong_password_approves_nothing(agent, browser):
    url = agent("publish_notes").data["url"]
    assert "needs your password" in browser.post(url, {"answer": "approve"}, follow=True).text
    browser.post(url, {"answer": "approve", "password": "a guess"})
    browser.post(url, {"answer": "approve", "passkey": "{}"})
    assert Approval.objects.get().status == "pending"

    browser.post(url, {"answer": "approve", "password": PASSWORD})
    assert Approval.objects.values_list("status", "given_by").get() == ("approved", "password")


def test_guesses_are_throttled(agent, browser):
    url = agent("publish_notes").data["url"]
    for guess in [*"12345", PASSWORD]:
        browser.post(url, {"answer": "approve", "password": guess})
    assert Approval.objects.get().status == "pending"


def test_declining_takes_no_proof(agent, browser):
    browser.post(agent("publish_notes").data["url"], {"answer": "decline"})
    assert Approval.objects.get().status == "declined"


def test_a_click_can_neither_lower_the_requirement_nor_connect_an_agent(browser):
    before = Connection.objects.count()
    browser.post("/accounts/approvals/", {"needs": "click"})
    browser.post("/accounts/agents/", {"name": "Mine", "level": 3, "days": 1})
    assert (ProofRule.objects.get().needs, Connection.objects.count()) == ("password", before)


def test_an_admins_rule_outranks_the_persons_own(agent, browser):
    ProofRule.objects.create(role="student", needs="passkey")
    url = agent("publish_notes").data["url"]
    page = browser.post(url, {"answer": "approve", "password": PASSWORD}, follow=True)
    assert "needs your passkey" in page.text
    assert Approval.objects.get().status == "pending"
