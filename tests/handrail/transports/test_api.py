"""The API's side of a call: who is calling, keys, versions, bad input and the log."""

from datetime import date
from typing import Annotated, Literal

import pytest
from django.test import Client
from pydantic import Field

from handrail.actions import Input, Invalid
from handrail.actions.schema import input_schema
from handrail.actions.validation import validate
from tests.notebook.actions import notebook
from tests.support import Agent, as_reply, at_once, person, rules


def test_a_reply_has_the_five_public_fields(agent):
    response = agent.client.post(f"{agent.base}/add_line", {"text": "a"}, "application/json")
    assert list(response.json()) == ["status", "text", "data", "version", "next"]
    assert response["ETag"] == '"1"'


def test_a_person_lists_only_their_own_documents(agent):
    notebook.create(person("other"), "Not mine")
    listed = agent.client.get("/api/notebook/").json()
    assert listed == [{"id": agent.document.pk, "title": "Notes"}]


def test_a_wrong_token_is_told_to_sign_in(agent):
    client = Client(enforce_csrf_checks=True, headers={"Authorization": "Bearer wrong"})
    reply = as_reply(client.post(f"{agent.base}/read_notes"))
    assert (reply.http_status, rules(reply)) == (401, ["sign_in"])


def test_an_unknown_tool_gets_the_nearest_names(agent):
    reply = agent("add_lines")
    assert reply.http_status == 404
    assert "The nearest are: add_line," in reply.text


def test_a_tool_with_no_arguments_gives_its_one_right_call(agent):
    (step,) = agent("read_notes", question="{}").next
    assert (step.tool, step.arguments) == ("read_notes", {})
    assert agent("add_line", question="{}").next == []


def test_a_reply_names_the_tools_that_came_and_went(agent):
    text = agent.ok("lock_notes").text
    assert "Tools that now exist: unlock_notes." in text
    assert "Tools that went: add_line, lock_notes." in text


def test_an_absent_tool_says_what_would_unlock_it(agent):
    assert "Lock the notebook first." in agent("unlock_notes").text


def test_a_key_cannot_be_used_for_another_request(agent):
    agent.post("add_line", '{"text": "a"}', idempotency_key="k")
    assert agent.post("add_line", '{ "text":"a" }', idempotency_key="k").status == "ok"
    assert rules(agent.post("add_line", '{"text": "b"}', idempotency_key="k")) == [
        "idempotency_key"
    ]
    assert agent.state.lines == ["a"]


def test_of_two_writers_who_saw_one_version_one_wins(agent):
    writers = [
        lambda text=text: agent.post("add_line", f'{{"text": "{text}"}}', if_match='"0"')
        for text in "ab"
    ]
    assert sorted(reply.http_status for reply in at_once(*writers)) == [200, 412]
    assert len(agent.state.lines) == 1


def test_racing_writers_lose_nothing(agent):
    replies = at_once(*(lambda n=n: agent("add_line", text=str(n)) for n in range(6)))
    assert sorted(reply.version for reply in replies) == [1, 2, 3, 4, 5, 6]
    assert sorted(agent.state.lines) == list("012345")


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "null",
        '{"text": "\\u0000"}',
        '{"text": "\0"}',
        '{"text": "\\ud800"}',
        "[" * 50_000,
        b"\xff",
    ],
    ids=["cut", "null", "escaped NUL", "NUL", "surrogate", "deep", "not UTF-8"],
)
def test_a_body_that_cannot_be_read_is_invalid(agent, body):
    assert agent.post("add_line", body).http_status == 422


def test_a_header_that_cannot_be_read_is_named(agent):
    assert "If-Match" in agent.post("lock_notes", if_match="latest").text
    assert not agent.state.locked


def test_a_browser_cannot_claim_the_origins_that_a_token_proves(agent):
    page = Agent(agent.user, agent.document, page=True)
    for claim in ("webmcp", "inspector", "mcp"):
        page.post("read_notes", handrail_origin=claim)
    agent.post("read_notes", handrail_origin="page")
    origins = agent.document.calls.order_by("pk").values_list("origin", flat=True)
    assert list(origins) == ["webmcp", "inspector", "page", "api"]


def test_a_private_call_leaves_no_text_in_the_log(agent):
    page = Agent(agent.user, agent.document, page=True)
    assert "hush" in page.ok("rename_notes", text="hush").text
    assert "hush" not in str(list(agent.document.calls.values()))


def test_an_agent_cannot_read_back_a_call_that_was_withheld_from_it(agent):
    Agent(agent.user, agent.document, page=True).ok("rename_notes", text="hush")
    number = agent.document.calls.get().pk
    assert agent.client.get(f"{agent.base}/calls/{number}").status_code == 404
    assert rules(agent("check_call", call=number)) == ["unknown_call"]


def test_a_member_cannot_read_another_members_call(agent):
    parked = agent("publish_notes")
    reader = agent.document.members.create(user=person("reader"), role="reader").user
    assert Agent(reader, agent.document).follow(parked).http_status == 404


class Cover(Input):
    kind: Literal["cover"]
    people: Annotated[int, Field(ge=1, le=9)]


class Leave(Input):
    kind: Literal["leave"]
    title: str
    day: date | None = None


class Rules(Input):
    rules: list[Annotated[Cover | Leave, Field(discriminator="kind")]]


def test_every_fault_in_nested_input_is_listed_with_what_would_do():
    with pytest.raises(Invalid) as raised:
        validate(Rules, '{"rules": [{"kind": "cover", "people": "3", "peple": 1}, {"kind": "x"}]}')
    assert sorted(fault.remedy for fault in raised.value.faults) == [
        "Give a whole number (at least 1, at most 9).",
        "Give one of: 'cover', 'leave'.",
        "The arguments are: people, kind.",
    ]


def test_a_published_schema_is_written_out_in_full():
    schema = input_schema(Rules)
    leave = schema["properties"]["rules"]["items"]["oneOf"][1]["properties"]
    assert leave["title"] == {"type": "string"}
    assert leave["day"]["anyOf"][0] == {"type": "string", "pattern": r"^\d{4}-\d{2}-\d{2}$"}
    assert "$defs" not in str(schema)
