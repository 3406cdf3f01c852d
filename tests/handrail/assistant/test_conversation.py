"""The assistant as one more connected agent, and a conversation as its person's own."""

import json
import subprocess
import sys
from datetime import timedelta
from threading import Event

import pytest
from django.test import Client
from django.utils import timezone

from handrail.actions import batch_review, revoking
from handrail.actions.approving import answer
from handrail.agents.models import Ceiling, Connection, Level
from handrail.approvals.models import Approval, Batch, Given
from handrail.assistant import answering, conversation
from handrail.assistant.answering import start
from handrail.assistant.models import Assistant, Turn
from handrail.db import pool
from handrail.personal.erasing import erase
from handrail.personal.exporting import export
from tests.handrail.assistant.chat import Chat
from tests.model_server import say, use
from tests.notebook.actions import notebook
from tests.services import PATIENCE, wait_for
from tests.site import ROOT
from tests.support import Agent, person, token


def offered(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def test_it_has_an_agents_tools_and_its_calls_are_logged_as_its_own(chat, model):
    before = Agent(chat.user, chat.document).tools()
    shown = chat.ask("Lock it", use("lock_notes"), use("rename_notes", text="x"), say("Locked."))
    assert offered(model.requests[0]) == before
    assert offered(model.requests[1]) == Agent(chat.user, chat.document).tools() != before
    logged = chat.document.calls.order_by("pk").values_list("origin", "agent__name", "status")
    assert list(logged) == [("assistant", "Handrail's assistant", s) for s in ("ok", "refused")]
    assert "Lock done" in shown
    assert chat.document.title not in model.heard


def test_a_browser_cannot_claim_its_origin(chat):
    Agent(chat.user, chat.document, page=True).post("lock_notes", handrail_origin="assistant")
    assert chat.document.calls.get().origin == "page"


def test_the_site_says_when_an_answer_used_no_tool_or_changed_nothing(chat):
    assert chat.ask("Add one", say("Added!")).endswith("the site has checked none of it.")
    assert chat.ask("Add", use("read_notes"), say("Added!")).endswith("Nothing was changed.")


def test_a_ceiling_binds_it(chat, model):
    Ceiling.objects.create(level=Level.READ)
    assert "refused" in chat.ask("Add one", use("add_line", text="one"), say("I may not."))
    assert "add_line" not in offered(model.requests[0])
    assert "allows at most: Read" in chat.state["notes"]


def test_its_proposals_wait_for_a_review_whose_outcome_it_learns(chat, model):
    chat.post(do="set_level", level=Level.PROPOSE)
    shown = chat.ask("Add one", use("add_line", text="one"), say("Proposed."))
    assert shown.endswith("Nothing has changed yet.")
    assert batch_review.accept(Batch.objects.get(), steps_shown=1, given_by=Given.CLICK)
    assert "Add a line done" in chat.ask("And now?", say("Accepted."))
    assert "only proposed" not in json.dumps(model.requests[-1])


@pytest.mark.parametrize(("approve", "told"), [(True, "0 lines"), (False, "The person declined")])
def test_it_waits_for_a_card_and_is_told_the_answer(chat, model, monkeypatch, approve, told):
    def person_answers(seconds):
        assert "Publish awaiting approval" in chat.shown
        answer(Approval.objects.get(), approve=approve, given_by=Given.CLICK)

    monkeypatch.setattr(pool, "sleep", person_answers)
    chat.ask("Publish", use("publish_notes"), say("I see."))
    assert told in model.last_message
    assert "/approvals/" not in model.heard


def test_stop_withdraws_a_waiting_card(chat, monkeypatch):
    monkeypatch.setattr(pool, "sleep", lambda seconds: chat.post(do="stop"))
    assert chat.ask("Publish", use("publish_notes")).endswith("Stopped. Nothing was changed.")
    assert Approval.objects.get().status != Approval.Status.PENDING


def test_revoking_it_ends_its_turn_and_it_returns_at_the_same_level(chat, monkeypatch):
    chat.post(do="set_level", level=Level.PROPOSE)
    monkeypatch.setattr(pool, "sleep", lambda seconds: revoking.revoke(Connection.objects.all()))
    assert "lost its access" in chat.ask("Publish", use("publish_notes"))
    chat.ask("Hello", say("Hello."))
    assert (chat.turn.status, Connection.objects.live().get().level) == ("answered", Level.PROPOSE)


@pytest.fixture
def threads(model, monkeypatch):
    """Turns run as on a real site. Their connections are closed before the database is dropped."""
    monkeypatch.setattr(answering, "start", start)
    yield
    free = [pool._free.get(timeout=PATIENCE) for _ in range(pool.CONNECTIONS)]
    for each in free:
        if each:
            each.close()
        pool._free.put(each)


def test_waiting_turns_hold_no_connection_and_stop_hangs_up(site_db, model, threads):
    model.otherwise = say("So far", Event())
    people = [person(f"p{number}", "student") for number in range(pool.CONNECTIONS + 1)]
    chats = [Chat(model, each, notebook.create(each, "Notes")) for each in people]
    for chat in chats:
        chat.post(do="send", text="Hello", key="1")
    wait_for(lambda: all("So far" in chat.shown for chat in chats))
    assert "still answering" in chats[0].ask("Again")
    for chat in chats:
        chat.post(do="stop")
    wait_for(lambda: all(chat.turn.status == "stopped" for chat in chats))
    assert model.hung_up.wait(PATIENCE)
    assert "So far Stopped." in chats[0].shown


def test_a_turn_whose_process_died_is_ended(chat, monkeypatch):
    monkeypatch.setattr(answering, "start", lambda turn, model: None)
    chat.ask("Hello")
    assert chat.state["running"]
    Turn.objects.update(seen_at=timezone.now() - conversation.SILENCE)
    assert "restart of this site" in chat.shown
    assert not chat.state["running"]


def test_a_message_that_is_sent_twice_is_answered_once(chat, model):
    for _ in range(2):
        chat.ask("Hello", say("Hello."), key="same")
    assert (Turn.objects.count(), len(model.requests)) == (1, 1)


@pytest.mark.parametrize(("text", "problem"), [(" ", "Write a message"), ("x" * 4001, "Shorten")])
def test_an_empty_or_huge_message_is_not_sent(chat, model, text, problem):
    assert problem in chat.ask(text)
    assert model.requests == []


def test_the_allowance_is_for_a_day_and_an_admin_can_raise_one_persons(chat, model, settings):
    settings.MODEL_ALLOWANCE, model.otherwise = 1, say("Yes.")
    chat.ask("One")
    chat.post(do="clear")
    assert "no messages left" in chat.ask("Two")
    admin = Client()
    admin.force_login(person("root", "admin"))
    admin.post(f"/admin/assistant/assistant/{Assistant.objects.get().pk}/change/", {"allowance": 2})
    assert "Yes." in chat.ask("Two")
    assert "no messages left" in chat.ask("Three")
    Assistant.objects.update(day=timezone.localdate() - timedelta(days=1))
    assert "Three" in chat.ask("Three")


def test_a_conversation_is_its_persons_alone(chat, model):
    chat.ask("My own words", say("Yes."))
    chat.document.members.create(user=(bob := person("bob")), role="reader")
    assert "My own words" not in Chat(model, bob, chat.document).ask("Hello", say("Hello."))
    assert "My own words" not in json.dumps(model.requests[-1]) + export(bob)
    bearer = Client(headers={"Authorization": f"Bearer {token(chat.user)}"})
    assert bearer.get(chat.url).status_code == 403

    assert "My own words" in export(chat.user)
    erase([bob])
    assert [turn.user for turn in Turn.objects.all()] == [chat.user]


def test_only_the_sites_own_key_is_sent(chat, model, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant for another server")
    chat.ask("One", say("Yes."))
    settings.MODEL_KEY = "ours"
    chat.ask("Two", say("Yes."))
    assert [each.get("Authorization") for each in model.headers] == [None, "Bearer ours"]


def test_with_no_model_the_panel_says_how_to_connect_an_agent(chat, settings):
    page = chat.document.get_absolute_url()
    assert "go to the model default at 127.0.0.1" in chat.client.get(page).text
    settings.MODEL_URL = ""
    html = chat.client.get(page).text
    assert ("Ask the assistant" in html, f"{settings.SITE_URL}/mcp" in html) == (False, True)
    assert chat.post(do="send", text="Hello", key="1").status_code == 404


def test_no_process_imports_the_client_library_as_it_starts():
    code = "import sys, config.asgi, config.urls; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
