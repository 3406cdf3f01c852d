"""The manager's and the staff's journeys, by hand and through WebMCP."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.approving import approve_with_password
from tests.rota.cast import FRI, MON, SLOTS, TUE
from tests.site import Remote, wait_for
from tests.support import shared

PHONE = {"viewport": {"width": 390, "height": 800}}
START = """async ([name, input]) => {
    const tool = (await document.modelContext.getTools()).find((each) => each.name === name);
    window.pending = document.modelContext.executeTool(tool, input);
}"""

COMPILING_MS = 240_000  # The first ward on a machine waits for numba.


@pytest.fixture
def cafe(site):
    """The manager's document, and that of Tom, who is S2."""
    boss, tom = site.person("manager"), site.person("staff")
    code = """
        from datetime import date
        from rota.demo.documents import add_cafe
        result = add_cafe(person(boss), person(tom), date.fromisoformat(start)).pk
    """
    number = site.python(code, boss=boss.name, tom=tom.name, start=MON)
    return Remote(boss, "rota", number), Remote(tom, "rota", number)


@pytest.fixture
def visit(new_page, sign_in):
    def open_as(remote, **options):
        page = new_page(**options)
        sign_in(page, remote.person)
        page.goto(remote.url)
        return page

    return open_as


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def tab(page, name):
    page.locator("#tabs").get_by_role("link", name=name).click()
    expect(page.locator("#tabs [aria-current]")).to_contain_text(name)
    page.wait_for_load_state()


def cell(page, who, date):
    return page.locator(f'#grid td[data-person="{who}"][data-date="{date}"]')


def tools(page):
    return page.evaluate("async () => (await document.modelContext.getTools()).map(t => t.name)")


def start(page, tool, **arguments):
    wait_for(lambda: tool in tools(page))
    page.evaluate(START, [tool, arguments])


def result(page):
    reply = page.evaluate("() => window.pending")
    return json.loads(reply) if isinstance(reply, str) else reply


def call(page, tool, **arguments):
    start(page, tool, **arguments)
    while (reply := result(page))["status"] == "working":
        start(page, "check_call", call=reply["data"]["call"])
    assert reply["status"] == "ok", reply["text"]
    return reply["text"]


@pytest.mark.usefixtures("both_ways")
def test_a_new_manager_gets_from_nothing_to_a_published_week_by_hand(site, visit):
    rota = site.person("manager").create("rota")
    page = visit(rota, timezone_id="Europe/Paris")
    tab(page, "Dates and shifts")
    page.get_by_label(re.compile("^First day")).fill("2031-01-08")
    press(page, "Set the dates")
    expect(page.locator("#document-head")).to_contain_text("Tue 14 Jan 2031 · Europe/Paris")
    form = page.get_by_role("form", name="Add a shift")
    for label, value in {"Name": "night", "Starts": "22:00", "Ends": "06:00"}.items():
        form.get_by_label(label).fill(value)
    press(form, "Add")
    expect(page.locator("#shifts")).to_contain_text("22:00–06:00")

    tab(page, "People")
    form = page.get_by_role("form", name="Add a person")
    form.get_by_label("Name").fill("Ana Reyes")
    press(form, "Add")
    expect(page.locator("#people")).to_contain_text("Ana Reyes S1")
    form = page.get_by_role("form", name="Import staff")
    file = {"name": "staff.csv", "mimeType": "text/csv", "buffer": b"Name;Role\nBo;cook\n"}
    form.get_by_label("File").set_input_files(file)
    press(form, "Preview")
    expect(form).to_contain_text("Add Bo: skills cook")
    press(form, "Import")
    expect(page.locator("#people")).to_contain_text("Bo S2")

    tab(page, "Rules")
    form = page.locator("#rule-form")
    form.get_by_label("At least").fill("1")
    press(form, "Save the rule")
    expect(page.locator("#rule-1")).to_contain_text("at least 1")
    form.get_by_text("Kind: Cover").click()
    form.get_by_role("link", name="Unavailable").click()
    form.get_by_label("Ana Reyes").check()
    form.get_by_label("Every Fri").check()
    press(form, "Save the rule")
    expect(page.locator("#rule-2")).to_contain_text(re.compile("Ana Reyes.*Fridays"))
    page.get_by_role("link", name="Edit rule 2").click()
    expect(form).to_contain_text("Rule 2: Unavailable")
    form.get_by_label("Every Sat").check()
    press(form, "Save the rule")
    expect(page.locator("#rule-2")).to_contain_text("Fridays and Saturdays")

    tab(page, "Roster")
    press(page, "Solve")
    expect(cell(page, "S2", "2031-01-10")).to_have_text("night")
    press(page, "Publish")
    press(page, "Decline")
    expect(page.locator("form[data-approval], [aria-busy]")).to_have_count(0)
    assert not rota.ok("describe_roster").data["published"]
    press(page, "Publish")
    press(page, "Approve")
    expect(page.locator("#figures")).to_contain_text("this roster")


