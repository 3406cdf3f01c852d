"""A new manager, from a template and last month's spreadsheet to a published week."""

from playwright.sync_api import expect

from tests.browser.test_rota import COMPILING_MS, press, tab, visit  # noqa: F401

SHEET = b"""November 2020
,,M,T,W
Name,Role,2,3,4
Ada One,barista,E,9-5,OFF
Bo Two,barista,AL,E,E
Cy Three,barista,"10-2, 5-10",,E
Di Four,barista,,E,
Ed Five,cook,E,E,E
Total,,3,4,3
"""


def test_a_new_manager_is_led_from_a_template_to_a_published_week(site, visit):  # noqa: F811
    page = visit(site.person("manager").create("rota"), timezone_id="Europe/Paris")
    page.locator("#start").get_by_role("link", name="Cafe").click()
    page.get_by_label("Working-time rules").select_option("eu")
    for day in ("Sat", "Sun"):
        page.get_by_label(day, exact=True).uncheck()
    press(page, "Start from this")
    page.get_by_role("link", name="Next: People").click()
    page.get_by_role("link", name="import last month's spreadsheet").click()

    form = page.locator("#import-grid")
    file = {"name": "rota.csv", "mimeType": "text/csv", "buffer": SHEET}
    form.get_by_label("File").set_input_files(file)
    press(form, "Preview")
    expect(form).to_contain_text("9-5 = 09:00–17:00")
    expect(form.get_by_label("What its codes mean")).to_have_value("E = early")
    press(form, "Import")
    expect(page.locator("#imported-past")).to_contain_text("Mon 2 Nov to Wed 4 Nov 2020")

    page.get_by_role("link", name="Next: Solve").click()
    press(page, "Solve")
    expect(page.locator("#guide-advice")).to_contain_text("press Publish", timeout=COMPILING_MS)
    press(page, "Publish")
    press(page, "Approve")
    expect(page.locator("#guide")).to_have_count(0)
    expect(page.locator("#figures")).to_contain_text("this roster")
