"""A student asks what a course closes off: through an agent, and by hand."""

import csv

import pytest
from playwright.sync_api import expect

from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from tests.planner.small import ECTS
from tests.site import wait_for


def call(page, tool, **arguments):
    """Call a tool through the browser's own WebMCP, as an agent would, and follow it to its end."""
    registered = "async name => (await document.modelContext.getTools()).some(t => t.name === name)"
    wait_for(lambda: page.evaluate(registered, tool))
    reply = page.webmcp.call_tool(tool, arguments)
    while reply["status"] == "working" or "(working)" in reply["text"]:
        reply = page.webmcp.call_tool("check_call", reply["next"][0]["arguments"])
    return reply


def first_plan(site):
    """A new student, and their copy of the demo's first plan."""
    ada = site.person("student")
    plan = ada.create("planner", "Mine")
    if "choose_catalogue" in plan.tools():
        plan.ok("choose_catalogue", catalogue=CATALOGUE.name)
    plan.ok("apply_route", courses=[{"course": c, "term": t} for c, t in FIRST_PLAN.items()])
    return ada, plan


def test_an_agent_asks_what_a_course_closes_and_the_plan_outlives_a_restart(
    site, sign_in, webmcp_page
):
    page, (ada, plan) = webmcp_page, first_plan(site)
    sign_in(page, ada)
    page.goto(plan.url)
    call(page, "add_course", course="eth 201", term=4)
    expect(page.locator("#term-4")).to_contain_text("ETH-201")
    call(page, "remove_course", course="ETH-201")

    assert "Graphics" in call(page, "what_this_closes", course="NUM-201", term=3)["text"]
    expect(page.locator("#answer")).to_contain_text("Your agent asked")
    expect(page.locator("#answer li.bad", has_text="Graphics")).to_contain_text("GEOM-201")

    call(page, "protect_track", track="graphics")
    site.restart()
    page.reload()
    expect(page.locator("#term-1")).to_contain_text("CALC-101")
    expect(page.locator("#track-GRAPHICS")).to_contain_text("Protected")
    assert "[protection]" in call(page, "add_course", course="NUM-201", term=3)["text"]


@pytest.fixture
def plan(site, page, sign_in):
    """The demo's fork, open in a browser that has no WebMCP."""
    ada, plan = first_plan(site)
    sign_in(page, ada)
    page.set_viewport_size({"width": 1280, "height": 1200})
    page.goto(plan.url)
    return plan


def press(place, name):
    place.get_by_role("button", name=name).first.click()


@pytest.mark.usefixtures("both_ways")
def test_the_fork_shows_before_the_pick_and_has_ways_out_after_it(page, plan):
    graphics, term = page.locator("#track-GRAPHICS"), page.locator("#term-3")
    expect(graphics).to_contain_text("Take GEOM-201 by term 3")
    expect(page.locator("#found-NUM-201")).to_contain_text("Closes Graphics and Animation")
    page.get_by_label("Compare NUM-201").check()
    page.get_by_label("Compare GEOM-201").check()
    expect(page.locator("#options .bad")).to_contain_text(["Graphics", "Data"])
    press(page, "What if? NUM-201")
    expect(page.locator("#answer li.bad")).to_contain_text("needs GEOM-201")

    press(graphics, "Protect")
    expect(graphics).to_contain_text("Protected")
    term.get_by_role("textbox").fill("num 201")
    press(term, "Add")
    expect(term).to_contain_text("Graphics and Animation has been protected since")
    press(graphics, "Release")
    press(page, "Approve")
    expect(graphics).not_to_contain_text("Protected")

    press(page.locator("#found"), "Add to term 3: NUM-201")
    graphics.get_by_role("link", name="See the ways out").click()
    page.wait_for_url("**track=GRAPHICS")
    expect(page.locator("#graph a.blocking").first).to_contain_text("GEOM-201")
    press(page.locator("#ways li", has_text="Drop NUM-201"), "Do this")
    expect(page.locator("#track-choice .state")).to_have_text("Open")

    press(page, "Propose")
    press(page, "Take this route")
    expect(page.locator("#audit")).to_contain_text("The plan completes it")
    press(page, "Undo last change")
    expect(page.get_by_role("progressbar", name="Core")).to_have_attribute("value", "0")


