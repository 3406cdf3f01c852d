"""Repairing two published weeks by hand, and a staff page that asks a worker about offers."""

from playwright.sync_api import expect

from tests.browser.test_rota import PHONE, cafe, press, visit  # noqa: F401
from tests.rota.cast import SLOTS, SUN
from tests.rota.shop import day


def test_leave_over_two_weeks_is_listed_repaired_and_published_once(cafe, visit):  # noqa: F811
    manager, boss = cafe[0], visit(cafe[0])
    next_week = {day(number): day(number + 7) for number in range(7)}
    for slots in (SLOTS, [each | {"date": next_week[each["date"]]} for each in SLOTS]):
        manager.ok("edit_roster", add=slots)
        press(boss, "Publish")
        press(boss, "Approve")
        press(boss, "Start the next period")
        expect(boss.locator("#headline")).to_contain_text("There is no roster yet")
    manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S4"], "days": [SUN, day(7)]})
    outdated = boss.locator("#outdated")
    expect(outdated.locator(".outdated-rows li")).to_have_count(2)
    expect(outdated).to_contain_text("Jonas Berg works open on Mon 14 Sep.")

    press(outdated, "Repair with the fewest changes")
    expect(boss.locator("#repair-changes")).to_contain_text("Jonas Berg off")
    press(outdated, "Publish the repair")
    press(boss, "Approve")
    expect(outdated).to_have_count(0)

    manager.ok("post_open_shift", date=day(10), shift="mid")
    tom = visit(cafe[1], **PHONE)
    expect(tom.locator("#swaps")).to_contain_text("You cannot take it")
    expect(tom.locator("#judge-offers")).to_have_count(0)
