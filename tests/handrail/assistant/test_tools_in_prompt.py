"""A model that gets its tools in the prompt, and is held to one call by `response_format`."""

import json

import pytest
from jsonschema import Draft202012Validator

from handrail.actions import workbench_named
from handrail.assistant import parsing, tool_listing
from handrail.assistant.model import Completion
from handrail.assistant.response_format import one_call
from tests.model_server import fail, say
from tests.notebook.actions import notebook


@pytest.fixture(autouse=True)
def _in_prompt(settings):
    settings.MODEL_TOOLS = "prompt"


def written(name, **arguments):
    return json.dumps({"name": name, "arguments": arguments})


ADD, ANSWER = say(written("add_line", text="one")), say(written("tell_user", message="Added."))


def lines(chat):
    return notebook.open(chat.user, chat.document.pk).state.lines


def allows(response_format, name, **arguments):
    schema = response_format["json_schema"]["schema"]
    return Draft202012Validator(schema).is_valid({"name": name, "arguments": arguments})


def test_the_answer_is_written_as_a_call_and_shown_as_words(chat):
    shown = chat.ask("Add one", ADD, ANSWER)
    assert (chat.turn.status, lines(chat), chat.document.calls.count()) == ("answered", ["one"], 1)
    assert ("Added." in shown, "tell_user" in shown) == (True, False)


def test_the_answer_streams_without_its_json():
    whole = written("tell_user", message='Say "hi"\nto 민수.')
    drafts = [parsing.words_so_far(Completion(whole[:end])) for end in range(len(whole) + 1)]
    assert all('Say "hi"\nto 민수.'.startswith(draft) for draft in drafts)
    assert ("Say" in drafts, drafts[-1]) == (True, 'Say "hi"\nto 민수.')


def test_an_answer_that_was_written_before_its_calls_result_is_dropped(chat):
    both = say(written("add_line", text="one"), written("tell_user", message="Guessed."))
    assert "Guessed." not in chat.ask("Add one", both, ANSWER)
    assert chat.document.calls.count() == 1


def test_an_answer_with_no_words_is_asked_for_again(chat):
    assert "Added." in chat.ask("Add one", ADD, say(written("tell_user", message=3)), ANSWER)


def test_a_server_that_refuses_the_format_is_asked_without_it(chat, model):
    assert "Added." in chat.ask("Add one", fail(422), ADD, say("Added."))
    assert ["response_format" in each for each in model.requests] == [True, False, False]


def test_after_repeats_only_the_answer_is_allowed_and_the_prompt_stays_the_same(chat, model):
    chat.ask("Add one", ADD, ADD, ADD, ANSWER)
    first, last = model.requests[0], model.requests[-1]
    assert allows(first["response_format"], "add_line", text="one")
    assert not allows(last["response_format"], "add_line", text="one")
    assert allows(last["response_format"], "tell_user", message="Added.")
    assert first["messages"][0] == last["messages"][0]


def test_a_tool_that_was_misused_is_described_in_full(chat, model):
    chat.ask("Add one", say(written("add_line")), ADD, ANSWER)
    full = tool_listing.full_signature(notebook.actions["add_line"])
    assert [full in each["messages"][-1]["content"] for each in model.requests] == [0, 1, 0]


def test_the_format_holds_names_and_types_and_leaves_ranges_to_the_call():
    held = one_call([workbench_named("planner").actions["add_course"]])
    assert allows(held, "add_course", course="A", term=-1, credits=3)
    assert not allows(held, "add_course", course="A", term="3")
    assert not allows(held, "add_course", course="A")
    assert not allows(held, "add_courses", course="A", term=3)


@pytest.mark.parametrize("app", ["planner", "rota", "mastery", "lessonplan"])
def test_the_briefest_signature_names_every_argument(app):
    tools = list(workbench_named(app).actions.values())
    for tool, line in zip(tools, tool_listing.signatures(tools, room=0), strict=True):
        assert tool.name != "tell_user"
        for name in tool.input_schema["properties"]:
            assert f"{name}{'?' * (name not in tool.input_schema.get('required', ()))}: " in line
