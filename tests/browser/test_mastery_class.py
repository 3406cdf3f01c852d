"""A teacher runs a class, by hand and through their agent."""

import uuid

from playwright.sync_api import expect

from tests.browser.test_bundle import call
from tests.browser.test_mastery import answer_paper, press

A_CLASS = """
    from tests.mastery.school import classroom
    classroom(slug, teacher=teacher)
"""
ROSTER = "Name\tStudent ID\tEmail\tSection\nAda Byron\t007\tada@example.org\tA\nBo Kim\t008\t\tB"


def test_a_teacher_imports_a_roster_sets_a_weekly_quiz_and_reads_the_answers(
    site, webmcp_page, page, sign_in, axe
):
    teacher, mine, hers = site.person("teacher"), webmcp_page, page
    site.python(A_CLASS, slug=uuid.uuid4().hex, teacher=teacher.name)
    sign_in(mine, teacher)
    mine.goto(site.url)

    def go(name):
        mine.get_by_role("link", name=name).first.click()
        mine.wait_for_load_state()

    go("Form 4")
    go("People")
    go("Import a roster")
    mine.get_by_label("Or paste the table").fill(ROSTER)
    mine.get_by_role("button", name="Preview").click()
    expect(mine.locator("#roster-preview")).to_contain_text("Gets an invitation")
    mine.get_by_role("button", name="Import the roster").click()
    link = mine.get_by_label("Invitation links").input_value().splitlines()[0].split()[-1]
    go("Form 4")

    go("Dates and gates")
    gate = mine.locator("#gate-settings")
    gate.get_by_label("Counted").select_option(label="Over the whole sitting")
    for label, value in (("Questions", "10"), ("Pass mark", "7"), ("Sittings", "1")):
        gate.get_by_role("spinbutton", name=label).fill(value)
    expect(gate).to_contain_text("A blind guesser passes 0.35% of the time")
    gate.get_by_label("offered an exam").uncheck()
    press(mine, "Save the gate")
    expect(gate).to_contain_text("10 questions, passed with 7 right.")
    expect(gate).to_contain_text("It has no exam.")
    section = mine.get_by_role("group", name="A", exact=True)
    section.get_by_label("Due").fill("2090-03-01T17:00")
    section.get_by_role("button").click()
    expect(mine.locator("#dates")).to_contain_text("A: Due: 2090-03-01 17:00 UTC.")
    call(mine, "set_module_dates", module="part-1", section="B", due="2090-03-02")
    other = mine.get_by_role("group", name="B", exact=True)
    expect(other.get_by_label("Due")).to_have_value("2090-03-02T23:59")
    assert not axe(mine)

    sign_in(hers, site.person("student"))
    hers.goto(link)
    hers.get_by_label("I am Ada Byron").check()
    hers.get_by_role("button", name="Join as").click()
    expect(hers.locator("#dates")).to_have_text("Due: 2090-03-01 17:00 UTC.")
    press(hers, "Start a sitting")
    press(hers, "Begin")
    answer_paper(hers, 10, misses=1)
    press(hers, "Hand in")
    expect(hers.locator("#overall-score")).to_contain_text("9 / 10")
    hers.get_by_text("Reminders", exact=True).click()
    press(hers, "Get a calendar address")
    expect(hers.locator("#calendar-address")).to_contain_text("/mastery/calendar/")
    expect(hers.locator("#reminders").get_by_role("button", name="Copy")).to_be_visible()

    said = call(mine, "class_progress")["text"]
    assert "best sitting: 9 of 10" in said
    assert "Ada" not in said
    go("Progress")
    go("Ada Byron")
    expect(mine.locator("#answers .badge.warn")).to_have_count(1)
    mine.get_by_label("Extension for Part 1").fill("2090-03-08T17:00")
    press(mine, "Save the extension")
    expect(mine.locator("#marks")).to_contain_text("Ada Byron, Part 1. Due: 2090-03-08 17:00")
    go("Questions")
    assert not axe(mine)
    go("Cancel…")
    expect(mine.locator("#cancel")).to_contain_text("exam to: Ada Byron")
