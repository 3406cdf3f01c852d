from playwright.sync_api import expect

from tests.rota.formats.inrc2_sample import FILES


def test_a_manager_imports_an_instance_from_its_files(site, page, sign_in):
    rota = site.person("manager").create("rota")
    sign_in(page, rota.person)
    page.goto(rota.url)
    page.get_by_text("INRC-II").click()
    for label, (name, text) in zip(("Scenario", "History", "Week 1"), FILES.items(), strict=True):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("#import-inrc2").get_by_label(label).set_input_files(file)
    page.get_by_role("button", name="Import the instance").click()
    expect(page.locator("#grid td[data-date]")).to_have_count(2 * 7)
    expect(page.locator("#grid")).to_contain_text("Ann")
