import random
from random import Random

import pytest
from django.db.models import Sum
from django.db.models.functions import Length

from handrail.history.models import Document
from tests.notebook.actions import notebook
from tests.support import decide, rules


def test_any_mix_of_writes_and_undos_gives_the_state_seen_at_that_version(agent):
    dice = random.Random(1)
    seen = [[]]
    for number in range(40):
        if number and dice.random() < 0.4:
            version = dice.randrange(len(seen) - 1)
            agent.ok("undo_to", version=version)
            seen.append(seen[version])
        else:
            agent.ok("add_line", text=str(number))
            seen.append([*seen[-1], str(number)])
        assert agent.state.lines == seen[-1]
    document = Document.objects.get()
    assert [notebook.stream.fold(document, v).lines for v in range(len(seen))] == seen


def test_undo_stops_at_a_permanent_event(agent):
    agent.ok("add_line", text="a")
    decide(agent("publish_notes"))
    assert "nothing that can be undone" in agent("undo_to", version=1).text
    agent.ok("add_line", text="b")
    assert "The valid range is 2 to 2." in agent("undo_to", version=1).text
    assert agent.ok("undo_to", version=2).data["lines"] == ["a"]


def test_there_is_no_state_before_the_start(agent):
    with pytest.raises(ValueError, match="no version -1"):
        notebook.stream.fold(agent.document, -1)


def test_undo_cannot_go_forward(agent):
    agent.ok("add_line", text="a")
    assert agent("undo_to", version=7).status == "invalid"


def test_the_timeline_comes_in_pages_and_offers_undo(agent):
    for number in range(10):
        agent.ok("add_line", text=f"line {number}")
    first = agent.ok("list_actions")
    assert first.text.startswith("10. ")
    assert "Page 1 of 2." in first.text
    assert (first.next[0].tool, first.next[0].arguments) == ("undo_to", {"version": 9})
    assert [step["version"] for step in agent.ok("list_actions", page=2).data["steps"]] == [2, 1]
    assert rules(agent("list_actions", page=3)) == ["page"]


def test_an_old_event_is_upgraded_and_an_old_cache_is_not_trusted(agent):
    agent.ok("add_line", text="new")
    agent.document.events.update(schema_version=1, payload='{"line": "old"}')
    Document.objects.update(cached_shape="an earlier release's")
    assert agent.state.lines == ["old"]


def test_an_event_cannot_be_deleted(agent):
    agent.ok("add_line", text="a")
    with pytest.raises(TypeError, match="never deleted"):
        agent.document.events.get().delete()


def test_snapshots_change_no_fold_even_when_undos_cross_them(agent, monkeypatch):
    monkeypatch.setattr("handrail.history.stream.SNAPSHOT_EVERY", 3)
    dice, lines = Random(1), [[]]
    for version in range(1, 30):
        if version % 4 == 0:
            to = dice.randrange(version - 1)
            agent.ok("undo_to", version=to)
            lines.append(lines[to])
        else:
            agent.ok("add_line", text=str(version))
            lines.append([*lines[-1], str(version)])
    assert 2 < agent.document.snapshots.count() < 9
    assert [notebook.stream.fold(agent.document, v).lines for v in range(30)] == lines
    agent.document.snapshots.update(shape="another release's", state="{}")
    assert notebook.stream.fold(agent.document, 29).lines == lines[29]


def test_old_snapshots_of_a_growing_state_stay_smaller_than_the_events(agent, monkeypatch):
    monkeypatch.setattr("handrail.history.stream.SNAPSHOT_EVERY", 2)
    dice, document = Random(1), agent.document
    for _ in range(40):
        agent.ok("add_line", text=dice.randbytes(20).hex())
    sizes = dict(document.snapshots.order_by("version").values_list("version", Length("state")))
    *old, last_but_one, last = sizes
    assert (last_but_one, last) == (38, 40)
    events = document.events.aggregate(size=Sum(Length("payload")))["size"]
    assert 0 < sum(sizes[version] for version in old) <= events
