from dataclasses import replace

import pytest
from django.db import connection
from django.utils import timezone

from handrail.actions import card_arguments
from handrail.actions.revoking import revoke
from handrail.agents.models import Connection, Level
from handrail.approvals.models import Approval, Batch
from handrail.history.models import Document
from tests.notebook.actions import notebook
from tests.support import Agent, decide, person, rules


@pytest.fixture
def proposer(agent):
    return Agent(agent.user, agent.document, level=Level.PROPOSE)


@pytest.fixture
def adviser(agent):
    member = agent.document.members.create(user=person("adviser"), role="adviser")
    return Agent(member.user, agent.document, page=True)


def review(who, proposed, answer="accept", steps=None):
    """Open the batch's page as that person, and answer it."""
    browser = Agent(who.user, who.document, page=True).client
    shown = len(browser.get(proposed.data["url"]).context["steps"])
    form = {"answer": answer, "steps": steps or shown}
    return browser.post(proposed.data["url"], form, follow=True)


def test_proposals_build_on_each_other_and_land_as_one_version(agent, proposer):
    first = proposer("add_line", text="two words")
    assert (first.status, first.version) == ("awaiting_approval", 0)
    assert rules(proposer("add_line", text="two words")) == ["repeat"]
    assert "If it is accepted: 2 words." in proposer("count_words").text
    assert proposer.ok("read_notes").data["lines"] == ["two words"]
    assert agent.state.lines == []

    page = review(agent, first)
    assert page.context["rows"] == [([], ["two words"])]
    assert (agent.state.lines, agent.state.words) == (["two words"], 2)
    assert (proposer.follow(first).status, proposer.follow(first).version) == ("ok", 1)
    document = Document.objects.get()
    assert notebook.stream.fold(document, 1) == notebook.stream.state_of(document)


def test_a_declined_batch_changes_nothing_and_cannot_then_be_accepted(agent, proposer):
    proposed = proposer("add_line", text="a")
    review(agent, proposed, "decline")
    review(agent, proposed)
    assert proposer.follow(proposed).status == "declined"
    assert agent.state.lines == proposer.ok("read_notes").data["lines"] == []


def test_a_step_slipped_in_after_the_person_looked_is_not_accepted(agent, proposer):
    proposed = proposer("add_line", text="seen")
    proposer("add_line", text="unseen")
    assert "no longer what you saw" in review(agent, proposed, steps=1).text
    assert agent.state.lines == []


def test_an_outdated_batch_is_checked_again_and_says_what_no_longer_works(agent, proposer):
    proposed = proposer("add_line", text="a")
    proposer("add_line", text="b")
    agent.ok("add_line", text="a")
    review(agent, proposed)
    assert agent.state.lines == ["a"]

    page = review(agent, proposed, "check")
    assert "That line is there." in page.text
    assert page.context["steps"] == [["Added b."]]


def test_what_is_permanent_gets_a_card_of_its_own_after_the_batch(agent, proposer):
    proposed = proposer("add_line", text="a")
    assert rules(proposer("publish_notes")) == ["batch_first"]
    review(agent, proposed)
    assert decide(proposer("publish_notes")).version == 2


def test_a_proposed_undo_waits_for_a_card(agent, proposer):
    agent.ok("add_line", text="a")
    parked = proposer("undo_to", version=0)
    assert Approval.objects.get().card.changes == ["To undo: Added a."]
    assert agent.state.lines == ["a"]
    decide(parked)
    assert agent.state.lines == []


def test_cancelling_a_proposal_withdraws_its_batch(proposer):
    proposer.ok("cancel_call", call=proposer("add_line", text="a").data["call"])
    assert Batch.objects.get().status == "declined"


def test_only_the_owner_accepts_what_an_adviser_proposes(agent, adviser):
    proposed = adviser("add_line", text="a")
    assert review(adviser, proposed).status_code == 403
    reader = agent.document.members.create(user=person("reader"), role="reader").user
    assert (
        Agent(reader, agent.document, page=True).client.get(proposed.data["url"]).status_code == 404
    )

    review(agent, proposed)
    assert agent.document.events.get().author == adviser.user


