"""Hangul, typed with Chromium's own composition events, and as a Mac writes it in file names."""

import unicodedata

import pytest
from playwright.sync_api import expect

from tests.lessonplan.editors import remote_demo_plan
from tests.lessonplan.follower import body_of, download


class InputMethod:
    def __init__(self, page):
        self.send = page.context.new_cdp_session(page).send

    def compose(self, *stages):
        for text in stages:
            self.send(
                "Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1}
            )

    def commit(self, syllable):
        self.send("Input.insertText", {"text": syllable})

    def enter(self):
        """The key as a page sees it while the input method has it."""
        key = {"key": "Process", "code": "Enter", "windowsVirtualKeyCode": 229}
        self.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})


@pytest.fixture
def plan(site, page, sign_in):
    plan = remote_demo_plan(site)
    sign_in(page, plan.person)
    page.goto(plan.url)
    return plan


@pytest.fixture
def ime(page, plan):
    return InputMethod(page)


def saved(plan):
    return plan.ok("read_lesson_plan").data["plan"]


@pytest.mark.parametrize("second_enter", [True, False])
def test_enter_while_composing_adds_one_whole_item(page, plan, ime, second_enter):
    box = page.get_by_label("준비물에 추가")
    box.focus()
    for stages in ["ㄱ고과관", "ㅊ차찰", "ㅎ하"]:
        ime.compose(*stages)
        ime.commit(stages[-1])
    ime.compose(*"ㄱ기")
    ime.enter()
    ime.commit("기")
    if second_enter:
        page.keyboard.press("Enter")
    expect(page.locator("#lines-materials .mirror")).to_have_text(["관찰하기"])
    expect(box).to_have_value("")
    ime.commit("끝")  # Lines land in order, so a stray one would come before this.
    page.keyboard.press("Enter")
    expect(page.locator("#lines-materials")).to_contain_text("끝")
    assert saved(plan)["materials"] == ["관찰하기", "끝"]


def test_a_save_and_an_agents_edit_of_the_same_line_do_not_split_a_syllable(page, plan, ime):
    plan.ok("update_section", section="materials", lines=["빨간  두 개"])
    line = page.locator("#lines-materials li", has=page.locator("textarea:focus"))
    page.locator("#lines-materials textarea").evaluate(
        "(f) => {f.focus(); f.setSelectionRange(3, 3)}"
    )
    ime.compose(*"ㅅ사삭")
    ime.commit("사")
    ime.compose("고")
    expect(line.locator(".mirror")).to_have_text("빨간 사고 두 개")
    plan.ok("update_section", section="materials", lines=["배"], index=1)
    expect(line.locator(".credit")).to_contain_text("AI 도우미가 작성")
    ime.compose("과")
    ime.commit("과")
    field = line.locator("textarea")
    expect(field).to_have_value("빨간 사과 두 개")
    expect(line.locator(".rival .lines")).to_have_text(["배"])
    assert field.evaluate("(f) => [f.selectionStart, f.selectionEnd]") == [5, 5]
    assert saved(plan)["materials"] == ["빨간 사과 두 개"]


def test_search_results_do_not_split_a_syllable(page, ime):
    page.locator("#find-standards summary").click()
    box = page.get_by_role("searchbox")
    box.focus()
    ime.commit("사")
    ime.compose("고")
    expect(page.locator("#found-standards")).to_contain_text("목록에 없습니다")
    ime.compose("과")
    ime.commit("과")
    expect(box).to_have_value("사과")


def test_a_file_named_on_a_mac_is_found_and_exported_in_composed_hangul(page, plan, site):
    def decomposed(text):
        return unicodedata.normalize("NFD", text)

    finished = max(plan.person.documents("lessonplan"), key=lambda each: each.id)
    old = download(plan.person, finished.ok("export_hwpx").data["url"]).body
    page.goto(f"{site.url}/lessonplan/import/")
    file = {"name": decomposed("과정안.hwpx"), "mimeType": "application/hwp+zip", "buffer": old}
    page.locator("input[type=file]").set_input_files(file)
    page.locator("main form button.primary").click()
    expect(page.locator("#imported")).to_contain_text("과정안.hwpx")

    page.goto(f"{site.url}/lessonplan/?q=과정안")
    page.locator("main a.card").click()
    page.get_by_label("학습 주제").fill(decomposed("미적분Ⅰ ① 극한"))
    expect(page.locator("#fact-topic .credit")).to_have_text("직접 작성")
    page.locator("#rename summary").click()
    page.locator("#rename input").fill(decomposed("과정안"))
    expect(page.locator("h1")).to_have_text("과정안")
    with page.expect_download() as arriving:
        page.locator("#files [data-tool=export_hwpx]").click()
    assert arriving.value.suggested_filename.startswith("과정안")
    assert "미적분Ⅰ ① 극한" in body_of(arriving.value.path().read_bytes())
