"""People read labels and names, and never a tool, an argument or "call again".

These tests read the source, so they reach refusals that no other test provokes. The browser tests
and the random agent check what is really shown.
"""

import ast
from pathlib import Path

import pytest
from django.utils.translation.template import templatize

from handrail.actions import workbenches
from tests.notebook.samples import started
from tests.plain_words import jargon
from tests.support import Agent

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ["handrail", "lessonplan", "mastery", "planner", "rota"]
ONLY_AGENTS_REACH = ("handrail/transports/mcp/", "handrail/evals/")


def texts(node, scope):
    """The strings that an expression is made of, following its function's local names."""
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    sources = [node]
    for each in ast.walk(scope):
        if isinstance(each, ast.Assign) and each.lineno <= node.lineno:
            assigned = {n.id for n in ast.walk(each.targets[0]) if isinstance(n, ast.Name)}
            sources += [each.value] if assigned & names else []
    for source in sources:
        for each in ast.walk(source):
            if isinstance(each, ast.Constant) and " " in str(each.value):
                yield str(each.value).replace("%(", "(").replace(")s", "_)").replace(")d", "_)")


def read_by_people(function):
    """Each expression in a function that becomes a refusal's message or a card."""
    for call in (each for each in ast.walk(function) if isinstance(each, ast.Call)):
        name = getattr(call.func, "id", getattr(call.func, "attr", ""))
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        if "message" in given:
            yield given["message"]
        elif name == "Fault":
            yield from (given[key] for key in ("reason", "remedy") if key in given)
        elif name == "confirm":
            yield from call.args


@pytest.mark.parametrize("package", PACKAGES)
def test_no_refusal_or_card_is_written_for_agents_alone(package):
    found = set()
    for path in (ROOT / package).rglob("*.py"):
        where = str(path.relative_to(ROOT))
        functions = (
            [] if where.startswith(ONLY_AGENTS_REACH) else ast.walk(ast.parse(path.read_text()))
        )
        for function in (each for each in functions if isinstance(each, ast.FunctionDef)):
            for node in read_by_people(function):
                found |= {f"{where}:{node.lineno} {t}" for t in texts(node, function) if jargon(t)}
    assert not found, "Give a `message` for people:\n" + "\n".join(sorted(found))


@pytest.mark.parametrize("workbench", workbenches(), ids=lambda each: each.name)
def test_titles_and_conditions_are_in_plain_words(workbench):
    actions = workbench.actions.values()
    shown = {str(action.title) for action in actions}
    shown |= {str(when.message or when.unlock) for action in actions for when in action.when}
    assert [text for text in shown if jargon(text)] == []


def test_no_template_names_a_tool_in_its_text():
    found = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in (ROOT / "templates").rglob("*.html")
        if "panel" not in path.parts
        for line in templatize(path.read_text()).splitlines()
        if "gettext" in line and jargon(line.replace("%(", "(_"))
    ]
    assert found == []


@pytest.mark.parametrize(
    "text",
    [
        "Release it with protect_track.",
        "Correct it and call again.",
        "`rule.min` is missing.",
        'skills: ["bar"]',
        "Choose among: o5e6daaefb1",
    ],
)
def test_jargon_is_found(text):
    assert jargon(text)


@pytest.mark.django_db
def test_the_page_gets_an_error_for_its_field_and_an_agent_gets_none():
    sample = started()
    by_page = Agent(sample.user, sample.document, page=True)("undo_to", version=-1)
    assert [each.model_dump() for each in by_page.messages] == [
        {"text": "Enter 0 or more.", "field": "version", "label": "Version"}
    ]
    by_agent = Agent(sample.user, sample.document)("undo_to", version=-1)
    assert (by_agent.messages, by_agent.text) == ([], by_page.text)


@pytest.mark.django_db
def test_a_person_is_not_told_which_tools_came_or_went():
    sample = started()
    reply = Agent(sample.user, sample.document, page=True).ok("lock_notes")
    assert "unlock_notes" in reply.text
    assert [jargon(each.text) for each in reply.messages] == [[]]
