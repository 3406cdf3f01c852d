"""Pasting and editing a table, and pasting a picture, which only a browser shows."""

from playwright.sync_api import expect

from tests.browser.test_lessonplan_hangul import InputMethod
from tests.lessonplan.editors import remote_demo_plan
from tests.lessonplan.formats.plans import picture

PASTE = """(box, {html, bytes}) => {
    const clipboardData = new DataTransfer();
    if (html) clipboardData.setData("text/html", html);
    else clipboardData.items.add(new File([new Uint8Array(bytes)], "그림.png"));
    const options = {clipboardData, bubbles: true, cancelable: true};
    box.dispatchEvent(new ClipboardEvent("paste", options));
}"""
TABLE = "<table><tr><td colspan=2>조사<tr><td><p>예</p><p>21</p><td>a|b</table>"


def test_a_pasted_table_and_picture_are_drawn_and_split_no_syllable(site, page, sign_in):
    plan = remote_demo_plan(site)
    sign_in(page, plan.person)
    page.goto(plan.url)
    box = page.get_by_label("수업 설계 의도에 추가")
    box.focus()
    box.evaluate(PASTE, {"html": TABLE})
    box.press("Enter")
    expect(page.locator("#lines-intent .drawn td")).to_have_text(["예\n21", "a|b"])

    page.locator("#lines-intent .drawn td").last.click()
    expect(page.get_by_label("행 2, 열 2")).to_have_value("a|b")
    page.get_by_label("행 2, 열 1").focus()
    page.get_by_role("button", name="아래에 행 추가").click()
    page.keyboard.type("아니요")
    page.keyboard.press("Escape")
    expect(page.locator("#lines-intent .drawn td")).to_have_text(["예\n21", "a|b", "아니요", ""])

    content = page.locator("#flow .box-content").first
    field = content.locator("textarea")
    field.fill("사")
    field.evaluate(PASTE, {"bytes": list(picture()[:300])})
    expect(page.locator("#insert-problem")).to_contain_text("손상")

    ime = InputMethod(page)
    ime.compose(*"ㄱ고")
    with page.expect_response("**/pictures/"):
        field.evaluate(PASTE, {"bytes": list(picture(size=(60, 40)))})
    ime.compose("과")
    ime.commit("과")
    expect(content.locator(".drawn img")).to_have_js_property("naturalWidth", 60)
    field.blur()
    expect(content.locator(".drawn p")).to_have_text("사과")
    expect(content.locator(".drawn img")).to_be_visible()