def drag(page, course, term):
    """Waits for the page's own questions first, since each answer moves what is below it."""
    unasked = "[data-ask]:not([data-tried], details:not([open]) *)"
    expect(page.locator(unasked)).to_have_count(0)
    page.locator(course).drag_to(page.locator(f"#term-{term} h2"))


def test_the_page_holds_still_while_a_course_is_held(page, plan):
    page.locator("#course-DB-201").hover()
    page.mouse.down()
    plan.ok("add_course", course="ETH-201", term=4)
    page.evaluate("import('/static/handrail/page.js').then(({ refresh }) => refresh())")
    assert "ETH-201" not in page.locator("#term-4").inner_text()
    page.mouse.up()
    expect(page.locator("#term-4")).to_contain_text("ETH-201")


def test_courses_are_found_by_typing_and_moved_by_pointer_or_keyboard(page, plan):
    page.get_by_label("Code or title").press_sequentially("ethic")
    expect(page.locator("#found li")).to_have_count(1)
    expect(page.locator("#track-GRAPHICS")).to_contain_text("by term 3")
    expect(page.locator("#found-ETH-201")).to_contain_text("Closes Graphics")
    drag(page, "#found-ETH-201 > a", 4)
    expect(page.locator("#term-4")).to_contain_text("ETH-201")
    drag(page, "#course-DB-201", 5)
    expect(page.locator("#term-5")).to_contain_text("DB-201")
    drag(page, "#course-CALC-101", 6)
    expect(page.get_by_role("alert")).to_contain_text("CALC-101")
    expect(page.locator("#term-1")).to_contain_text("CALC-101")

    page.locator("#open-SOFT-201").press("Shift+ArrowRight")
    expect(page.locator("#term-5 #open-SOFT-201")).to_be_focused()
    expect(page.locator("#announcement")).to_contain_text("from term 3 to term 5")
    page.keyboard.press("Enter")
    sheet = page.get_by_role("dialog")
    sheet.get_by_label("Swap for").fill("NUM-201")
    page.keyboard.press("Enter")
    expect(page.locator("#term-5")).to_contain_text("NUM-201")
    expect(sheet).to_be_hidden()

    page.get_by_label("Code or title").fill("animation")
    page.locator("#found-ANIM-302 > a").click()
    expect(sheet).to_contain_text("GEOM-201 (term 3)")
    page.keyboard.press("Escape")
    expect(sheet).to_be_hidden()


@pytest.mark.usefixtures("both_ways")
def test_a_record_and_the_shape_of_a_plan_are_entered_by_hand(page, plan):
    page.locator("#open-CALC-101").click()
    press(page, "Mark completed")
    expect(page.locator("#term-1")).to_contain_text("over")
    page.get_by_role("link", name="Setup").click()
    page.get_by_label("Number of terms").fill("8")
    page.keyboard.press("Enter")
    press(page.locator("#load-7"), "Take off")
    expect(page.locator("#cap-7")).to_have_value("0")
    press(page, "Add a summer after term 4")
    expect(page.locator("#load-5")).to_contain_text("Summer")
    page.get_by_label("Transfer credit for a course").fill("ETH-201")
    page.keyboard.press("Enter")
    page.get_by_label("Waiver for").fill("RES-302")
    page.keyboard.press("Enter")
    expect(page.locator("#held dt")).to_have_text(["ETH-201", "RES-302", "CALC-101"])
    page.locator("#pair summary").click()
    for number, code in enumerate(["NET-202", "OS-202"]):
        page.get_by_label(f"Course {number + 1}").fill(code)
        page.get_by_label("Its term").nth(number).select_option("4")
    press(page, "Add both")
    expect(page.locator("#pair")).to_contain_text("Courses added: 2")


