"""A teacher's day on the lesson plan's page, alone and with an agent."""

import pytest
from playwright.sync_api import expect

from tests.lessonplan.editors import remote_demo_plan
from tests.lessonplan.follower import body_of, download, follow


@pytest.fixture
def plan(site):
    return remote_demo_plan(site)


@pytest.fixture
def tab(plan, page, sign_in):
    sign_in(page, plan.person)
    page.goto(plan.url)
    return page


def add(tab, where, text):
    box = tab.get_by_role("textbox", name=f"{where}에 추가", exact=True)
    box.fill(text)
    box.press("Enter")
    expect(tab.locator(".mirror", has_text=text)).to_have_count(1)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def origins(plan):
    """Of the calls made since the demo's own four."""
    code = 'result = [c.origin for c in Document.objects.get(pk=id).calls.order_by("pk")[4:]]'
    return set(plan.person.site.python(code, id=plan.id))


def activities(tab):
    return tab.locator("#flow .box-content .mirror")


@pytest.mark.usefixtures("both_ways")
def test_a_teacher_gets_to_the_file_by_hand_and_is_logged_as_page(tab, plan):
    expect(tab.locator("#unmet li")).to_have_count(4)
    add(tab, "학습 목표", "생활 속의 예를 찾는다.")
    add(tab, "전개", "녹기 전후의 무게를 잰다.")
    add(tab, "정리", "배운 것을 말한다.")
    add(tab, "평가 계획", "변화를 설명하는가?")
    add(tab, "준비물", "전자저울")
    tab.get_by_role("textbox", name="시간(분)", exact=True).nth(1).fill("40")
    expect(tab.locator("#minutes")).to_contain_text("5분 초과")
    expect(tab.locator("#readiness")).to_contain_text("내보낼 수 있음")
    with tab.expect_download() as arriving:
        tab.locator("#files [data-tool=export_hwpx]").click()
    assert "녹기 전후의 무게를 잰다." in body_of(arriving.value.path().read_bytes())
    assert origins(plan) == {"page"}


def test_undo_straight_after_typing_undoes_that_typing(tab, plan):
    topic = tab.get_by_label("학습 주제")
    before, version = topic.input_value(), int(tab.locator("#live").get_attribute("data-version"))
    topic.fill("새 주제")
    tab.locator("#undo").click()
    expect(tab.locator("#live")).to_have_attribute("data-version", str(version + 2))
    expect(topic).to_have_value(before)


def test_an_agent_gets_to_the_file_by_replies_and_is_logged_as_webmcp(plan, webmcp_page, sign_in):
    sign_in(webmcp_page, plan.person)
    webmcp_page.goto(plan.url)
    expect(webmcp_page.get_by_text("WebMCP 사용 가능")).to_be_visible()
    call = webmcp_page.webmcp.call_tool
    call("request_standard_enrichment", {})
    credit = webmcp_page.locator("#lines-materials .credit").first
    expect(credit).to_contain_text("자동 채움 · 초안")
    press(webmcp_page.locator("#review"), "모두 수락")
    expect(webmcp_page.locator("#review")).to_be_hidden()
    _called, reply = follow(call, "read_lesson_plan")
    assert "전자저울" in body_of(download(plan.person, reply["data"]["url"]).body)
    assert origins(plan) == {"webmcp", "page"}


@pytest.mark.usefixtures("both_ways")
def test_the_teacher_reverts_one_of_the_agents_lines_keeps_another_and_locks(tab, plan):
    plan.ok("update_section", section="materials", lines=["얼음", "망치"])
    lines = tab.locator("#lines-materials li")
    press(lines.nth(1), "되돌리기")
    expect(lines).to_have_count(1)
    press(lines, "수락")
    expect(tab.locator("#review")).to_be_hidden()
    press(tab.locator("#section-materials"), "잠그기")
    expect(lines.get_by_role("textbox")).not_to_be_editable()
    assert plan("update_section", section="materials", lines=[]).status == "refused"
    tab.reload()
    expect(lines.locator(".credit")).to_have_text("AI 도우미가 작성")


