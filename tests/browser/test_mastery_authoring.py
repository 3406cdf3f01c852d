"""From notes and a real untagged bank to a course that passes, by hand and by WebMCP."""

from playwright.sync_api import expect

from tests.browser.test_bundle import call
from tests.mastery.follower import Follower
from tests.mastery.formats.test_notes import word_notes
from tests.site import PASSWORD
from tests.support import shared


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_teacher_imports_their_agent_drafts_and_they_accept(site, webmcp_page, sign_in):
    bank, page = shared("mastery/moodlexml/real/en_biophysics.xml"), webmcp_page
    sign_in(page, site.person("teacher"))
    page.goto(site.url)
    follow(page, "Write a course")
    page.get_by_label("Title").fill("Biophysics")
    press(page, "Create")
    follow(page, "Import questions")
    page.get_by_label("File", exact=True).set_input_files(bank)
    expect(page.get_by_role("status")).to_contain_text("28 to import, 0 skipped")
    press(page, "Import")
    expect(page.locator("#verdict")).to_contain_text("does not pass")

    page.get_by_role("link", name="It has no lesson").click()
    page.wait_for_load_state()
    notes = {"name": "Notes.docx", "mimeType": "application/zip", "buffer": word_notes()}
    page.get_by_label("File", exact=True).set_input_files(notes)
    expect(page.get_by_role("status")).to_contain_text("Lessons found: 2")
    press(page, "Import")
    follow(page, "Edit the module")
    page.get_by_label("Sittings", exact=True).fill("1")
    press(page, "Save")

    follow(page, "Questions")
    page.locator("#bank").get_by_role("checkbox").first.check()
    press(page, "Tag…")
    page.get_by_label("Dimension").select_option(label="Transfer")
    press(page, "Tag them")
    expect(page.locator("#bank tbody tr").first).to_contain_text("Transfer")

    follow(page, "Modules")
    expect(page.get_by_text("WebMCP found")).to_be_visible()
    last = Follower(lambda tool, **arguments: call(page, tool, **arguments)).run()
    assert (last["data"]["passes_with_drafts"], last["data"]["steps_left"]) == (True, 0)
    page.get_by_role("link", name="Drafts").click()
    expect(page.locator("#course-drafts article")).to_have_count(last["data"]["drafts"])
    page.locator("#course-drafts").get_by_role("checkbox").first.check()
    press(page, "Accept the ticked")
    expect(page.locator("[data-approval] li")).to_have_count(1)
    press(page, "Decline")
    expect(page.locator("[data-approval]")).to_have_count(0)
    press(page, "Accept all on this page")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Confirm that it is you").click()
    opened.value.get_by_label("Your password").fill(PASSWORD)
    press(opened.value, "Approve")
    page.bring_to_front()
    expect(page.get_by_text("No drafts wait")).to_be_visible()
    follow(page, "Bank check")
    expect(page.locator("#verdict")).to_have_text("It passes the bank check.")
    expect(page.get_by_role("heading", name="Advice")).to_have_count(0)
