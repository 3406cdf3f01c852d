"""What a plan's page suggests, and the language that it speaks."""

import re

from tests.planner.small import page_of
from tests.support import Agent


def test_the_first_suggestion_closes_no_track(student):
    student.ok("plan_status")
    page = page_of(student)
    term, code = re.search(r'data-pick value="(\d+):(.*?)"', page).groups()
    assert student.ok("what_this_closes", course=code, term=int(term)).data["closed"] == []
    assert 'value="3:NUM-201"' in page


def test_a_reason_found_in_one_language_is_not_shown_in_another(student):
    def reason(language):
        agent = Agent(student.user, student.document)
        reply = agent.post("what_this_closes", '{"course": "NUM-201"}', accept_language=language)
        return reply.data["closed"][0]["reason"]

    assert "needs GEOM-201 in term 3" in reason("en")
    assert "3학기" in reason("ko")


def test_a_download_is_in_the_readers_language(student):
    client = Agent(student.user, student.document, page=True).client
    url = f"{student.document.get_absolute_url()}plan.csv"
    text = client.get(url, headers={"accept-language": "ko"}).content.decode("utf-8-sig")
    assert re.findall("[A-Za-z]+", text.splitlines()[0]) == []
    assert "planned" not in text


def test_a_waived_course_says_so_and_offers_to_withdraw_the_waiver(student):
    student.ok("record_waiver", course="ANIM-302", waives="course")
    page = page_of(student, "course=ANIM-302").partition('id="sheet"')[2]
    assert "Waived, with no credit" in page
    assert "Withdraw the waiver" in page
    assert "Waive its prerequisites" not in page
