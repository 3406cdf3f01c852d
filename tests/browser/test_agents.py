"""Connecting an agent, reviewing its work and proving that it is you, in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread

import pytest
from mcp.client.oauth import BrowserAuth
from playwright.sync_api import expect

from tests.mcp_client import connect
from tests.services import PATIENCE, wait_for
from tests.site import PASSWORD


@pytest.fixture
def notes(site):
    return site.person("student").create("notebook", "Notes")


def test_the_sdks_client_signs_in_by_oauth_and_its_proposals_are_reviewed(
    site, notes, page, sign_in
):
    sign_in(page, notes.person)
    to_open = Queue()

    async def open_url(url):
        to_open.put(url)

    def journey():
        with connect(site, auth=BrowserAuth("Desk agent", open_url=open_url)) as mcp:
            return [mcp("add_line", text=text).status for text in ("one", "two")]

    with ThreadPoolExecutor() as pool:
        running = pool.submit(journey)
        wait_for(lambda: running.result() if running.done() else not to_open.empty())
        page.goto(to_open.get())
        expect(page.get_by_role("main")).to_contain_text("Desk agent")
        page.get_by_label("How far it may go").select_option("2")
        page.get_by_role("button", name="Connect").click()
        assert running.result(PATIENCE) == ["awaiting_approval"] * 2

    page.goto(notes.url)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Review").click()
    expect(opened.value.locator("#difference ins")).to_have_text(["one", "two"])
    opened.value.get_by_role("button", name="Accept all").click()
    page.bring_to_front()
    expect(page.locator("#content")).to_contain_text("two")
    page.locator("#panel-calls > summary").click()
    expect(page.locator("#origins")).to_contain_text("mcp 2")

    stored = """
        from oauth2_provider.models import AccessToken
        theirs = AccessToken.objects.filter(user__username=name)
        result = list(theirs.values_list("token", "resource"))
    """
    assert site.python(stored, name=notes.person.name) == [["", [f"{site.url}/mcp"]]]
    page.get_by_role("link", name="Agents", exact=True).click()
    page.get_by_role("region", name="Desk agent").get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_contain_text("no longer has access")
    assert site.python(stored, name=notes.person.name) == []


def test_with_a_passkey_required_a_click_approves_nothing(site, notes, page, sign_in):
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasUserVerification": True}
    device = devtools.send(
        "WebAuthn.addVirtualAuthenticator", {"options": {**options, "isUserVerified": True}}
    )
    sign_in(page, notes.person)
    page.goto(f"{site.url}/accounts/approvals/")
    page.locator("#add-passkey").get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Add a passkey").click()
    expect(page.get_by_role("status")).to_contain_text("The passkey was added.")
    page.get_by_label("a passkey", exact=True).check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")

    parked = notes("publish_notes")
    page.goto(parked.data["url"])
    devtools.send("WebAuthn.setUserVerified", {**device, "isUserVerified": False})
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("The browser gave no passkey.")
    page.get_by_role("button", name="Approve").evaluate(
        "b => b.removeAttribute('data-needs-proof')"
    )
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("This needs your passkey.")
    assert notes.follow(parked).status == "awaiting_approval"

    devtools.send("WebAuthn.setUserVerified", {**device, "isUserVerified": True})
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("main").get_by_role("status")).to_contain_text("a passkey")
    assert notes.follow(parked).status == "ok"


@pytest.fixture
def portal(notes):
    """Another origin, whose page shows the notebook in a frame."""

    class Framing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe allow="tools" src="{notes.url}"></iframe>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Framing) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def test_an_origin_that_an_admin_names_gets_the_tools(site, notes, portal, webmcp_page, sign_in):
    sign_in(webmcp_page, notes.person)
    policy = webmcp_page.request.get(notes.url).headers["content-security-policy"]
    assert "frame-ancestors 'none'" in policy

    origins = "from handrail.agents.models import ExposedOrigin; ExposedOrigin.objects"
    site.python(f"{origins}.create(origin=portal)", portal=portal)
    try:
        webmcp_page.goto(portal)
        names = """async from =>
            (await document.modelContext.getTools({fromOrigins: [from]})).map(t => t.name)"""
        wait_for(lambda: "add_line" in webmcp_page.evaluate(names, site.url))
    finally:
        site.python(f"{origins}.all().delete()")
