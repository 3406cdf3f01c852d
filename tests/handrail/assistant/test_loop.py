"""The loop against models and servers that behave badly."""

import json
from threading import Event

import pytest

from handrail.actions import workbench_named
from handrail.actions.tool_schema import compact, size
from handrail.assistant import instructions, loop, tool_listing
from handrail.assistant.request import BYTES_A_TOKEN, TOOLS_SHARE
from tests.model_server import Response, fail, say, use, use_all
from tests.notebook.actions import notebook
from tests.services import free_port

ADD = ("add_line", '{"text": "one"}')
WRITTEN = '{"name": "add_line", "arguments": {"text": "one"}}'


def lines(chat):
    return notebook.open(chat.user, chat.document.pk).state.lines


@pytest.mark.parametrize(
    ("response", "status", "words"),
    [
        (fail(500), "unreachable", "is down"),
        (fail(429), "over_rate", "rate limit"),
        (fail(401, "Wrong key sk-secret"), "rejected", "Ask the admin"),
        (Response(body="<html>A web page</html>"), "rejected", "Ask the admin"),
        (fail(400, "It exceeds the context size."), "too_long", "too long"),
        (
            say("Half of an ans", finish=None),
            "cut_off",
            "Half of an ans The model's answer was cut",
        ),
        (use_all(ADD, finish=None), "cut_off", "cut off"),
        (use_all(ADD, finish="length"), "cut_off", "cut off"),
        (say(""), "nonsense", "could not be understood"),
        (say('<tool_call>[{"name": '), "nonsense", "could not be understood"),
        (say("la " * 20_000), "nonsense", "could not be understood"),
        (say(Event()), "too_slow", "too long to answer"),
    ],
)
def test_a_failure_is_named_and_changes_nothing(chat, model, settings, response, status, words):
    model.otherwise = response
    settings.MODEL_TIMEOUT = 0.2 if status == "too_slow" else 60
    shown = chat.ask("Add one")
    assert (chat.turn.status, lines(chat)) == (status, [])
    assert words in shown
    assert shown.endswith("Nothing was changed.")
    assert "sk-secret" not in shown
    assert len(model.requests) <= 1 + loop.MAX_RETRIES


def test_a_server_that_is_down_costs_no_allowance(chat, settings):
    settings.MODEL_URL = f"http://127.0.0.1:{free_port()}/v1"
    assert "cannot be reached" in chat.ask("Hello")
    assert "today: 100." in chat.state["notes"]


def test_a_failure_after_a_change_says_that_the_change_stands(chat):
    shown = chat.ask("Add one", use_all(ADD), fail(500))
    assert "Add a line done" in shown
    assert (shown.endswith("The steps marked as done stand."), lines(chat)) == (True, ["one"])


def test_a_repeated_call_is_not_run_and_the_tools_are_then_taken_away(chat, model):
    chat.ask("Add one", *[use_all(ADD)] * 3, say("Added."))
    assert (chat.turn.status, chat.document.calls.count()) == ("answered", 1)
    assert "tools" not in model.requests[-1]
    assert instructions.REPEATED in model.last_message


def test_a_repeated_call_that_failed_is_not_said_to_have_been_made(chat, model):
    chat.ask("Add one", *[use("add_line")] * 2, say("It was not added."))
    assert instructions.REPEATED_FAILURE in model.last_message


def test_a_read_may_be_repeated_after_a_change(chat):
    chat.ask("Add one", use("read_notes"), use_all(ADD), use("read_notes"), say("Added."))
    assert chat.document.calls.count() == 3


def test_a_model_that_never_answers_is_stopped(chat, model):
    model.otherwise = lambda request: use("add_line", text=str(len(model.requests)))
    assert "kept using tools" in chat.ask("Go on")
    assert (len(lines(chat)), len(model.requests)) == (loop.MAX_STEPS, loop.MAX_STEPS + 1)


def test_calls_that_were_written_after_one_that_fails_are_not_run(chat, model):
    chat.ask("Add", use_all(("add_line", "{not json"), ADD), say("I could not."))
    *_, asked, first, second = model.requests[-1]["messages"]
    assert [call["function"]["arguments"] for call in asked["tool_calls"]] == ["{}", ADD[1]]
    assert (first["tool_call_id"], second["content"]) == ("id0", instructions.SKIPPED)
    assert lines(chat) == []


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>[{WRITTEN}]",
        f"<think>Hm.</think>I will.\n<tool_call>\n{WRITTEN}\n</tool_call>Result: done",
        f"```json\n{WRITTEN}\n```",
    ],
)
def test_a_server_with_no_tools_parameter_gets_them_in_the_prompt(chat, model, text):
    shown = chat.ask("Add one", fail(400, "It does not support tools"), say(text), say("Added."))
    assert (lines(chat), "add_line" in shown, "Hm." in shown) == (["one"], False, False)
    last = model.requests[-1]
    assert "tools" not in last
    assert "add_line(text: string" in last["messages"][0]["content"]
    assert [each["role"] for each in last["messages"]] == ["system", "user", "assistant", "user"]
    assert "request was: Add one" in model.last_message


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_calls_are_told_apart_where_a_server_does_not_number_them(chat, index):
    calls = [
        {**index, "id": text, "function": {"name": "add_line", "arguments": {"text": text}}}
        for text in ("one", "two")
    ]
    chat.ask("Add two", say({"tool_calls": calls}), say("Added."))
    assert lines(chat) == ["one", "two"]


def test_a_call_that_is_only_quoted_is_not_run(chat):
    assert WRITTEN in chat.ask("How?", say(f"A program would send {WRITTEN}."))
    assert lines(chat) == []


def test_a_server_that_does_not_stream_works_too(chat):
    whole = json.dumps({"choices": [{"message": {"content": "Hello\u0000 \ud800there."}}]})
    assert "Hello there." in chat.ask("Hi", Response(body=whole))


def test_the_oldest_exchanges_go_when_the_context_is_full(chat, model, settings):
    settings.MODEL_CONTEXT = 2048
    for number in range(5):
        chat.ask(f"Message {number}. " + "x" * 900, say("Yes."))
    sent = compact(model.requests[-1])
    assert len(sent) < 2048 * BYTES_A_TOKEN
    assert ("Message 0" in sent, "Message 3" in sent, "Message 4" in sent) == (False, True, True)


def test_it_asks_for_less_when_the_server_says_that_it_is_too_long(chat, model):
    chat.ask("Earlier. " + "x" * 3000, say("Yes."))
    chat.ask("Now", fail(400, "maximum context length is 1024 tokens"), say("Fine."))
    assert ["Earlier." in json.dumps(each) for each in model.requests[1:]] == [True, False]
    assert chat.turn.status == "answered"


@pytest.mark.parametrize("app", ["planner", "rota", "mastery", "lessonplan"])
def test_every_roles_tools_fit_a_context_of_8k_and_none_is_left_out(app):
    bench, room = workbench_named(app), int(7168 * BYTES_A_TOKEN * TOOLS_SHARE)
    for role in bench.roles:
        tools = [each for each in bench.actions.values() if each.is_tool_for(role, 3)]
        listed = tool_listing.functions(tools, room)
        assert size(listed) <= room + len(tools) + 2, role
        for tool, function in zip(tools, listed, strict=True):
            assert set(function["parameters"]["properties"]) == set(tool.input_schema["properties"])
