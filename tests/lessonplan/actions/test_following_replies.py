"""Following replies is enough to get from the demo plan to a file, on a site with real workers."""

import pytest

from tests.lessonplan.editors import remote_demo_plan
from tests.lessonplan.follower import body_of, download, follow

TO_THE_FILE = ["export_hwpx_preview", "export_hwpx"]


def through_the_api(plan):
    return lambda tool, arguments: plan(tool, **arguments).model_dump()


def approving(site):
    code = """
        from handrail.actions import Reply
        from tests.support import decide
        decide(Reply(**reply))
    """
    return lambda reply: site.python(code, reply=reply)


@pytest.mark.parametrize("first", ["read_lesson_plan", "export_hwpx_preview", "export_hwpx"])
def test_it_reaches_the_file_from_any_start(site, first):
    plan = remote_demo_plan(site)
    called, reply = follow(through_the_api(plan), first, approve=approving(site))
    assert called == [first, "request_standard_enrichment", *TO_THE_FILE]
    body = body_of(download(plan.person, reply["data"]["url"]).body)
    assert "언 생수병과 녹은 생수병을 비교한다." in body
    assert "전자저울" in body


def test_it_asks_the_teacher_for_what_has_no_source(site):
    plan = remote_demo_plan(site, "en")
    plan.ok("update_section", section="standards", lines=["4국01-01"])
    plan.ok("set_lesson_meta", subject="국어", unit="1. 요약하기")
    answers = {
        "add_activity": {"content": "짝에게 말한다."},
        "update_section": {"lines": ["붙임쪽지"]},
    }
    called, reply = follow(
        through_the_api(plan), "export_hwpx", lambda step: answers[step["tool"]], approving(site)
    )
    asked = ["add_activity", "add_activity", "update_section"]
    assert called == ["export_hwpx", "request_standard_enrichment", *asked, *TO_THE_FILE]
    assert "붙임쪽지" in body_of(download(plan.person, reply["data"]["url"]).body)