def test_text_left_in_an_add_box_is_saved_line_by_line_and_exported(tab, plan):
    plan.ok("request_standard_enrichment")
    press(tab.locator("#review"), "모두 수락")
    expect(tab.locator("#review")).to_be_hidden()
    tab.get_by_label("전개에 추가").fill("재어 본다.\n견주어 본다.")
    tab.get_by_label("핵심역량에 추가").fill("공동체 역량\n자기관리 역량")
    expect(tab.locator("#save-state")).not_to_have_text("저장됨")
    with tab.expect_download() as arriving:
        tab.locator("#files [data-tool=export_hwpx]").click()
    assert "자기관리 역량" in body_of(arriving.value.path().read_bytes())
    expect(tab.locator("#save-state")).to_have_text("저장됨")

    tab.get_by_label("수업 설계 의도에 추가").fill("스스로 찾게 한다.")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    expect(tab.locator("#lines-intent .mirror")).to_have_text(["스스로 찾게 한다."])
    saved = plan.ok("read_lesson_plan").data["plan"]
    assert saved["competencies"] == ["공동체 역량", "자기관리 역량"]
    assert "재어 본다.\n견주어 본다." in [activity["content"] for activity in saved["activities"]]


def test_a_printed_plan_has_no_comment_or_panel_and_says_once_that_it_is_a_draft(tab, plan):
    plan.ok("add_comment", text="목표가 약해요", section="objectives")
    plan.ok("update_section", section="objectives", lines=["새 목표"], index=1)
    plan.ok("remove_activity", index=1)
    plan.ok("set_lesson_meta", title="내 메모")
    plan.ok("lock_section", section="standards")
    private = [
        *("목표가 약해요", "의견 1", "AI 도우미가 작성", "검토 전", "직접 작성", "잠김", "내 메모"),
        *("부피와 무게의 변화를 말할", "언 생수병", "내보내기 조건", "시작 프롬프트"),
    ]
    tab.reload()
    assert [text for text in private if text not in tab.locator("body").text_content()] == []
    expect(tab.locator("#print-draft")).to_be_hidden()
    tab.emulate_media(media="print")
    expect(tab.locator("#print-draft")).to_be_visible()
    printed = tab.locator("body").inner_text()
    assert [text for text in private if text in printed] == []
    assert "새 목표" in printed
    expect(tab.locator("#panel")).to_be_hidden()
    expect(tab.locator(".box.pending")).to_have_css("box-shadow", "none")
    tab.emulate_media(media="screen")
    press(tab.locator("#review"), "모두 수락")
    expect(tab.locator("#print-draft")).to_have_count(0)


def test_activities_are_reordered_by_keyboard_and_by_dragging(tab, plan):
    first = activities(tab).inner_text()
    plan.ok("add_activity", stage="development", content="둘째")
    tab.locator("#flow").get_by_role("button", name="아래로").first.focus()
    expect(activities(tab)).to_have_count(2)
    development = tab.locator("#flow [data-stage=development] .box-content .mirror")
    for order in ([first, "둘째"], ["둘째", first]):
        tab.keyboard.press("Enter")
        expect(development).to_have_text(order)
    tab.locator("#flow .grip").last.drag_to(tab.locator("#end-of-opening"))
    expect(activities(tab)).to_have_text([first, "둘째"])


@pytest.mark.usefixtures("both_ways")
def test_a_standard_is_found_and_added(tab):
    tab.locator("#find-standards summary").click()
    tab.get_by_role("searchbox").fill("4과 10 03")
    press(tab.locator("#found-standards"), "추가")
    expect(tab.locator("#lines-standards .code")).to_have_text(["[4과10-02]", "[4과10-03]"])


def test_one_record_gives_both_kinds_and_the_next_lesson(tab):
    press(tab, "세안")
    add(tab, "단원의 개관", "물의 세 가지 상태를 배운다.")
    press(tab, "약안")
    expect(tab.locator("#kind")).to_contain_text("단원의 개관")
    expect(tab.locator("#section-unit_overview")).to_be_hidden()
    press(tab, "다음 차시로 복사")
    expect(tab.get_by_role("textbox", name="차시", exact=True)).to_have_value("4/11")


def test_a_colleagues_comment_appears_beside_its_section(tab, plan, site, new_page, sign_in):
    colleague, theirs = site.person("teacher"), new_page(viewport={"width": 360, "height": 700})
    sign_in(theirs, colleague)
    theirs.goto(colleague.join(plan, "commenter").url)
    expect(theirs.locator("#paper").get_by_role("textbox")).to_have_count(0)
    assert theirs.evaluate("() => document.documentElement.scrollWidth") <= 360
    theirs.get_by_label("내 의견").fill("목표가 하나 더 있으면 좋겠어요.")
    theirs.get_by_label("의견을 남길 항목").select_option("objectives")
    press(theirs.locator("#add-comment"), "의견 남기기")
    expect(tab.locator("#section-objectives")).to_contain_text("의견 1")