@pytest.mark.usefixtures("both_ways")
def test_a_link_gives_a_copy_to_change_compare_and_print(page, plan):
    page.get_by_role("link", name="Share").click()
    press(page, "Make a link")
    page.goto(page.get_by_label("Your link").input_value())
    press(page, "Make my own copy")
    expect(page.get_by_role("heading", level=1)).to_have_text("Copy of Mine")
    page.wait_for_load_state()
    press(page.locator("#found"), "Add to term 3: NUM-201")
    expect(page.locator("#track-GRAPHICS .state")).to_have_text("Closed")

    page.emulate_media(media="print")
    expect(page.locator("#course-NUM-201")).to_be_visible()
    expect(page.locator("#search")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_role("link", name="Share").click()
    page.get_by_role("link", name="Compare plans").click()
    expect(page.locator("mark")).to_contain_text(["NUM-201"])
    expect(page.get_by_role("row", name="Graphics").locator("td")).to_have_text(["Open", "Closed"])


def test_a_printed_plan_shows_no_result_and_no_link(page, plan):
    plan.ok("record_result", course="WRIT-101", result="failed")
    plan.ok("record_result", course="CALC-101", result="completed")
    plan.ok("share_plan")
    for query, private in {
        "view=plan": ["text=Failed", "s:text('WRIT-101')", ".done"],
        "view=setup": ["text=Failed in term 1", "text=Completed in term 1"],
        "view=share": ["#share-link"],
        "course=WRIT-101": ["#sheet"],
    }.items():
        page.emulate_media(media="screen")
        page.goto(f"{plan.url}?{query}")
        found = [page.locator("#plan").locator(selector).first for selector in private]
        for each in found:
            expect(each).to_be_visible()
        page.emulate_media(media="print")
        for each in found:
            expect(each).to_be_hidden()
        assert "fail" not in page.locator("body").inner_text().lower()


@pytest.fixture
def without_biology_afterwards(site):
    """Other tests on the shared site expect it to have one catalogue."""
    yield
    site.python(
        "from planner.models import Catalogue; Catalogue.objects.filter(name='Biology').delete()"
    )


@pytest.mark.usefixtures("without_biology_afterwards")
def test_a_catalogue_of_half_credits_goes_from_import_to_download(site, page, sign_in):
    registrar = site.person()
    site.python(
        "User.objects.filter(username=name).update(is_staff=True, is_superuser=True)",
        name=registrar.name,
    )
    sign_in(page, registrar)
    page.goto(f"{site.url}/admin/planner/catalogue/import/")
    page.get_by_label("Files").set_input_files(ECTS)
    page.get_by_label("Name").fill("Biology")
    press(page, "Preview")
    expect(page.locator("#encoding")).to_contain_text("ects-courses.csv was read as")
    expect(page.get_by_role("row", name="Cell Biology")).to_contain_text("7.5")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved “Biology”")

    ada = site.person("student")
    sign_in(page, ada)
    page.goto(ada.create("planner", "Mine").url)
    press(page.locator("#catalogues"), "Biology")
    page.locator("#term-1").get_by_role("textbox").fill("bio 101")
    press(page.locator("#term-1"), "Add")
    expect(page.locator("#term-1 header")).to_contain_text("7.5 / 38 credits")
    page.get_by_label("Code or title").fill("genetics")
    expect(page.locator("#found li")).to_have_count(1)
    expect(page.locator("#found-BIO\\%20201")).to_contain_text("Closes no track")
    press(page.locator("#found"), "Add to term 2: BIO 201")
    expect(page.locator("#term-2 header")).to_contain_text("4.5 / 38 credits")

    page.get_by_role("link", name="Audit and routes").click()
    expect(page.locator("#audit")).to_contain_text("of 7.5 credits")
    press(page, "Propose")
    expect(page.locator("#proposed")).to_contain_text("15 more credits")
    press(page, "Take this route")
    expect(page.locator("#audit")).to_contain_text("The plan completes it")

    page.get_by_role("link", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert sorted(row["credits"] for row in rows) == ["4.5", "7.5", "7.5", "7.5"]
