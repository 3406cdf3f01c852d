"""/mcp on a real site, through the SDK's own client."""

import json
from collections import defaultdict

import pytest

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
    reader = site.person("student")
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
