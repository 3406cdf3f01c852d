"""Only the parts of a page that changed are sent again, and they are compressed only if safe."""

import gzip

import pytest

from tests.handrail.pages.tabs import Tab


def test_a_page_that_is_current_is_sent_nothing(agent):
    answer = Tab(agent).check()
    assert (answer["outdated"], answer["html"]) == (False, "")


@pytest.mark.parametrize(("tool", "arguments"), [("list_actions", {}), ("add_line", {"text": 1})])
def test_a_read_or_a_refusal_sends_only_the_list_of_calls(agent, tool, arguments):
    tab = Tab(agent)
    agent(tool, **arguments)
    answer = tab.check("panel-calls")
    assert not answer["outdated"]
    assert f"<code>{tool}</code>" in answer["html"]
    assert "No lines yet" not in answer["html"]


@pytest.mark.parametrize(("tool", "arguments"), [("read_notes", {}), ("add_line", {"text": "a"})])
def test_a_write_or_a_read_that_the_page_shows_outdates_it(agent, tool, arguments):
    tab = Tab(agent)
    agent.ok(tool, **arguments)
    assert tab.check()["outdated"]


@pytest.mark.parametrize(("section", "content"), [("calls", "call-"), ("tools", "tool-add_line")])
def test_a_section_of_the_panel_is_drawn_only_while_it_is_open(agent, section, content):
    agent.ok("add_line", text="one")
    tab, content = Tab(agent), f'id="{content}'
    assert content not in tab.refresh()
    assert content in tab.refresh(f"panel-{section}")


def test_a_refresh_leaves_a_message_for_the_page_that_a_form_leads_to(agent):
    tab, notice = Tab(agent), 'class="messages'
    tab.client.post("/documents/", {"item": f"notebook-{agent.document.pk}", "do": "archive"})
    assert notice not in tab.refresh()
    assert notice in tab.client.get("/").text


@pytest.mark.parametrize(
    ("secure", "asked_by", "compressed"),
    [
        (True, "same-origin", True),
        (True, "none", True),
        (True, "cross-site", False),
        (True, "same-site", False),
        (True, None, False),
        (False, None, True),
    ],
)
def test_a_page_is_not_compressed_for_another_site(agent, secure, asked_by, compressed):
    tab = Tab(agent)
    headers = {"Accept-Encoding": "gzip"} | ({"Sec-Fetch-Site": asked_by} if asked_by else {})
    response = tab.client.get(tab.url, secure=secure, headers=headers)
    assert response.has_header("Content-Encoding") == compressed
    assert b"No lines yet" in (gzip.decompress if compressed else bytes)(response.content)


def test_the_answer_to_a_form_and_the_stream_are_never_compressed(agent):
    client, headers = Tab(agent).client, {"Accept-Encoding": "gzip"}
    form = client.post("/notebook/new/", {"title": " "}, headers=headers)
    assert b"required" in form.content
    assert not client.get("/events", headers=headers).has_header("Content-Encoding")
