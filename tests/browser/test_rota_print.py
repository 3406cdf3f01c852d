"""From a staff sheet to the printed rota, which holds nothing private."""

import io
import re

import openpyxl
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.test_rota import cafe, press, tab, visit  # noqa: F401
from tests.rota.cast import SLOTS

STAFF = 36  # More rows than one page holds.
PRIVATE = re.compile(r"Wages|77\.77|8,?710|Asthma|example\.org|penalty")


def staff_sheet():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["First name", "Last name", "Role", "Email", "Hourly rate", "Notes"])
    for number in range(STAFF):
        first = f"Zoë{chr(97 + number // 6)}{chr(97 + number % 6)}"
        book.active.append([first, "Dvořák", "cook", f"z{number}@example.org", 77.77, "Asthma"])
    book.save(file)
    return {"name": "staff.xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}


def printed(page):
    pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    return [each.extract_text() for each in pdf.pages]


def test_a_staff_sheet_is_imported_solved_published_and_printed(site, visit):  # noqa: F811
    rota = site.person("manager").create("rota")
    rota.ok("set_period", start="2037-09-07", time_zone="Europe/Prague")
    rota.ok("set_shift", shift="early", start="06:00", end="14:00")
    rota.ok("set_constraint", rule={"kind": "coverage", "min": 2})
    page = visit(rota)
    tab(page, "People")
    form = page.get_by_role("form", name="Import staff")
    form.get_by_label("File", exact=True).set_input_files(staff_sheet())
    press(form, "Import")
    expect(page.locator("#people > li")).to_have_count(STAFF)
    assert not re.search(r"77\.77|Asthma", page.content())

    tab(page, "Roster")
    press(page, "Solve")
    expect(page.locator("#grid .chip")).to_have_count(14)
    press(page, "Publish")
    press(page, "Approve")
    expect(page.locator("#figures")).to_contain_text("this roster")
    press(page, "Show private fields")
    expect(page.locator("#figures")).to_contain_text("8,710.24")  # 14 shifts of 8 hours

    pages = printed(page)
    assert "Zoëaa" in pages[0]
    assert "".join(pages).count("Zoë") == STAFF
    assert not PRIVATE.search("".join(pages))
    for name in ("People", "Rules"):
        tab(page, name)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        expect(page.locator("[data-private]").first).to_be_visible()
        assert not re.search(r"77\.77|Asthma|example\.org", "".join(printed(page)))


def test_private_fields_leave_an_open_page_even_if_it_is_offline(cafe, visit):  # noqa: F811
    cafe[0].ok("edit_roster", add=SLOTS)
    page = visit(cafe[0])
    page.clock.install()
    tab(page, "People")
    press(page, "Show private fields")
    expect(page.locator("#hide-private")).to_be_visible()
    page.wait_for_load_state()
    assert "School run" in page.content()

    page.route("**/rota/**", lambda route: route.abort())
    page.clock.fast_forward("05:05")
    expect(page.locator("[data-private]")).to_have_count(0)
    assert "School run" not in page.content()


def test_showing_and_hiding_keep_what_is_typed_and_reach_other_tabs(cafe, visit):  # noqa: F811
    page = visit(cafe[0])
    tab(page, "People")
    (other := page.context.new_page()).goto(page.url)
    (typed := page.locator("#content input[name=name]:visible").first).fill("Half typed")
    press(page, "Show private fields")
    expect(other.locator("[data-private]").first).to_be_attached()
    press(page, "Hide private fields")
    expect(other.locator("[data-private]")).to_have_count(0)
    expect(typed).to_have_value("Half typed")


def test_typing_renews_private_fields_and_comes_back_after_they_were_hidden(cafe, visit):  # noqa: F811
    page = visit(cafe[0])
    page.clock.install()
    tab(page, "People")
    press(page, "Show private fields")
    (person := page.locator("[id^=person-]").first).locator("summary").first.click()
    note = person.locator("form[data-private] [name=note]")
    expect(note).to_be_visible()
    page.clock.fast_forward("04:30")
    with page.expect_request(lambda request: request.method == "POST"):
        note.fill("half a note")
    press(page, "Hide private fields")
    expect(page.locator("#show-private")).to_be_visible()
    assert "half a note" not in page.content()
    press(page, "Show private fields")
    expect(note).to_have_value("half a note")
