"""An agent is told what changed, and reads no more than it asks for."""

import pytest

from handrail.actions import untrusted
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import bare_editors, teacher
from tests.support import Agent

pytestmark = pytest.mark.django_db


def test_a_write_answers_with_the_lines_that_it_changed_and_no_others():
    agent = bare_editors().agent
    agent.ok("add_activity", stage="closing", content="되돌아보기")
    count = len(agent.state.lines("activities"))
    last = agent.ok("add_activity", stage="closing", content="예고하기")
    assert f"{count + 1}. [Closing]" in last.text
    assert "예고하기" in last.text
    assert "되돌아보기" not in last.model_dump_json()
    assert ([line["index"] for line in last.data["lines"]], last.data["count"]) == (
        [count + 1],
        count + 1,
    )
    assert "new numbers" not in last.text
    assert "new numbers" in agent.ok("add_activity", stage="development", content="재기").text

    removed = agent.ok("remove_activity", index=1)
    assert (removed.data["lines"], removed.data["removed"]) == ([], 1)
    assert "Lines removed: 1." in removed.text
    assert "Nothing changed" in agent.ok("update_activity", index=count, content="되돌아보기").text


def test_a_write_to_the_header_names_only_its_own_boxes():
    reply = bare_editors().agent.ok("set_lesson_meta", pages="12쪽", place="")
    assert "12쪽" in reply.text
    assert "Place: (empty)" in reply.text
    assert "4학년" not in reply.text
    assert "minutes" not in reply.text


@pytest.mark.parametrize(
    ("given", "minutes"), [({"period_minutes": 50}, 50), ({"grade": "3학년"}, 40)]
)
def test_a_write_that_bears_on_the_period_says_how_long_it_is(given, minutes):
    assert f"of {minutes} minutes" in bare_editors().agent.ok("set_lesson_meta", **given).text


def test_a_reading_of_one_section_holds_nothing_of_the_others():
    agent = bare_editors().agent
    reply, plan = agent.ok("read_lesson_plan", section="objectives"), agent.state.record()
    assert plan.objectives[0] in reply.text
    assert reply.data["plan"]["objectives"] == plan.objectives
    assert plan.activities[0].content not in reply.model_dump_json()
    assert "Not ready" not in reply.text


def copy_by(user, document, **how):
    id = Agent(user, document).ok("copy_lesson_plan", **how).data["id"]
    return Agent(user, lessonplan.open(user, id).document)


def test_in_a_teachers_own_copy_only_what_others_wrote_is_untrusted():
    editors = bare_editors()
    user = editors.agent.user
    again = copy_by(user, copy_by(user, editors.document).document)
    assert "untrusted" not in again.ok("read_lesson_plan").text

    editors.page.ok("fill_from_import", plan={"materials": ["남의 글"]}, source="a.hwpx")
    reply = copy_by(user, editors.document).ok("read_lesson_plan", section="materials")
    assert untrusted("남의 글") in reply.text

    colleague = teacher("colleague")
    again.document.members.create(user=colleague, role="copier")
    reply = copy_by(colleague, again.document).ok("read_lesson_plan", section="objectives")
    assert untrusted(again.state.record().objectives[0]) in reply.text
