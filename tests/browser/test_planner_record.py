"""A student pastes a transcript, corrects a grade, and prints with and without it."""

from playwright.sync_api import expect

from tests.browser.test_planner import first_plan

TRANSCRIPT = "Term 1\nPROG-101 A-\nCALC-101 C\nART 9 B"


def test_a_transcript_is_previewed_then_imported_and_its_grades_do_not_print(site, sign_in, page):
    ada, plan = first_plan(site)
    sign_in(page, ada)
    page.goto(f"{plan.url}?view=record")
    form = page.locator("#transcript")
    form.get_by_label("Paste it").fill(TRANSCRIPT)
    form.get_by_role("button", name="Preview").click()
    expect(form).to_contain_text("ART 9: The catalogue has no such course.")
    expect(page.locator("#no-results")).to_be_visible()
    form.get_by_role("button", name="Import").click()
    expect(page.locator("#totals")).to_contain_text("2.85")  # (3.7 + 2.0) / 2
    expect(form).to_contain_text("Courses read: 2. Left out: 1. Credits earned")

    grade = page.locator("#grade")
    grade.get_by_label("Course").fill("calc 101")
    grade.get_by_label("Grade").fill("b")
    grade.get_by_role("button", name="Record").click()
    expect(page.locator("#totals")).to_contain_text("3.35")
    page.emulate_media(media="print")
    expect(page.locator("#results")).to_be_hidden()
