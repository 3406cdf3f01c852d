"""/mcp on a real site, through the SDK's own client."""

import json
from collections import defaultdict

import pytest
from mcp_types import ElicitResult

from handrail.actions import workbenches
from handrail.transports.mcp.tools import Envelope
from tests.mcp_client import connect
from tests.support import rules


@pytest.fixture
def notes(site):
    return site.person("student").create("notebook", "Notes")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_that_lists_once_can_call_a_tool_that_appears_later(site, notes, mode):
    with connect(site, notes.person.token, mode=mode) as mcp:
        listed = mcp.tools()
        assert "unlock_notes" in listed
        assert "rename_notes" not in listed

        refused = mcp.result("unlock_notes")
        assert refused.is_error
        assert "Lock the notebook first." in refused.content[0].text
        assert mcp("count_words").text == "0 words."
        mcp("lock_notes")
        parked = mcp("unlock_notes")
        assert parked.status == "awaiting_approval"
        assert f"{site.url}/approvals/" in parked.text


def test_a_caller_sees_and_runs_only_the_tools_of_their_roles(site, notes):
    reader = site.person()
    reader.join(notes, "reader")
    with connect(site, reader.token) as mcp:
        assert set(mcp.tools()) == {"list_documents", "read_notes", "check_call", "cancel_call"}
        assert rules(mcp("add_line", text="a")) == ["role"]
        assert rules(mcp("solve_roster")) == ["unknown_tool"]
    with connect(site, notes.person.token) as mcp:
        assert rules(mcp("rename_notes", text="a")) == ["withheld"]


def test_a_document_must_be_named_once_there_are_two(site, notes):
    other = notes.person.create("notebook", "Other")
    strangers = site.person("student").create("notebook")
    with connect(site, notes.person.token) as mcp:
        listed = mcp("list_documents").data["documents"]
        assert [row["id"] for row in listed] == [notes.id, other.id]
        assert f"{other.id}: notebook" in mcp("add_line", text="a").text
        assert rules(mcp("read_notes", document=strangers.id)) == ["not_found"]
        assert mcp("add_line", text="a", document=other.id).status == "ok"
        assert mcp("list_actions", document=other.id).next[0].arguments["document"] == other.id
    assert notes.ok("read_notes").data["lines"] == []


def test_keys_and_versions_hold_as_they_do_over_http(site, notes):
    with connect(site, notes.person.token) as mcp:
        first, again = (mcp("add_line", text="a", idempotency_key="k") for _ in range(2))
        assert (first.status, again) == ("ok", first)
        assert rules(mcp("add_line", text="b", if_version=0)) == ["stale_version"]
        assert mcp("add_line", text=3).status == "invalid"


def test_a_listener_hears_of_changes_until_it_is_revoked(site, notes):
    with connect(site, notes.person.token) as mcp, mcp.listening() as next_change:
        notes.ok("lock_notes")
        assert next_change() is not None
        assert mcp.tools()["unlock_notes"].meta == {"handrail/existsFor": [notes.id]}
        revoke = "revoking.revoke(User.objects.get(username=name).connections.all())"
        site.python(f"from handrail.actions import revoking; {revoke}", name=notes.person.name)
        assert next_change() is None


def test_a_stranger_is_pointed_to_oauth_and_a_foreign_host_is_refused(site, notes):
    stranger = site.request("POST", "/mcp", "{}", {"Authorization": "Bearer wrong"})
    assert stranger.status == 401
    assert "/.well-known/oauth-protected-resource/mcp" in stranger.headers["WWW-Authenticate"]
    assert notes.person.request("POST", "/mcp", "{}", host="other.example").status == 403
    assert notes.person.request("POST", "/mcp", "{}", origin="https://other.example").status == 403


@pytest.mark.parametrize("name", ["student", "manager", "staff", "teacher"])
def test_each_demo_accounts_tools_fit_a_small_host(site, name):
    with connect(site, site.account(name).token) as mcp:
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in mcp.tools().values()]
    assert 1 < len(tools) <= 100
    assert len(json.dumps(tools, separators=(",", ":"), ensure_ascii=False).encode()) <= 65_536


def test_tools_that_share_a_name_share_their_arguments():
    """MCP has one tool for each name, and adds arguments of its own."""
    schemas = defaultdict(list)
    for bench in workbenches():
        for action in bench.actions.values():
            if action.withheld is None:
                assert not set(Envelope.model_fields) & set(action.input.model_fields), action.name
                schemas[action.name].append(action.input_schema)
    assert [name for name, all_ in schemas.items() if any(s != all_[0] for s in all_)] == []


def test_a_client_that_lists_once_starts_a_document_and_works_in_it(site):
    with connect(site, site.person("student").token) as mcp:
        listed = mcp.tools()
        assert {"create_document", "add_line", "add_course"} <= set(listed)
        assert mcp("add_line", text="a").next[0].arguments == {"workbench": "notebook"}
        assert rules(mcp("create_document", title="Notes")) == ["which_workbench"]
        assert rules(mcp("create_document", title="Week", workbench="rota")) == ["role"]
        wanted = {"title": "Notes", "workbench": "notebook", "idempotency_key": "k"}
        first, again = (mcp("create_document", **wanted) for _ in range(2))
        assert mcp("list_documents").data["documents"] == [first.data] == [again.data]
        assert mcp("add_line", text="a").status == "ok"


APPROVE = """
    from handrail.actions.approving import answer
    from handrail.approvals.models import Approval, Given
    answer(Approval.objects.get(call__document=id), approve=True, given_by=Given.CLICK)
"""


@pytest.mark.parametrize(
    ("mode", "action", "asked", "status"),
    [
        ("auto", "accept", 1, "ok"),
        ("auto", "decline", 1, "awaiting_approval"),
        ("legacy", "accept", 0, "awaiting_approval"),
    ],
)
def test_a_client_that_opens_links_is_asked_to_open_the_card(
    site, notes, mode, action, asked, status
):
    links = []

    async def open_link(context, params):
        links.append(params.url)
        if action == "accept":
            site.python(APPROVE, id=notes.id)
        return ElicitResult(action=action)

    with connect(site, notes.person.token, mode=mode, elicitation_callback=open_link) as mcp:
        assert mcp("publish_notes").status == status
    assert [link.startswith(f"{site.url}/approvals/") for link in links] == [True] * asked
    assert site.python("result = Document.objects.get(pk=id).calls.count()", id=notes.id) == 1
