"""Reading a model's response. Small models write their calls into the text, in several ways."""

import json
import re
from itertools import takewhile
from typing import Any

from pydantic_core import from_json

from handrail.assistant.instructions import ANSWER, ANSWER_TEXT
from handrail.assistant.model import Completion, CutOff, Nonsense
from handrail.assistant.transcript import Step, ToolCall

_THOUGHT = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
# Untagged JSON is a call only at the start. After words it is an example, and must not be run.
_JSON = r"\A\s*(?:```\w*\s*)?(?:\[\s*)?\{"
_CALLS_BEGIN = re.compile(rf'<tool_call|{_JSON}\s*"name"\s*:\s*"\w+"\s*,\s*"(argument|parameter)s"')
_ANSWER_BEGINS = re.compile(rf'{_JSON}\s*"name"\s*:\s*"{ANSWER}"\s*,\s*"arguments"\s*:')
_BEFORE_A_CALL = re.compile(r"(?:\s|</?tool_call>|```\w*|,)*")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_UNFINISHED = re.compile(rf"(?s:{_JSON}.*)|<\w*$|\b[A-Za-z]+[#-]?\d+$", re.ASCII)


def step_of(completion: Completion) -> Step:
    """Raises unless the response is whole, so that no call of half a response is ever run."""
    text, written = _split(completion.text)
    calls = completion.calls or _calls_in(written)
    if completion.finish_reason in ("length", "content_filter"):
        raise CutOff(f"The model's response ended early: {completion.finish_reason}.")
    if calls and calls[0].name == ANSWER:
        text, written, calls = _answer_in(calls[0].arguments), "", []
    calls = list(takewhile(lambda call: call.name != ANSWER, calls))  # It guesses their results.
    if not calls and (written or not text):
        raise Nonsense("The model gave neither an answer nor a call that can be read.")
    for call in calls:
        call.name, call.id = _storable(call.name)[:128], _storable(call.id)
        call.arguments = _storable(call.arguments).strip() or "{}"
    return Step(text=text, calls=calls)


def words_so_far(completion: Completion) -> str:
    """Without what may be the start of a call, or of a handle: S1 may yet become S12."""
    text, written = _split(completion.text)
    if begun := _ANSWER_BEGINS.match(written):
        text = _answer_in(written[begun.end() :])
    return _UNFINISHED.sub("", text)


def _answer_in(arguments: str) -> str:
    """They may still be arriving. Empty if they cannot be read."""
    try:
        given = from_json(arguments, allow_partial="trailing-strings")
    except ValueError:
        return ""
    text = given.get(ANSWER_TEXT) if isinstance(given, dict) else None
    return _storable(text).strip() if isinstance(text, str) else ""


def _split(text: str) -> tuple[str, str]:
    """The words for the person, and the calls written after them."""
    text = _THOUGHT.sub("", _storable(text))
    start = found.start() if (found := _CALLS_BEGIN.search(text)) else len(text)
    return text[:start].strip(), text[start:]


def _calls_in(text: str) -> list[ToolCall]:
    """Up to the first words after them, which can only be a guess at their results."""
    written: list[Any] = []
    while (text := _BEFORE_A_CALL.sub("", text, count=1)).startswith(("[", "{")):
        try:
            value, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError):
            return []
        written += value if isinstance(value, list) else [value]
        text = text[end:]
    if not all(isinstance(each, dict) and isinstance(each.get("name"), str) for each in written):
        return []
    return [ToolCall(name=_storable(each["name"]), arguments=_arguments(each)) for each in written]


def _arguments(call: dict[str, Any]) -> str:
    given = call.get("arguments") or call.get("parameters") or {}
    return _storable(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