def test_an_adviser_cannot_approve_their_own_way_round_the_owner(agent, adviser):
    assert rules(adviser("rename_notes", text="Mine now")) == ["level"]
    assert Document.objects.get().title == "Notes"


def test_a_removed_advisers_batch_is_void(agent, adviser):
    proposed = adviser("add_line", text="a")
    agent.document.members.filter(role="adviser").delete()
    owner = Agent(agent.user, agent.document, page=True).client
    assert owner.post(proposed.data["url"], {"answer": "accept", "steps": 1}).status_code == 404


@pytest.mark.parametrize("later", [[], ["c"]])
def test_a_call_that_was_checked_again_and_accepted_says_so(agent, proposer, later):
    proposed = proposer.post("add_line", '{"text": "b"}', if_match=0)
    counted = proposer("count_words")
    agent.ok("add_line", text="a")
    for text in later:
        proposer("add_line", text=text)
    review(agent, proposed, "check")
    assert proposer.follow(proposed).status == "awaiting_approval"

    browser = Agent(agent.user, agent.document, page=True).client
    page = browser.get(proposed.data["url"], follow=True)
    browser.post(page.request["PATH_INFO"], {"answer": "accept", "steps": 2 + len(later)})
    assert agent.state.lines == ["a", *later, "b"]
    assert proposer.follow(counted).status == "ok"
    assert proposer.ok("check_call", call=proposed.data["call"]).data["status"] == "ok"
    assert "Accepted by" in browser.get(proposed.data["url"], follow=True).text


def test_a_batch_of_which_nothing_still_works_is_closed(agent, proposer):
    proposed = proposer("add_line", text="a")
    agent.ok("add_line", text="a")
    assert "Accept all" not in review(agent, proposed, "check").text
    assert rules(proposer.follow(proposed)) == ["repeat"]


@pytest.mark.parametrize("end", [revoke, lambda it: it.update(expires_at=timezone.now())])
@pytest.mark.parametrize("answer", ["accept", "check"])
def test_a_batch_goes_with_its_agents_access(agent, proposer, end, answer):
    proposed = proposer("add_line", text="a")
    end(Connection.objects.filter(level=Level.PROPOSE))
    browser = Agent(agent.user, agent.document, page=True).client
    assert "Proposed changes" not in browser.get(agent.document.get_absolute_url()).text
    page = browser.post(proposed.data["url"], {"answer": answer, "steps": 1}, follow=True).text
    assert "no longer has access" in page
    assert "Accept all" not in page
    assert "no longer what you saw" not in page
    assert agent.state.lines == []


@pytest.mark.parametrize(
    "statement",
    [
        "WITH one AS (SELECT 1) UPDATE history_document SET title = 'Changed'",
        "/* SELECT */ UPDATE history_document SET title = 'Changed'",
        "-- a comment\nupdate history_document set title = 'Changed'",
    ],
)
def test_a_write_of_any_form_waits_for_a_card(agent, proposer, monkeypatch, statement):
    cancelling = notebook.actions["cancel_call"]
    reading = notebook.actions["read_notes"]

    def decide_by_sql(call, args):
        with connection.cursor() as cursor:
            cursor.execute(statement)
        return reading.decide(call, reading.input())

    writing = replace(cancelling, decide=decide_by_sql, any_level=False)
    monkeypatch.setitem(notebook.actions, "cancel_call", writing)
    parked = proposer("cancel_call", call=1)
    assert Document.objects.get().title == "Notes"
    decide(parked)
    assert Document.objects.get().title == "Changed"


def test_a_card_gives_arguments_in_words():
    schema = {"properties": {"most_hours": {"title": "Hours a week"}}}
    given = {"skills": ["bar", "till"], "most_hours": 20, "on_call": True, "note": None}
    assert card_arguments.lines(given, schema) == [
        "Skills: bar, till",
        "Hours a week: 20",
        "On call: Yes",
    ]
