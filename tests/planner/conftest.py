import pytest

from planner import demo
from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.services import catalogues
from planner.workbench import planner
from tests.support import Agent, person


@pytest.fixture
def student(site_db):
    """The demo student's agent, on their first plan. One write builds it, which is quick."""
    catalogues.store(CATALOGUE)
    user = person("student", "student")
    agent = Agent(user, planner.create(user, demo.TITLE))
    agent.ok("apply_route", courses=[{"course": c, "term": t} for c, t in FIRST_PLAN.items()])
    return agent
