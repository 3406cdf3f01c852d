"""What the home page and the panel help a person to find."""

import re

import pytest
from django.test import Client

from handrail.agents.models import Level
from tests.rota import samples as rota
from tests.support import Agent, decide, person

pytestmark = pytest.mark.usefixtures("site_db")


def home(user):
    client = Client()
    client.force_login(user)
    return client.get("/")


def waiting(user):
    return [each.text for each in home(user).context["waiting"]]


def test_an_approval_is_listed_until_it_is_answered(agent):
    asked = agent("publish_notes")
    assert waiting(agent.user) == ["Needs your approval"]
    assert 'href="/approvals/' in home(agent.user).text
    decide(asked)
    assert waiting(agent.user) == []


def test_proposals_are_listed_for_whoever_reviews_them(agent):
    adviser, reader = (
        agent.document.members.create(user=person(role), role=role).user
        for role in ("adviser", "reader")
    )
    Agent(adviser, agent.document, page=True)("add_line", text="one")
    Agent(agent.user, agent.document, level=Level.PROPOSE)("add_line", text="two")
    assert waiting(agent.user) == [
        "Changes proposed by adviser",
        "Changes proposed by Test agent (owner)",
    ]
    assert waiting(adviser) == waiting(reader) == []


@pytest.mark.parametrize(
    ("tool", "text"),
    [("decide_time_off", "Requests for time off: 1"), ("decide_swap", "Swaps to allow: 1")],
)
def test_a_rota_s_requests_are_listed_for_its_manager(tool, text):
    sample = getattr(rota, tool)()
    assert text in waiting(sample.user)
    assert waiting(sample.document.members.filter(role="staff").first().user) == []


def test_a_shared_document_says_whose_it_is(agent):
    reader = agent.document.members.create(user=person("bo"), role="reader").user
    assert "Shared by owner (you: reader)" in home(reader).text
    assert "Shared by" not in home(agent.user).text


def test_your_data_is_in_the_header(agent):
    assert '<a href="/accounts/data/">Your data</a>' in home(agent.user).text


def test_your_calls_leaves_out_what_the_page_only_read(agent):
    page = Agent(agent.user, agent.document, page=True)
    page.ok("read_notes")
    page.ok("add_line", text="one")
    agent.ok("read_notes")
    panel = page.client.get(agent.document.get_absolute_url()).context["panel"]
    listed = [(call.record.action, call.record.origin) for call in panel.calls]
    assert (listed, panel.call_count) == ([("read_notes", "api"), ("add_line", "page")], 2)


def test_the_korean_home_page_has_no_english():
    user = person("다라", "student", "manager", "teacher")
    user.language = "ko"
    user.save()
    main = home(user).text.partition("<main")[2].partition(">")[2]
    words = set(re.findall(r"[A-Za-z]{2,}", re.sub(r"<[^>]*>", " ", main)))
    # The notebook exists only in tests.
    assert words - {"AI", "HWPX", "PDF", "Notebook", "notebook", "Keep", "few", "lines"} == set()
