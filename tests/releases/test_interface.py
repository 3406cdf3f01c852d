import json

import pytest

from scripts import interface
from scripts.compatibility import breaks

TOOL = "tool planner.add_course"


def snapshot():
    return json.loads(interface.SNAPSHOT.read_text())


def test_nothing_that_scripts_rely_on_has_changed():
    assert list(breaks(snapshot(), interface.current())) == []


def arguments(of):
    return of[TOOL]["input"]["properties"]


def stored(of):
    return of["event planner.course_added"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda it: it.pop("route /healthz"), "healthz is gone"),
        (lambda it: it.pop("setting REDIS_URL"), "REDIS_URL is gone"),
        (lambda it: it["command serve"]["properties"].pop("--port"), "--port is gone"),
        (lambda it: it["command serve"]["required"].append("--port"), "now required"),
        (lambda it: it[TOOL]["roles"].remove("owner"), "not for owner"),
        (lambda it: arguments(it).pop("course"), "course is gone"),
        (lambda it: arguments(it)["course"].update(type="integer"), "no longer of type"),
        (lambda it: arguments(it)["course"].update(maxLength=1), "tighter maxLength"),
        (lambda it: arguments(it)["course"].update(enum=["A"]), "fewer values"),
        (lambda it: it[TOOL]["output"]["properties"].popitem(), "is gone"),
        (lambda it: stored(it)["fields"]["properties"].pop("term"), "same schema_version"),
    ],
)
def test_a_breaking_change_is_found(change, words):
    change(changed := snapshot())
    (sentence,) = breaks(snapshot(), changed)
    assert words in sentence


def test_an_addition_is_not_a_break():
    changed = snapshot() | {"route /new": {}}
    changed["command serve"]["properties"]["--new"] = {"type": "flag"}
    arguments(changed)["new"] = changed[TOOL]["output"]["properties"]["new"] = {"type": "string"}
    arguments(changed)["course"] = {"anyOf": [{"type": "string"}, {"type": "integer"}]}
    stored(changed).update(version=99, fields={"required": ["new"]})
    assert list(breaks(snapshot(), changed)) == []


def test_a_break_is_accepted_only_with_a_line_in_the_newest_release():
    changelog = "# Changelog\n\n## 2\n\n- `add_course` needs a term.\n\n## 1\n\n- `set_term`\n"
    found = [f"{TOOL} input.term is now required", "tool planner.set_term is gone"]
    assert interface.unannounced(found, changelog) == found[1:]
