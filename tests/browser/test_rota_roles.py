"""Roles, one person's times and pay, by hand."""

from playwright.sync_api import expect

from tests.browser.test_rota import cafe, cell, press, tab, visit  # noqa: F401
from tests.rota.cast import MON, SLOTS


def test_a_manager_edits_times_and_roles_against_demand_and_exports_pay(cafe, visit):  # noqa: F811
    manager = cafe[0]
    manager.ok("edit_roster", add=SLOTS)
    page = visit(manager)
    tab(page, "Roles and pay")
    for skill in ("barista", "keyholder"):
        page.locator("#add-role select").select_option(skill)
        press(page, "Make it a role")
        expect(page.locator(f"#role-{skill}")).to_be_visible()
    press(page, "Show private fields")
    rates = page.locator("#rates form").filter(has=page.get_by_label("keyholder")).first
    rates.get_by_label("keyholder").fill("19.5")
    press(rates, "Save")
    page.get_by_label("Public holidays, %").fill("100")
    page.get_by_label("Public holidays of").select_option("GB-SCT")
    page.get_by_label("Other holidays").fill(MON)
    press(page, "Save the premiums")
    expect(page.locator("#premiums")).to_contain_text("Set the premiums")
    page.get_by_label("Solve for the least wages").check()
    press(page.locator("#least-wages"), "Save")
    expect(page.locator("#least-wages .badge")).to_be_visible()
    page.reload()
    expect(rates.get_by_label("keyholder")).to_have_value("19.50")
    with page.expect_download() as download:
        press(page.locator("#pay-export"), "CSV")
    assert "Holiday premium" in download.value.path().read_text("utf-8-sig")

    demand = {"kind": "coverage", "min": 2, "from_time": "08:00", "to_time": "11:00"}
    manager.ok("set_constraint", rule=demand)
    tab(page, "Roster")
    cell(page, "S4", MON).click()
    press(page.locator("#cell"), "Role and times")
    page.locator("#cell-change").get_by_label("Start").fill("09:30")
    page.keyboard.press("Enter")
    expect(cell(page, "S4", MON)).to_contain_text("09:30–")
    press(page.locator("#cell"), "Close")
    expect(page.locator("#broken")).to_contain_text("Mon 7 Sep, 08:00–09:30 has 1 person")
    expect(page.locator("#demand figure").first).to_contain_text("Short")
