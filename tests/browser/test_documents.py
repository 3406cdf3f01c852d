"""What only a browser shows of double clicks, Back, ticking documents and printing."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def notes(site, page, sign_in):
    notes = site.person("student").create("notebook")
    sign_in(page, notes.person)
    return notes


def test_create_acts_once_on_a_double_click_and_after_back(site, page, notes):
    page.goto(f"{site.url}/planner/new/")
    page.get_by_label("Title").fill("Mine")
    page.get_by_role("button", name="Create").dblclick()
    expect(page.locator("h1")).to_have_text("Mine")
    page.go_back()
    page.get_by_label("Title").fill("Mine")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("h1")).to_have_text("This form was already sent")
    assert len(notes.person.documents("planner")) == 1
    page.get_by_role("link", name="Open the page afresh").click()
    page.get_by_label("Title").fill("Mine")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("h1")).to_have_text("Mine")
    assert len(notes.person.documents("planner")) == 2


def test_the_second_half_of_a_double_click_does_nothing_once_the_first_has_ended(page, notes):
    for text in ("one", "two", "three"):
        notes.ok("add_line", text=text)
    page.goto(notes.url)
    page.locator("#undo").click()
    expect(page.locator("#undone")).to_have_text("Undone: Added three.")
    expect(page.locator("#undo")).not_to_have_attribute("aria-busy", "true")
    page.locator("#undo").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator("#redo").click()
    expect(page.locator("#undone")).to_have_text("Redone: Added three.")
    assert notes.ok("read_notes").version == 5


def test_all_are_ticked_archived_and_deleted(site, page, notes, axe):
    notes.person.create("notebook")
    page.goto(site.url)
    page.get_by_label("Select all").check()
    assert axe(page) == []
    page.get_by_role("button", name="Archive selected").click()
    page.locator("#archive-notebook summary").click()
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Delete or leave selected").click()
    expect(page.get_by_text("To be deleted for everyone: 2.")).to_be_visible()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Deleted: Untitled, Untitled.")).to_be_visible()
    expect(page.locator(".shelved")).to_have_count(0)


def test_no_stylesheet_can_print_the_panel_the_tray_or_what_is_marked_no_print(page, notes):
    notes("publish_notes")
    page.goto(notes.url)
    unprinted = [page.locator(each) for each in ("#panel", "#tray", "#undo-controls", ".masthead")]
    page.evaluate("""() => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("#live#live *, body .masthead { display: block !important }");
      document.adoptedStyleSheets = [sheet];
    }""")
    assert all(each.is_visible() for each in unprinted)
    page.emulate_media(media="print")
    assert not any(each.is_visible() for each in unprinted)
