"""Typing in one box is one entry in the history, and one step for Undo."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from handrail.pages.panel import Panel
from lessonplan.state import HEADER
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import Editors, teacher
from tests.support import Agent

pytestmark = pytest.mark.usefixtures("site_db")

SENTENCE = "Water turns to ice when it is cold enough, and back again."


class Typist(Editors):
    def text(self, field="topic"):
        return self.agent.state.header.text(field)

    def save(self, *texts, field="topic", by=None):
        for text in texts:
            box = {"line": HEADER, "field": field, "base": self.text(field)}
            (by or self.page).ok("write_field", text=text, **box)

    @property
    def panel(self):
        return Panel(lessonplan.open(self.page.user, self.document.pk))

    def entries(self):
        listed = [step["version"] for step in self.agent.ok("list_actions").data["steps"]]
        assert [entry.step.version for entry in self.panel.timeline] == listed
        return listed

    def press(self, button):
        return self.page.ok("undo_to", version=getattr(self.panel, button).version).text


@pytest.fixture
def me():
    user = teacher()
    return Typist.at(user, lessonplan.create(user, "Plan"))


def test_many_saves_are_one_entry_and_every_event_stays(me):
    me.save(*(SENTENCE[:length] for length in range(1, 58, 2) if SENTENCE[length - 1] != " "))
    saves = me.document.events.count()
    me.save("L", "Lab", field="place")
    assert saves > 20
    assert me.entries() == [saves + 2, saves]
    assert "Page 1" not in me.agent.ok("list_actions").text
    html = me.page.client.get(me.document.get_absolute_url()).text
    assert html.count('<li id="step-') == 3  # With the start.


def test_undo_and_redo_go_by_entries(me):
    me.save("W", "Wat", "Water")
    me.save("L", "Lab", field="place")
    assert "Undone: " in me.press("undo")
    assert (me.text(), me.text("place")) == ("Water", "")
    me.press("undo")
    assert (me.text(), me.panel.undo) == ("", None)
    me.press("redo")
    assert (me.text(), me.text("place")) == ("Water", "")
    me.press("redo")
    assert (me.text("place"), me.panel.redo) == ("Lab", None)


def test_undo_brings_back_what_was_deleted_or_typed_over(me):
    me.save(SENTENCE[:9], SENTENCE, "", "I", "Ice")
    me.press("undo")
    assert me.text() == SENTENCE


def test_a_version_inside_an_entry_can_be_returned_to(me):
    me.save("W", "Wat", "Water")
    assert "Redone" not in me.page.ok("undo_to", version=2).text
    assert (me.text(), me.panel.undo.version, me.panel.redo.version) == ("Wat", 0, 3)
    me.save("Watch")
    assert me.entries() == [5, 4, 3]
    me.press("undo")
    assert me.text() == "Wat"


def test_a_pause_another_writer_or_a_conflict_begins_an_entry_also_in_old_plans(me):
    colleague = teacher("colleague")
    me.document.members.create(user=colleague, role=lessonplan.owner_role)
    me.save("W", "Wa")
    me.document.events.update(at=F("at") - timedelta(minutes=11))
    me.save("Wat", "Wate")
    me.save("Water", by=Agent(colleague, me.document, page=True))
    me.save("Waters")
    me.page.ok("write_field", line=HEADER, field="topic", text="Waters!", base="Wat")
    for title in ("Plan A", "Plan AB"):
        me.page.ok("set_lesson_meta", title=title)
    for title in ("Plan ABC", "Plan ABCD"):
        me.agent.ok("set_lesson_meta", title=title)
    assert me.entries() == [11, 10, 9, 7, 6, 5, 4, 2]

    me.document.typing_runs.all().delete()
    import_module("lessonplan.migrations.0005_typing_runs").find_runs(apps, None)
    assert me.entries() == [11, 10, 9, 7, 6, 5, 4, 2]
