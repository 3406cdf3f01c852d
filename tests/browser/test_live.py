"""An open page follows its document, and never disturbs the person who is using it."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


@pytest.fixture
def notes(site, page, sign_in):
    notes = site.person("student").create("notebook")
    sign_in(page, notes.person)
    page.goto(notes.url)
    return notes


def test_a_change_keeps_focus_caret_typed_text_and_open_details(page, notes):
    page.locator("#panel-calls > summary").click()
    text = page.locator("#add input")
    text.press_sequentially("half ped")
    text.evaluate("(input) => input.setSelectionRange(5, 5)")
    notes.ok("add_line", text="from an agent")
    notes.ok("read_notes")
    expect(page.locator("#read")).to_contain_text("from an agent")
    page.keyboard.type("ty")
    expect(text).to_have_value("half typed")
    expect(page.locator("#origins")).to_be_visible()


def test_hangul_composition_survives_a_save_and_an_agents_edit(page, notes):
    title, ime = page.locator("#rename input"), page.context.new_cdp_session(page)

    def compose(text):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})

    title.select_text()
    compose("하")
    expect(page.locator("h1")).to_have_text("하")
    notes.ok("add_line", text="from an agent")
    expect(page.locator("#lines")).to_be_visible()
    compose("한")
    ime.send("Input.insertText", {"text": "한"})
    expect(title).to_have_value("한")
    expect(page.locator("h1")).to_have_text("한")
    expect(page.locator("#save-state")).to_have_text("Saved")


def test_a_saved_field_follows_an_edit_from_elsewhere(page, notes):
    page.locator("#rename input").fill("Mine")
    expect(page.locator("#save-state")).to_have_text("Saved")
    other = page.context.new_page()
    other.goto(notes.url)
    other.locator("#rename input").fill("Theirs")
    expect(page.locator("#rename input")).to_have_value("Theirs")


def test_a_refused_autosave_says_so_and_keeps_the_text(page, notes):
    page.locator("#rename input").fill("x" * 81)
    expect(page.locator("#save-state")).to_have_text("Not saved")
    expect(page.locator("#rename [role=alert]")).to_contain_text("at most 80")
    expect(page.locator("#rename input")).to_have_value("x" * 81)


def test_ten_tabs_all_follow_a_change_whichever_of_them_holds_the_stream(page, notes):
    tabs = [page.context.new_page() for _ in range(9)]
    for tab in tabs:
        tab.goto(notes.url)
    page.locator("#add input").fill("everywhere")
    page.keyboard.press("Enter")
    for tab in [page, *tabs]:
        expect(tab.locator("#lines")).to_have_text("everywhere")
    for tab in [page, *tabs[:-2]]:
        tab.close()
    notes.ok("add_line", text="still")
    for tab in tabs[-2:]:
        expect(tab.locator("#lines li")).to_have_text(["everywhere", "still"])


def test_a_morph_gives_the_fresh_markup_and_keeps_the_focused_element(page, notes):
    faults = page.evaluate("""async () => {
        const { morph } = await import("/static/handrail/morph.js");
        let seed = 1;
        const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
        const markup = () => {
            const pool = ["a", "b", "<p>1</p>", "<p class=x>2</p>", "<hr id=h>", "<i id=i>i</i>"];
            const parts = pool.filter(() => random(3)).concat("<input id=f>");
            return parts.map(() => 0).map(() => parts.splice(random(parts.length), 1)).join(" ");
        };
        const box = () => Object.assign(document.createElement("div"), {innerHTML: markup()});
        const root = document.body.appendChild(box()), input = root.querySelector("input");
        let faults = 0;
        input.focus();
        input.onblur = () => (faults += 1);
        for (let round = 0; round < 500; round += 1) {
            const fresh = box();
            morph(root, fresh);
            faults += root.innerHTML !== fresh.innerHTML || document.activeElement !== input;
        }
        return faults;
    }""")
    assert faults == 0


def test_a_page_says_so_when_its_person_is_signed_out(page, notes):
    other = page.context.new_page()
    other.goto(notes.person.site.url)
    other.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()


def test_text_begun_before_anothers_change_is_refused_once(page, notes):
    page.locator("#careful input").fill("mine")
    notes.ok("add_line", text="theirs")
    expect(page.locator("#lines")).to_have_text("theirs")
    page.keyboard.press("Enter")
    expect(page.locator("#careful [role=alert]")).to_contain_text("This was changed in another tab")
    page.keyboard.press("Enter")
    expect(page.locator("#lines li")).to_have_text(["theirs", "mine"])


def test_a_page_asks_once_after_its_write_and_never_after_a_read_that_it_does_not_show(page, notes):
    with page.expect_response(lambda response: "/live?" in response.url):
        page.reload()
    asked = []
    page.on("request", lambda request: asked.append(urlsplit(request.url).path.split("/")[-1]))
    notes.ok("list_actions")
    page.locator("#add input").fill("one")
    page.keyboard.press("Enter")
    expect(page.locator("#lines")).to_have_text("one")
    notes.ok("read_notes")  # The stream keeps its order, so all the earlier news has then come.
    expect(page.locator("#read")).to_contain_text("one")
    assert asked == ["add_line", "", "live", ""]


def test_a_hold_puts_off_morphing_until_it_is_released(page, notes):
    shown = page.evaluate("""async () => {
        const { call, hold, on, version } = await import("/static/handrail/page.js");
        const release = hold();
        await call("add_line", {text: "one"});
        const during = version();
        await new Promise((resolve) => { on("refresh", resolve); release(); });
        return [during, version()];
    }""")
    assert shown == [0, 1]


def test_typed_text_comes_back_with_a_form_that_went_away(page, notes):
    page.locator("#careful input").fill("half typed")
    page.evaluate("""async () => {
        const { morph } = await import("/static/handrail/morph.js");
        const root = document.getElementById("content"), without = root.cloneNode(true);
        without.querySelector("#careful").remove();
        morph(root, without);
    }""")
    notes.ok("add_line", text="from an agent")
    expect(page.locator("#careful input")).to_have_value("half typed")
