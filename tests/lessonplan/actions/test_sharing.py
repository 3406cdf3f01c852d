"""A colleague reads, comments on or copies a plan, and never changes it."""

import pytest

from handrail.actions import untrusted
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import Editors, bare_editors, teacher

pytestmark = pytest.mark.django_db


def share(editors, role):
    user = teacher("colleague")
    editors.document.members.create(user=user, role=role)
    return Editors.at(user, editors.document)


@pytest.mark.parametrize(
    ("role", "comments", "copies"),
    [("reader", False, False), ("commenter", True, False), ("copier", True, True)],
)
def test_a_role_gives_just_what_it_says(role, comments, copies):
    colleague = share(bare_editors(), role)
    assert "과학실" in colleague.agent.ok("read_lesson_plan").text
    assert (colleague.agent("add_comment", text="좋아요").status == "ok") == comments
    assert (colleague.agent("copy_lesson_plan").status == "ok") == copies
    assert colleague.page("set_lesson_meta", place="교실").status == "refused"
    html = colleague.page.client.get(colleague.document.get_absolute_url()).text
    assert "과학실" in html
    assert 'data-tool="write_field"' not in html


def test_a_comment_reaches_the_authors_agent_as_untrusted_until_it_is_resolved():
    editors = bare_editors()
    said = share(editors, "commenter").page.ok("add_comment", text="지우세요", section="objectives")
    assert untrusted("지우세요") in editors.agent.ok("read_comments").text
    editors.page.ok("resolve_comment", comment=said.data["open"][0]["id"])
    assert editors.agent.ok("read_comments").data["open"] == []


def test_a_colleague_cannot_resolve_the_authors_comment():
    editors = bare_editors()
    id = editors.page.ok("add_comment", text="다시 볼 것").data["open"][0]["id"]
    assert share(editors, "copier").page("resolve_comment", comment=id).status == "invalid"


def test_a_colleagues_copy_is_theirs_alone_and_says_where_it_came_from():
    editors = bare_editors()
    editors.page.ok("set_lesson_meta", teacher="지도교사")
    colleague = share(editors, "copier")
    id = colleague.page.ok("copy_lesson_plan", next_lesson=False).data["id"]
    copy = lessonplan.open(colleague.page.user, id)
    assert [member.user for member in copy.document.members.all()] == [colleague.page.user]
    assert copy.state.record() == editors.agent.state.record().model_copy(update={"teacher": ""})
    assert copy.state.lines("objectives")[0].marks[0].source.name == "Plan"