def test_the_grid_is_edited_by_drag_and_by_keyboard(cafe, visit, axe):
    cafe[0].ok("edit_roster", add=SLOTS)
    page = visit(cafe[0])
    cell(page, "S4", TUE).locator(".chip").drag_to(cell(page, "S3", TUE))
    expect(cell(page, "S3", TUE)).to_have_class(re.compile("broken"))
    expect(page.locator("#broken")).to_contain_text("Mei Tanaka")
    expect(page.get_by_role("button", name="Publish", exact=True)).to_have_count(0)

    cell(page, "S3", TUE).focus()
    for key in ("x", "ArrowUp", "v"):
        page.keyboard.press(key)
    expect(cell(page, "S2", TUE)).to_have_text("mid")
    expect(page.locator("#broken")).to_be_hidden()
    page.keyboard.press("p")
    expect(cell(page, "S2", TUE)).to_contain_text("pinned")

    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    press(page.get_by_role("dialog"), "Why not?")
    expect(page.get_by_role("dialog")).to_contain_text("Rule 27")
    assert not axe(page)
    page.keyboard.press("Escape")

    press(page, "Hide names")
    expect(page.locator("body")).not_to_contain_text("Tanaka")


def test_agents_take_a_friday_off_through_a_clash_to_a_published_week(cafe, visit, axe):
    boss, tom = (visit(remote, webmcp=True) for remote in cafe)
    assert "Not possible" in call(tom, "request_time_off", date=FRI, reason="A wedding")
    assert "solve_roster" not in tools(tom)

    request = re.search(r"Request (\d+)", waiting := call(boss, "list_requests"))[1]
    assert "wedding" not in waiting
    call(boss, "decide_time_off", request=int(request), grant=True)
    assert "explain_conflict" not in tools(boss)
    assert "Infeasible" in call(boss, "solve_roster")
    assert "6 rules cannot hold together" in call(boss, "explain_conflict")
    expect(boss.locator("#clash li")).to_have_count(6)
    expect(cell(boss, "S2", FRI)).to_have_class(re.compile("clash"))
    assert not axe(boss)

    call(boss, "relax_constraint", id=26, how="smallest")
    assert "Optimal" in call(boss, "solve_roster")
    start(boss, "publish_roster")
    press(boss, "Decline")
    assert result(boss)["status"] == "declined"
    expect(boss.locator("form[data-approval]")).to_have_count(0)
    assert "no published shift" in call(tom, "my_shifts")
    start(boss, "publish_roster")
    approve_with_password(boss)
    assert result(boss)["status"] == "ok"

    date, shift = re.search(r"(2037-\S+) .*: (\w+),", mine := call(tom, "my_shifts")).groups()
    assert FRI not in mine
    call(tom, "offer_swap", date=date, shift=shift)
    assert "S2 offers" in call(tom, "list_swaps")
    expect(tom.locator("#swaps")).to_contain_text("Tom Reilly offers")


