"""Real Chromium. `page` has no WebMCP and `webmcp_page` has it; `sign_in` works on either.

    def test_it_shows_the_notebook(site, page, sign_in):
        ada = site.person("student")
        sign_in(page, ada)
        page.goto(ada.create("notebook").url)

A test fails if any of its tabs throws an uncaught error, breaks the content security policy, or
shows words meant for agents outside the agent's panel.
Under that policy `wait_for_function` needs a function ("() => …"), not a bare expression.
"""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import plain_words
from tests.browser.keyboard import take_the_pointer_away
from tests.services import npm_install

# The headless shell is the same engine without the browser around it, and much lighter.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 60_000
# The browser's own toolbar is made of web pages, which cost a second of CPU for each context.
# This list replaces Playwright's, so it repeats those that matter here.
FEATURES_OFF = """InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxPopup
    WebUIReloadButton DestroyProfileOnBrowserClose HttpsUpgrades MediaRouter OptimizationHints
    PaintHolding RenderDocument ThirdPartyStoragePartitioning Translate"""
SPARING = ["--disable-gpu", f"--disable-features={','.join(FEATURES_OFF.split())}"]
RUN_AXE = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id} ×${nodes.length}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
WATCH_WORDS = """(pattern) => {
  const jargon = new RegExp(pattern, "i");
  const check = (node) => {
    if (node.nodeType !== Node.TEXT_NODE) return node.childNodes.forEach(check);
    const exempt = node.parentElement?.closest("#panel, script, style, textarea, pre");
    if (!exempt && jargon.test(node.data)) console.error(`Shown to a person: ${node.data}`);
  };
  new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      (type === "characterData" ? [target] : addedNodes).forEach(check);
    }
  }).observe(document, { childList: true, characterData: true, subtree: true });
}"""

expect.set_options(timeout=PATIENCE_MS / 2)


# Playwright keeps an event loop running, under which Django refuses to query. So it must have
# stopped before another folder's tests begin.
@pytest.fixture(scope="package")
def chromium():
    """Gives the browser with or without WebMCP, and starts each only when it is first wanted."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:

        @cache
        def browser(*, webmcp):
            flags = ["--enable-features=WebMCP"] if webmcp else []
            return playwright.chromium.launch(executable_path=program, args=[*flags, *SPARING])

        yield browser


@pytest.fixture
def new_page(chromium):
    """Opens a page with cookies of its own. Options are those of Playwright's `new_context`.

    For a second tab of the same person, use `page.context.new_page()`.
    """
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text or "Shown to a person" in message.text:
            faults.append(message.text)

    def open_page(*, webmcp=False, **options):
        context = chromium(webmcp=webmcp).new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: faults.append(event.error.stack or str(event.error)))
        context.on("console", note_violation)
        context.add_init_script(f"({WATCH_WORDS})({json.dumps(plain_words.pattern())})")
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def webmcp_page(new_page):
    return new_page(webmcp=True)


@pytest.fixture(params=["keyboard", pytest.param("pointer", marks=pytest.mark.exhaustive)])
def both_ways(request, monkeypatch):
    """Runs a journey in which every control must be reached by Tab, and repeats it by pointer."""
    if request.param == "keyboard":
        take_the_pointer_away(monkeypatch)


@pytest.fixture
def sign_in():
    """Signs a page in as `site.person(…)` or `site.account("student")`. It loads nothing."""

    def as_person(page, person):
        cookie = {"name": "sessionid", "value": person.session(), "url": person.site.url}
        page.context.add_cookies([cookie])

    return as_person


@pytest.fixture(scope="session")
def axe():
    """Lists what axe finds serious or critical on a page as it stands."""
    folder = Path(__file__).parent / "axe"
    npm_install(folder)
    source = (folder / "node_modules/axe-core/axe.min.js").read_text()

    def faults_of(page):
        page.evaluate(source)
        return page.evaluate(RUN_AXE)

    return faults_of
