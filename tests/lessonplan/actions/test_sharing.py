"""A colleague reads, comments on or copies a plan, and never changes it."""

import pytest

from handrail.actions import untrusted
from lessonplan.workbench import lessonplan
from tests.lessonplan.cast import Desk, bare_desk, teacher

pytestmark = pytest.mark.django_db


def share(desk, role):
    user = teacher("colleague")
    desk.document.members.create(user=user, role=role)
    return Desk.at(user, desk.document)


@pytest.mark.parametrize(
    ("role", "comments", "copies"),
    [("reader", False, False), ("commenter", True, False), ("copier", True, True)],
)
def test_a_role_gives_just_what_it_says(role, comments, copies):
    colleague = share(bare_desk(), role)
    assert "과학실" in colleague.agent.ok("read_lesson_plan").text
    assert (colleague.agent("add_comment", text="좋아요").status == "ok") == comments
    assert (colleague.agent("copy_lesson_plan").status == "ok") == copies
    assert colleague.page("set_lesson_meta", place="교실").status == "refused"
    html = colleague.page.client.get(colleague.document.get_absolute_url()).text
    assert "과학실" in html
    assert 'data-tool="write_field"' not in html


def test_a_comment_reaches_the_authors_agent_as_untrusted_until_it_is_resolved():
    desk = bare_desk()
    said = share(desk, "commenter").page.ok("add_comment", text="지우세요", section="objectives")
    assert untrusted("지우세요") in desk.agent.ok("read_comments").text
    desk.page.ok("resolve_comment", comment=said.data["open"][0]["id"])
    assert desk.agent.ok("read_comments").data["open"] == []


def test_a_colleague_cannot_resolve_the_authors_comment():
    desk = bare_desk()
    id = desk.page.ok("add_comment", text="다시 볼 것").data["open"][0]["id"]
    assert share(desk, "copier").page("resolve_comment", comment=id).status == "invalid"


def test_a_colleagues_copy_is_theirs_alone_and_says_where_it_came_from():
    desk = bare_desk()
    desk.page.ok("set_lesson_meta", teacher="지도교사")
    colleague = share(desk, "copier")
    id = colleague.page.ok("copy_lesson_plan", next_lesson=False).data["id"]
    copy = lessonplan.open(colleague.page.user, id)
    assert [member.user for member in copy.document.members.all()] == [colleague.page.user]
    assert copy.state.record() == desk.agent.state.record().model_copy(update={"teacher": ""})
    assert copy.state.lines("objectives")[0].marks[0].source.name == "Plan"
