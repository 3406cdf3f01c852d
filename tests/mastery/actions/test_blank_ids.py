"""An agent often sends a blank where it has no id. No tool on a course fails on that."""

import pytest

from mastery.workbench import mastery
from tests.mastery import samples
from tests.support import Agent

IDS = ("question", "lesson", "module", "concept", "misconception", "anchor")
TOOLS = [name for name, action in mastery.actions.items() if action.roles == {"author"}]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_blank_id_is_taken_or_refused(db, tool):
    sample, fields = getattr(samples, tool)(), mastery.actions[tool].input.model_fields
    agent, given = Agent(sample.user, sample.document), sample.arguments
    calls = [given | {name: ""} for name in IDS if name in fields]
    calls += [{"tags": [tag | {name: ""}]} for tag in given.get("tags", ()) for name in IDS]
    assert [each for each in calls if agent(tool, **each).http_status >= 500] == []
