"""The panel and the page's own controls, in a browser without WebMCP."""

from datetime import date
from typing import Annotated, Literal

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect
from pydantic import Field

from handrail.actions import Input
from handrail.actions.schema import input_schema
from handrail.transports.forms import fields


@pytest.fixture
def notes(site, page, sign_in):
    notes = site.person("student").create("notebook")
    sign_in(page, notes.person)
    page.goto(notes.url)
    return notes


def test_the_page_says_that_webmcp_is_absent_and_how_to_turn_it_on(page, notes):
    expect(page.get_by_text("WebMCP not found")).to_be_visible()
    expect(page.get_by_text("--enable-features=WebMCP")).to_be_visible()


def test_a_form_resets_on_success_and_keeps_its_text_beside_a_refusal(page, notes):
    text = page.locator("#add input")
    text.fill("one")
    text.press("Enter")
    expect(text).to_have_value("")
    expect(page.locator("#lines")).to_have_text("one")
    text.fill("one")
    text.press("Enter")
    expect(page.locator("#add [role=alert]")).to_contain_text("That line is there. Write another.")
    notes.ok("add_line", text="two")
    expect(page.locator("#lines li")).to_have_count(2)
    expect(page.locator("#add [role=alert]")).to_be_visible()
    expect(text).to_have_value("one")


def test_the_inspector_calls_a_tool_even_one_that_removes_itself(page, notes):
    page.locator("#panel-tools > summary").click()
    page.locator("#tool-lock_notes > summary").click()
    page.locator("#tool-lock_notes").get_by_role("button", name="Call").click()
    expect(page.locator(".reply")).to_contain_text("Tools that now exist: unlock_notes.")
    page.locator("#panel-calls > summary").click()
    expect(page.locator("#origins")).to_have_text("inspector 1")
    expect(page.locator("#tools-absent")).to_contain_text("Unlock the notebook first.")


def test_the_timeline_undoes_to_any_point_and_asks_before_it_lifts_a_limit(page, notes):
    notes.ok("add_line", text="one")
    notes.ok("add_line", text="two")
    notes.ok("lock_notes")
    expect(page.locator("#step-3")).to_be_visible()
    page.locator("#step-1").get_by_role("button").click()
    expect(page.locator(".approval")).to_contain_text("No line can be added.")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#lines li")).to_have_text(["one"])


def test_a_job_shows_its_progress_and_can_be_cancelled(page, notes):
    page.locator("#counting input").fill("300")
    page.get_by_role("button", name="Count words").click()
    expect(page.locator(".job")).to_contain_text("Counting")
    page.locator(".job").get_by_role("button", name="Cancel").click()
    expect(page.locator("#counting .reply")).to_contain_text("Cancelled. Nothing was changed.")
    expect(page.locator(".job")).to_have_count(0)


def test_a_script_calls_as_the_page_and_a_stale_write_is_refused_beside_its_control(page, notes):
    statuses = page.evaluate("""async () => {
        const { call, on, version } = await import("/static/handrail/page.js");
        const heard = [], options = {ifMatch: version(), near: document.querySelector("h1")};
        on("reply", ({ reply }) => heard.push(reply.status));
        await call("add_line", {text: "one"}, options);
        heard.push(document.querySelector("#lines").textContent);
        await call("add_line", {text: "two"}, options);
        return heard;
    }""")
    assert statuses == ["ok", "one", "refused"]
    expect(page.get_by_role("alert")).to_contain_text("This was changed in another tab")


class Rest(Input):
    kind: Literal["rest"]
    hours: int


class Off(Input):
    kind: Literal["off"]
    days: list[int]


class Period(Input):
    start: date


class Everything(Input):
    code: str
    note: str | None = None
    strict: bool = True
    shifts: list[Literal["early", "late"]] = []
    period: Period
    later: Period | None = None
    rules: list[Annotated[Rest | Off, Field(discriminator="kind")]]
    weights: dict[str, float] = {}
    sheet: Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})]


def test_a_generated_form_gives_arguments_of_the_types_in_its_schema(page, notes):
    schema = input_schema(Everything)
    context = {"action": {"name": "everything"}, "fields": fields(schema), "label": "Go"}
    html = render_to_string("handrail/forms/form.html", context)
    page.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", html)
    form = page.locator("[data-tool=everything]")
    form.get_by_label("Code").fill("007")
    form.get_by_label("Strict").uncheck()
    form.get_by_label("late", exact=True).check()
    form.locator("[name='period.start']").fill("2027-01-04")
    for kind, label, text in [("Rest", "Hours", "11"), ("Off", "Days", "1\n2")]:
        form.get_by_role("button", name="Add one").click()
        row = form.locator("[data-row]").last
        row.locator("select").select_option(label=kind)
        row.get_by_label(label).fill(text)
    form.get_by_label("Weights").fill('{"a": 0.5}')
    upload = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"\xff\x00a"}
    form.get_by_label("Sheet").set_input_files(upload)
    read = """async (form, schema) =>
        (await import("/static/handrail/values.js")).readForm(form, schema)"""
    assert form.evaluate(read, schema) == {
        "code": "007",
        "strict": False,
        "shifts": ["late"],
        "period": {"start": "2027-01-04"},
        "rules": [{"kind": "rest", "hours": 11}, {"kind": "off", "days": [1, 2]}],
        "weights": {"a": 0.5},
        "sheet": "/wBh",
    }


def test_nothing_overflows_a_phone(page, notes):
    notes.ok("add_line", text="w" * 80)
    notes("publish_notes")
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator(".approval")).to_be_visible()
    assert page.evaluate("() => document.documentElement.scrollWidth") == 320


def test_on_a_wide_screen_the_panel_stands_beside_a_workbenchs_page(site, page, sign_in):
    ada = site.person("student", "manager", "teacher")
    sign_in(page, ada)
    for app in ("planner", "rota", "lessonplan"):
        page.goto(ada.create(app).url)
        main, panel = (page.locator(each).bounding_box() for each in ("#main", "#panel"))
        assert panel["x"] >= main["x"] + main["width"] - 1, app
