import pytest

from tests.notebook.actions import notebook
from tests.support import Agent, person


@pytest.fixture
def agent(site_db):
    """The agent of the owner of an empty notebook."""
    owner = person("owner", "student")
    return Agent(owner, notebook.create(owner, "Notes"))


@pytest.fixture
def no_worker(monkeypatch):
    """Messages go nowhere, so a job waits until the test runs it. Holds the queues woken."""
    sent = []

    def wake(queue):
        sent.append(queue)
        return True

    for module in ("actions.suspension", "actions.sweep", "actions.worker", "jobs.background"):
        monkeypatch.setattr(f"handrail.{module}.wake", wake)
    return sent
