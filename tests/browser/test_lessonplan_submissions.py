"""A plan goes from its author to a reviewer and back, with a real worker."""

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.site import PASSWORD, PATIENCE

SET_UP = """
    from lessonplan import demo
    from lessonplan.models import Reviewer
    Reviewer.objects.create(user=User.objects.get(username=reviewer), position="교장")
    teacher = User.objects.get(username=author)
    result = demo.build(teacher, "물의 상태 변화", demo.content.FINISHED).pk
"""


def test_a_plan_is_submitted_approved_and_downloaded_as_pdf(site, page, sign_in):
    author, reviewer = site.person("teacher"), site.person("teacher")
    plan = site.python(SET_UP, author=author.name, reviewer=reviewer.name)
    sign_in(page, author)
    page.goto(url := f"{site.url}/lessonplan/{plan}/")
    page.locator("#submit-plan select").select_option(label=f"교장 {reviewer.name}")
    page.get_by_role("button", name="결재 올리기").click()
    expect(page.locator("#tray")).to_contain_text(reviewer.name, timeout=PATIENCE * 1000)
    page.locator("#tray").get_by_role("button", name="승인", exact=True).click()
    expect(page.locator("#submission-list")).to_contain_text("결재 대기")

    sign_in(page, reviewer)
    page.goto(f"{site.url}/lessonplan/submissions/")
    page.get_by_role("link", name="물의 상태 변화").click()
    expect(page.locator(".hwpx")).to_contain_text("교장")
    page.get_by_label("작성자에게 전할 의견").fill("잘 보았습니다.")
    page.locator("#decide [name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")  # It must choose neither answer.
    page.get_by_role("button", name="승인", exact=True).click()
    expect(page.get_by_text("결재 결과를 기록했습니다.")).to_be_visible()

    sign_in(page, author)
    page.goto(url)
    expect(page.locator("#submission-list")).to_contain_text("잘 보았습니다.")
    with page.expect_download(timeout=PATIENCE * 1000) as download:
        page.locator("#file-buttons [data-tool=export_pdf]").click()
    assert "승인" in PdfReader(download.value.path()).pages[0].extract_text()
    page.locator("#submission-list a").click()
    expect(page.locator("#decision")).to_contain_text("비밀번호")
