"""What a client says when it comes back from an approval's link."""

import pytest
from mcp_types import CallToolRequestParams, ElicitResult

from handrail.actions import Refusal, workbench_named
from handrail.agents.models import Connection, Level
from handrail.transports.mcp import elicitation, tools
from tests.support import person


@pytest.fixture
def agent(site_db):
    ada = person("ada", "student")
    workbench_named("notebook").create(ada, "Notes")
    return Connection.objects.create(user=ada, name="Desk")


def retry(state):
    accepted = {elicitation.APPROVAL: ElicitResult(action="accept")}
    return CallToolRequestParams(
        name="publish_notes", request_state=state, input_responses=accepted
    )


def test_a_clients_word_approves_nothing_and_reads_no_other_agents_call(agent, monkeypatch):
    monkeypatch.setattr(elicitation, "MAX_WAIT_SECONDS", 0)
    state = elicitation.request_for(tools.call(agent, "publish_notes", {})).request_state
    assert elicitation.resume(agent, retry(state)).status == "awaiting_approval"
    other = Connection.objects.create(user=agent.user, name="Other")
    for caller, sent in [(other, state), (agent, "nonsense"), (agent, "9" * 30)]:
        with pytest.raises(Refusal):
            elicitation.resume(caller, retry(sent))


def test_a_proposal_does_not_interrupt_the_agent(agent):
    agent.level = Level.PROPOSE
    proposed = tools.call(agent, "add_line", {"text": "a"})
    assert (proposed.status, elicitation.request_for(proposed)) == ("awaiting_approval", None)
