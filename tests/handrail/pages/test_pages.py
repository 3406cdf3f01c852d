"""The shared pages, as the server renders them. tests/browser has what their scripts do."""

import pytest
from django.test import Client
from django.urls import reverse

from handrail.approvals.models import Approval
from tests.notebook.actions import notebook
from tests.support import Agent, person


@pytest.fixture
def owner(site_db):
    user = person("owner", "student")
    return Agent(user, notebook.create(user, "Field notes"), page=True)


@pytest.fixture
def reader(owner):
    user = person("reader")
    owner.document.members.create(user=user, role="reader")
    return Agent(user, owner.document, page=True)


@pytest.fixture
def outsider(owner):
    return Agent(person("outsider"), owner.document, page=True)


def page(agent, path=""):
    response = agent.client.get(agent.document.get_absolute_url() + path)
    assert response.status_code == 200
    return response.text


def mark(agent):
    return agent.client.get(agent.document.get_absolute_url() + "live").json()["mark"]


def test_home_lists_only_ones_own_documents(owner, outsider):
    assert "Field notes" in owner.client.get("/").text
    assert "Field notes" not in outsider.client.get("/").text
    assert "Keep a few lines." in Client().get("/").text


def test_only_a_creator_role_starts_a_document(owner, reader):
    assert "/notebook/new/" not in reader.client.get("/").text
    assert reader.client.post("/notebook/new/", {"title": "Mine"}).status_code == 403
    assert "required" in owner.client.post("/notebook/new/", {"title": " "}).text
    assert "Second" in owner.client.post("/notebook/new/", {"title": "Second"}, follow=True).text


@pytest.mark.parametrize("path", ["", "live", "inspect/add_line"])
def test_an_outsider_gets_404(outsider, path):
    response = outsider.client.get(outsider.document.get_absolute_url() + path)
    assert response.status_code == 404
    assert "Nothing here" in response.text


def test_the_panel_says_why_each_absent_tool_is_absent(owner, reader):
    assert "Lock the notebook first." in page(owner)
    assert "A title may hold a name." in page(owner)
    assert "is not for your role" in page(reader)


def test_a_person_sees_only_their_own_calls(owner, reader):
    owner("add_line", text="x" * 81)
    assert "x" * 81 in page(owner)
    assert "x" * 81 not in page(reader)


def test_a_private_call_shows_no_details(owner):
    owner.ok("rename_notes", text="A secret")
    owner.ok("rename_notes", text="Plain")
    assert "A secret" not in page(owner)
    assert "This call is private" in page(owner)


def test_the_timeline_needs_list_actions_and_stops_undo_at_a_permanent_event(owner, reader):
    owner.ok("add_line", text="one")
    assert "Added one." not in page(reader)
    assert page(owner).count("Undo to here") == 1
    owner.client.post(approval_url(owner("publish_notes")), {"answer": "approve"})
    assert "Undo to here" not in page(owner)


def test_the_page_has_the_viewers_latest_read_from_any_origin(owner, reader):
    Agent(owner.user, owner.document).ok("read_notes")
    assert "api read: 0 lines" in page(owner)
    assert "read: 0 lines" not in page(reader)


def test_the_mark_changes_with_what_the_page_shows_and_not_otherwise(owner, reader):
    before = mark(reader)
    owner.ok("read_notes")
    assert mark(reader) == before
    owner.ok("add_line", text="one")
    assert mark(reader) != before


def approval_url(parked):
    return reverse("approval", args=[Approval.objects.get(call=parked.data["call"]).pk])


def test_a_click_is_never_recorded_as_proof_of_a_person(owner):
    url = approval_url(owner("publish_notes"))
    answered = owner.client.post(url, {"answer": "approve"}, follow=True)
    assert Approval.objects.get().given_by == "click"
    assert "Approved by a click, which does not prove that a person gave it." in answered.text


def test_only_the_callers_own_session_answers_a_card(owner, reader):
    url, yes = approval_url(owner("publish_notes")), {"answer": "approve"}
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(owner.user)
    assert reader.client.post(url, yes).status_code == 404
    assert Agent(owner.user, owner.document).client.post(url, yes).status_code == 302
    assert strict.post(url, yes).status_code == 403
    assert owner.client.post(url, {"answer": "maybe"}).status_code == 400
    assert Approval.objects.get().status == "pending"


def test_an_origin_trial_token_reaches_every_page(owner, settings):
    assert "origin-trial" not in page(owner)
    settings.ORIGIN_TRIAL = "T0KEN"
    card = approval_url(owner("publish_notes"))
    for url in ["/", "/notebook/new/", owner.document.get_absolute_url(), card, "/nowhere/"]:
        assert '<meta http-equiv="origin-trial" content="T0KEN">' in owner.client.get(url).text


def test_every_tool_has_a_form_in_the_inspector(owner):
    for name, action in notebook.actions.items():
        form = page(owner, f"inspect/{name}")
        assert all(f'name="{field}"' in form for field in action.input.model_fields)
        assert f'data-tool="{name}"' in form


def test_a_page_that_fails_gives_the_error_page(owner, monkeypatch):
    monkeypatch.setattr(notebook, "page_context", lambda viewer: 1 / 0)
    owner.client.raise_request_exception = False
    response = owner.client.get(owner.document.get_absolute_url())
    assert response.status_code == 500
    assert "Something broke" in response.text


def test_half_an_emoji_in_a_logged_call_does_not_break_the_page(agent):
    assert agent.post("add_line", '{"text": "\\ud800"}').status == "invalid"
    page = Agent(agent.user, agent.document, page=True).client
    assert page.get(agent.document.get_absolute_url()).status_code == 200
