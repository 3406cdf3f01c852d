"""The tools that a page gives the browser's agent."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.approving import approve_with_password
from tests.site import wait_for

START = """async ([name, input]) => {
    const tool = (await document.modelContext.getTools()).find((each) => each.name === name);
    window.stopper = new AbortController();
    window.pending = document.modelContext.executeTool(tool, input, {signal: stopper.signal});
    window.pending.catch(() => {});
}"""

# Up to 152: no signal, one argument, and a tool that goes during its call loses its result.
OLDER_CHROME = """
    window.tools = new Map();
    window.changes = [];
    navigator.modelContext = {
        ontoolchange: null,
        registerTool(tool) { tools.set(tool.name, tool); changes.push("+" + tool.name); },
        unregisterTool(name) { tools.delete(name); changes.push("-" + name); },
    };
    window.execute = async (name, input) => {
        const result = await tools.get(name).execute(input);
        if (!tools.has(name)) throw new Error("The tool went before its result came.");
        return result;
    };
"""


@pytest.fixture
def notes(site):
    return site.person("student").create("notebook")


@pytest.fixture
def tab(notes, webmcp_page, sign_in):
    sign_in(webmcp_page, notes.person)
    webmcp_page.goto(notes.url)
    expect(webmcp_page.get_by_text("WebMCP found")).to_be_visible()
    return webmcp_page


def registered(tab):
    return tab.evaluate("async () => (await document.modelContext.getTools()).map((t) => t.name)")


def start(tab, tool, **arguments):
    tab.evaluate(START, [tool, arguments])


def result(tab):
    return json.loads(tab.evaluate("() => window.pending"))


def call(tab, tool, **arguments):
    start(tab, tool, **arguments)
    return result(tab)


def test_an_agents_call_shows_on_the_page_and_is_logged_as_webmcp(tab, notes):
    assert registered(tab) == sorted(notes.tools())
    assert tab.webmcp.call_tool("add_line", {"text": "one"})["data"]["lines"] == ["one"]
    expect(tab.locator("#lines")).to_have_text("one")
    tab.locator("#panel-calls > summary").click()
    expect(tab.locator("#origins")).to_have_text("webmcp 1")


def test_data_is_left_out_where_the_text_says_it_all(tab):
    assert call(tab, "read_notes").keys() == {"status", "text", "version", "next"}
    refusal = call(tab, "add_line", text=3)
    assert (refusal["status"], "data" in refusal) == ("invalid", False)


def test_a_tool_that_removes_itself_still_delivers_its_result(tab):
    assert call(tab, "lock_notes")["status"] == "ok"
    assert "unlock_notes" in registered(tab)
    wait_for(lambda: "lock_notes" not in registered(tab))


def test_older_chrome_gets_its_result_and_only_the_registrations_that_changed(notes, page, sign_in):
    sign_in(page, notes.person)
    page.add_init_script(OLDER_CHROME)
    page.goto(notes.url)
    assert page.evaluate("() => changes.splice(0).length") == len(notes.tools())
    assert page.evaluate("""() => execute("add_line", '{"text": "one"}')""")["status"] == "ok"
    assert page.evaluate("() => execute('lock_notes', {})")["status"] == "ok"
    page.wait_for_function("() => !tools.has('lock_notes')")
    assert sorted(page.evaluate("() => changes")) == ["+unlock_notes", "-add_line", "-lock_notes"]


def test_a_write_whose_reply_is_lost_is_sent_again_and_has_one_effect(tab, notes):
    keys = []

    def lose_the_first_reply(route):
        keys.append(route.request.headers["idempotency-key"])
        response = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=response)

    tab.route("**/add_line", lose_the_first_reply)
    assert call(tab, "add_line", text="once")["status"] == "ok"
    assert notes.ok("read_notes").version == 1
    call(tab, "add_line", text="another")
    assert keys[0] == keys[1] != keys[2]


def test_a_tool_answers_and_does_not_throw_when_the_site_is_away(tab):
    tab.evaluate("() => { const real = setTimeout; setTimeout = (f, ms) => real(f, ms / 50); }")
    tab.context.set_offline(True)
    assert "not known whether this was done" in call(tab, "add_line", text="one")["text"]
    expect(tab.get_by_text("The site cannot be reached.")).to_be_visible()
    tab.context.set_offline(False)
    expect(tab.get_by_text("The site cannot be reached.")).to_be_hidden()


def test_the_call_stays_open_until_its_person_gives_their_password(tab):
    start(tab, "publish_notes")
    expect(tab.get_by_role("button", name="Decline")).to_be_visible()
    expect(tab.get_by_role("button", name="Approve")).to_have_count(0)
    approve_with_password(tab)
    assert result(tab)["status"] == "ok"


def test_a_click_is_enough_to_decline(tab):
    start(tab, "publish_notes")
    tab.get_by_role("button", name="Decline").click()
    assert result(tab)["status"] == "declined"


def test_aborting_a_call_withdraws_its_card(tab):
    start(tab, "publish_notes")
    expect(tab.locator(".approval")).to_be_visible()
    tab.locator("#panel-calls > summary").click()
    tab.evaluate("() => stopper.abort()")
    expect(tab.locator("#calls")).to_contain_text("The call was cancelled.")
    expect(tab.locator(".approval")).to_have_count(0)


def test_eight_open_approvals_stall_no_other_call(tab):
    for _ in range(8):
        start(tab, "publish_notes")
    expect(tab.locator(".approval")).to_have_count(8)
    assert call(tab, "read_notes")["status"] == "ok"
