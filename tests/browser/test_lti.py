"""A teacher and a learner come from another site's frame, where the browser keeps no cookie."""

from playwright.sync_api import expect

from tests.mastery.lti.lms import ROLE, running
from tests.services import wait_for
from tests.site import PASSWORD

SET_UP = """
    from mastery.models import LtiPlatform
    from tests.mastery.school import classroom
    LtiPlatform.objects.create(**platform)
    classroom(teacher, teacher=teacher)
"""
SIT = """
    from mastery.models import Classroom
    room = Classroom.objects.get(title="Oceans 101", teacher__username=teacher)
    from mastery.engine import grading
    from handrail.actions import perform
    enrolment = room.enrolments.get()
    perform(enrolment.user, enrolment.document, "start_sitting")
    for row in enrolment.document.servings.order_by("number")[:12]:
        answer = grading.right_response(row.item, row.seed)
        perform(enrolment.user, enrolment.document, "answer_item", item=row.number, answer=answer)
    perform(enrolment.user, enrolment.document, "submit_exam", leave_blank=True)
"""


def visit(page, url):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    controls = {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
    devtools.send(
        "Network.setCookieControls", {"enableThirdPartyCookieRestriction": True} | controls
    )
    page.goto(url)
    return page.frame_locator("iframe")


def new_tab(page, frame):
    button = frame.get_by_role("button", name="Open Handrail in a new tab")
    expect(button).to_be_visible()
    assert page.context.cookies() == []
    with page.context.expect_page() as opened:
        button.click()
    return opened.value


def test_a_module_is_linked_launched_from_a_frame_and_marked(site, new_page):
    teacher = site.person("teacher")
    with running(site.url) as lms:
        lms.members = [{"user_id": "ada", "name": "Ada", "roles": [ROLE + "Learner"]}]
        site.python(SET_UP, platform=lms.settings, teacher=teacher.name)

        page = new_page()
        frame = visit(page, f"{lms.url}/course?user=tess&role=Instructor&choosing=1")
        tab = new_tab(page, frame)
        tab.get_by_role("link", name="Yes, sign in to it").click()
        tab.get_by_label("Username").fill(teacher.name)
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_label("Password").press("Enter")
        tab.get_by_label("Your password").and_(tab.locator("input")).fill(PASSWORD)
        tab.get_by_role("button", name="Yes, connect").click()
        expect(tab.get_by_text("Go back to Lyceum")).to_be_visible()
        frame.get_by_role("button", name="Show my modules").click()
        frame.get_by_role("group", name="A new class").get_by_label("Part 1").check()
        frame.get_by_role("button", name="Use this module").click()
        expect(frame.get_by_text("Added to the course.")).to_be_visible()

        page = new_page()
        tab = new_tab(page, visit(page, f"{lms.url}/course?user=ada&role=Learner"))
        expect(tab.get_by_role("button", name="Start practice")).to_be_visible()
        site.python(SIT, teacher=teacher.name)
        wait_for(lambda: lms.scores)
        assert [(each["userId"], each["scoreGiven"]) for each in lms.scores] == [("ada", 75)]
