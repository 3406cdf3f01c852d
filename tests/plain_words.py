"""Finding words that are meant for agents in text that a person reads."""

import re
from functools import cache
from pathlib import Path

from handrail.actions import workbenches

MARKS = [
    r"`\w[^`\n]*`",
    r"\bcall (?:it )?again\b",
    r"\[untrusted text",
    r"Tools that (?:now exist|went)",
    r"""\w: \[?["{]\w+"[:\]]""",
    r"\bo[0-9a-f]{9,}\b",
]


@cache
def pattern():
    """Tools' and arguments' names that are not also ordinary words, and the marks of agents' text.

    JavaScript can use it too.
    """
    names = set()
    for workbench in workbenches():
        for action in workbench.actions.values():
            names |= {action.name, *_arguments(action.input_schema)}
    coined = sorted(name for name in names if "_" in name)
    return "|".join([rf"\b(?:{'|'.join(coined)})\b", *MARKS])


@cache
def tools_on_pages():
    """The actions that a template or a script names. Only agents meet the others' refusals."""
    root = Path(__file__).resolve().parents[1]
    files = [*root.glob("templates/**/*.html"), *root.glob("static/**/*.js")]
    quoted = {word for file in files for word in re.findall(r"[\"'](\w+)[\"']", file.read_text())}
    return sorted(quoted & {name for each in workbenches() for name in each.actions})


def jargon(text):
    return re.findall(pattern(), text, re.IGNORECASE)


def _arguments(schema):
    if isinstance(schema, list):
        for each in schema:
            yield from _arguments(each)
    elif isinstance(schema, dict):
        yield from schema.get("properties", {})
        yield from (each for each in schema.get("enum", ()) if isinstance(each, str))
        yield from _arguments(list(schema.values()))
