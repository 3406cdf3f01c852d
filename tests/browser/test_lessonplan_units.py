"""A teacher turns a plan into a unit, on the page."""

from playwright.sync_api import expect

from tests.lessonplan.editors import remote_demo_plan


def test_a_schedule_typed_on_the_page_gives_each_lesson_its_number(site, page, sign_in):
    plan = remote_demo_plan(site)
    sign_in(page, plan.person)
    page.goto(plan.url)
    page.get_by_role("link", name="단원", exact=True).click()
    page.get_by_label("1: 학습 주제", exact=True).fill("물의 세 가지 상태")
    page.get_by_label("1: 성취기준", exact=True).fill("4과10-01")
    page.get_by_label("1: 시수", exact=True).fill("2")
    page.get_by_role("button", name="지도 계획 저장").click()
    page.get_by_role("link", name="3차시", exact=True).wait_for()
    expect(page.get_by_label("2: 학습 주제", exact=True)).to_have_value("얼음이 녹을 때의 변화")

    page.get_by_role("link", name="1~2차시").click()
    expect(page.locator("#box-0-lesson_number-text")).to_have_value("1~2/3")
    expect(page.locator("#box-0-topic-text")).not_to_be_editable()
    expect(page.locator("#lines-standards")).to_contain_text("세 가지 상태로 변할 수")
