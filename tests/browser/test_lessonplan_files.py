"""A teacher's way from a blank form to a downloaded file, with a real worker."""

import pytest
from playwright.sync_api import expect

from lessonplan.formats.hwpx_writer import write_hwpx
from tests.lessonplan.editors import remote_demo_plan
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import build, school_form
from tests.lessonplan.formats.test_own_boxes import FLOW, PUPILS
from tests.lessonplan.reader import unseen
from tests.site import PATIENCE
from tests.support import shared


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    page.locator("form:has(input[type=file]) button").click()


@pytest.mark.usefixtures("both_ways")
def test_an_old_plan_is_imported_and_handed_in_on_the_schools_form(site, page, sign_in):
    sign_in(page, site.person("teacher"))
    page.goto(f"{site.url}/lessonplan/forms/")
    upload(page, "양식.hwpx", b"not a form")
    expect(page.get_by_role("alert")).to_contain_text("양식.hwpx")
    upload(page, "양식.hwp", school_form("values below", "hwp"))
    page.get_by_label("비고").select_option("place")
    page.locator(".mapping button.primary").click()

    page.locator("a[href='/lessonplan/import/']").click()
    upload(page, "지난해.hwpx", write_hwpx(water()))
    page.locator("#imported a").click()
    page.locator("#file-buttons [data-tool=export_hwpx_preview]").click()
    expect(page.locator(".hwpx")).to_contain_text("수업 설계안", timeout=PATIENCE * 1000)
    expect(page.locator(".hwpx")).to_contain_text("언 페트병 살펴보기")
    expect(page.locator(".unplaced")).to_contain_text(water().pages)

    with page.expect_download() as download:
        page.locator("#file-buttons [data-tool=export_hwpx]").click()
    facts = inside.texts(download.value.path().read_bytes())[0]
    assert (facts[1, 3], facts[1, 4]) == ("3/11", "과학실")


def test_a_real_schools_form_goes_from_upload_to_an_approved_export(site, page, sign_in):
    form = shared("lessonplan/hwpx/gwajeongan-special-ed-blank.hwpx").read_bytes()
    plan = remote_demo_plan(site)
    sign_in(page, plan.person)
    page.goto(f"{site.url}/lessonplan/forms/")
    upload(page, "특수교육.hwpx", form)
    page.get_by_role("button", name="양식 확정").click()
    expect(page.get_by_text("사용 중: 약안")).to_be_visible()

    page.goto(plan.url)
    page.get_by_label("핵심역량에 추가").fill("의사소통 역량")
    page.keyboard.press("Enter")
    expect(page.locator("#lines-competencies li")).to_have_count(1)
    page.locator("#readiness button").click()
    expect(page.locator("#review")).to_be_visible()
    page.locator("#file-buttons [data-tool=export_hwpx]").click()
    expect(page.locator("#tray")).to_contain_text("관찰하고 기록하기")
    with page.expect_download(timeout=PATIENCE * 1000) as download:
        page.locator("#tray").get_by_role("button", name="승인", exact=True).click()

    content = download.value.path().read_bytes()
    title, _, aims, *_ = inside.texts(content)
    assert "( 과학 )과" in title[0, 0]
    assert (aims[1, 2] + aims[2, 2]).count("■") == 1
    wanted = ["■ 의사소통 역량", "활동 1 (10분)", "활동 2 (20분)", "관찰하고 기록하기"]
    assert unseen(wanted, content) == []


def test_a_forms_own_box_is_saved_on_leaving_it_and_an_untouched_table_is_not(site, page, sign_in):
    plan = remote_demo_plan(site)
    sign_in(page, plan.person)
    page.goto(f"{site.url}/lessonplan/forms/")
    upload(page, "양식.hwpx", build(["#수업 지원 |", PUPILS, FLOW]))
    page.get_by_role("button", name="양식 확정").click()
    expect(page.get_by_text("사용 중: 약안")).to_be_visible()

    page.goto(plan.url)
    blank = page.locator("#blank-boxes")
    blank.get_by_label("수업 지원").fill("실무사")
    page.keyboard.press("Enter")
    page.keyboard.type("1")
    fill_table = blank.get_by_role("button", name="표 채우기")
    fill_table.focus()
    saved = page.locator("[data-section=form_boxes] textarea")
    expect(saved).to_have_value("실무사\n1")
    page.reload()
    expect(saved).to_have_value("실무사\n1")

    fill_table.click()
    page.get_by_label("행 2, 열 1").fill("학생 A")
    page.get_by_role("button", name="지도안에 넣기").click()
    expect(page.locator("[data-section=form_boxes] .drawn td").first).to_have_text("학생 A")
