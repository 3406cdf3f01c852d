"""Undo and Redo, as the page's two buttons and as the calls that list_actions suggests."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.notebook.actions import notebook
from tests.support import Agent, decide, person

pytestmark = pytest.mark.usefixtures("site_db")


class Page(Agent):
    def __init__(self, *lines):
        owner = person("owner", "student")
        super().__init__(owner, notebook.create(owner, "Notes"), page=True)
        for line in lines:
            self.ok("add_line", text=line)

    def html(self):
        return self.client.get(self.document.get_absolute_url()).text

    def press(self, button):
        """None if the button is disabled."""
        tag = re.search(rf'<button[^>]* id="{button}"[^>]*>', self.html())[0]
        arguments = re.search(r"data-arguments='([^']*)'", tag)
        return self.ok("undo_to", **json.loads(arguments[1])) if arguments else None

    def said(self):
        return re.search(r'id="undone"[^>]*>([^<]*)<', self.html())[1]


def test_undo_goes_on_back_and_redo_comes_forward_and_each_says_what_it_did():
    page = Page("a", "b", "c")
    assert page.press("redo") is None
    assert "Undone: Added c." in page.press("undo").text
    page.press("undo")
    assert (page.state.lines, page.said()) == (["a"], "Undone: Added b.")
    page.press("redo")
    assert (page.state.lines, page.said()) == (["a", "b"], "Redone: Added b.")
    page.ok("add_line", text="d")
    assert (page.press("redo"), page.said()) == (None, "")


def test_with_no_version_each_call_undoes_one_more_change():
    page = Page("a", "b")
    assert "Undone: Added b." in page.ok("undo_to").text
    assert "Undone: Added a." in page.ok("undo_to").text
    assert ("nothing that can be undone" in page("undo_to").text, page.state.lines) == (True, [])


def test_a_jump_back_is_redone_step_by_step():
    page = Page("a", "b", "c")
    assert "3 changes undone. The latest was: Added c." in page.ok("undo_to", version=0).text
    assert page.press("undo") is None
    page.press("redo")
    assert page.state.lines == ["a"]


def test_redo_follows_a_branch_that_the_timeline_went_back_to():
    page = Page("a", "b")
    page.press("undo")
    page.ok("add_line", text="c")
    assert "Undone: Added c. Redone: Added b." in page.ok("undo_to", version=2).text
    page.press("undo")
    page.press("redo")
    assert page.state.lines == ["a", "b"]


def test_undo_stops_at_what_cannot_be_undone():
    page = Page("a")
    decide(page("publish_notes"))
    page.ok("add_line", text="b")
    page.press("undo")
    assert (page.press("undo"), page.state.lines) == (None, ["a"])


def test_list_actions_suggests_the_same_undo_and_redo():
    page = Page("a", "b")
    page.press("undo")
    reply = page.ok("list_actions")
    assert [step.arguments for step in reply.next] == [{"version": 0}, {"version": 2}]
    assert reply.data["steps"][0]["sentences"] == ["Undone: Added b."]


def test_the_page_shows_changes_in_the_workbench_s_words(monkeypatch):
    monkeypatch.setattr(notebook, "display", lambda viewer, text: text.replace("S1", "Ada"))
    page = Page("S1")
    page.press("undo")
    assert page.said() == "Undone: Added Ada."
    assert "S1" not in re.search(r'id="timeline".*?</ol>', page.html(), re.DOTALL)[0]


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["add", "undo", "undo", "redo"]), min_size=6, max_size=12))
def test_the_buttons_behave_like_an_editor_s_two_stacks(presses):
    page, done, undone = Page("first"), ["first"], []
    for number, press in enumerate(presses):
        if press == "add":
            page.ok("add_line", text=str(number))
            done, undone = [*done, str(number)], []
        else:
            source, target = (done, undone) if press == "undo" else (undone, done)
            assert bool(page.press(press)) == bool(source)
            target += [source.pop()] if source else []
        assert page.state.lines == done