@pytest.mark.usefixtures("both_ways")
def test_staff_ask_swap_and_subscribe_by_hand_on_a_phone(site, cafe, visit):
    cafe[0].ok("edit_roster", add=SLOTS)
    boss = visit(cafe[0])
    press(boss, "Publish")
    press(boss, "Approve")
    expect(boss.locator("#figures")).to_contain_text("this roster")
    tab(boss, "People")
    amara = boss.locator("#people li", has_text="Okafor")
    amara.get_by_text("Amara Okafor").click()
    press(amara, "Make an invitation link")
    link = re.search(r"http://\S+?/(?=×|\s|$)", amara.get_by_role("status").inner_text())[0]
    colleague = visit(Remote(site.person("staff"), "rota", cafe[0].id), **PHONE)
    colleague.goto(link)
    colleague.get_by_role("main").get_by_role("button").first.click()
    expect(colleague.locator("#document-head")).to_contain_text("You are Amara Okafor")

    long_name = "Maria de los Angeles Wolfeschlegelsteinhausenbergerdorff y Fernandez"
    amara.get_by_label("Name").fill(long_name + " Okafor")
    press(amara, "Save")
    expect(boss.locator("#people")).to_contain_text(long_name)
    tom = visit(cafe[1], **PHONE)
    assert tom.locator("#team-1 tbody td").first.bounding_box()["x"] < 390 / 2
    expect(tom.locator("#my-shifts summary")).to_have_count(4)
    assert tom.evaluate("() => document.documentElement.scrollWidth") <= 390
    monday = tom.locator("#my-shifts > ul > li", has_text="Mon 7 Sep").first
    monday.locator("summary").click()
    press(monday, "Who could take it?")
    press(monday.locator("li", has_text="Okafor could trade close on Sun"), "Offer")
    press(colleague.locator("#swaps"), "Accept")
    expect(tom.locator("#my-shifts")).to_contain_text("Sun 13 Sep close")

    tom.get_by_label("First day").fill(FRI)
    tom.get_by_label("Reason").fill("A wedding")
    press(tom, "Ask for time off")
    expect(tom.locator("#requests")).to_contain_text("Not possible")
    tab(boss, "Requests")
    expect(boss.locator("#time-off")).to_contain_text("Tom Reilly")
    assert "A wedding" not in boss.content()
    press(boss, "Show private fields")
    expect(boss.locator("#time-off")).to_contain_text("A wedding")
    press(boss, "Refuse")
    expect(tom.locator("#requests")).to_contain_text("refused")

    tom.get_by_text("My weekly availability").click()
    tom.get_by_label("Tue close: cannot").check()
    press(tom, "Save my availability")
    expect(tom.locator("#availability")).to_contain_text("Tuesdays")
    tom.get_by_text("My calendar").click()
    press(tom, "Get a calendar address")
    address = re.search(r"http://\S+\.ics", tom.locator("#feed .reply").inner_text())[0]
    assert tom.request.get(address).text().count("BEGIN:VEVENT") == 4
    press(tom, "Revoke the address")
    wait_for(lambda: tom.request.get(address).status == 404)


def test_an_imported_ward_fills_in_and_is_plotted_and_cancel_keeps_the_best(site, visit):
    rota = site.person("manager").create("rota")
    page = visit(rota)
    file = shared("rota/nrp") / "Instance9.txt"  # Its bound stays below its best known roster.
    page.get_by_label("benchmark instance").set_input_files(file)
    press(page, "Import the file")
    expect(page.locator("#grid td[data-date]")).to_have_count(36 * 28)

    page.get_by_label("for up to").fill("600")
    press(page, "Solve")
    expect(page.locator("#grid[data-solving] .chip").first).to_be_visible(timeout=COMPILING_MS)
    expect(page.locator("#chart path.best")).to_have_attribute("d", re.compile("^M"))
    press(page.locator("#tray"), "Cancel")
    expect(page.locator("#headline")).to_contain_text("Cancelled: a valid roster")
    assert "publish_roster" in rota.tools()
