"""Whatever an agent changes is marked, and reverting it brings back the teacher's plan."""

from random import Random

import pytest

from lessonplan.engine.record import STAGES
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import bare_editors
from tests.support import rules


@pytest.fixture
def editors(db):
    editors = bare_editors()
    for number, stage in enumerate([*STAGES, *STAGES]):
        editors.page.ok("add_activity", stage=stage, content=f"활동 {number}")
    return editors


def title(editors):
    editors.document.refresh_from_db()
    return editors.document.title


def page(editors):
    return editors.page.client.get(editors.document.get_absolute_url()).text


@pytest.mark.parametrize("seed", range(4))
def test_an_agents_moves_are_marked_and_reverted_in_any_order(editors, seed):
    random, before = Random(seed), editors.agent.state.record()
    for _ in range(6):
        place = {"stage": random.choice(STAGES), "position": random.choice([1, None])}
        editors.agent.ok("update_activity", index=random.randint(1, 7), **place)
    assert "moved by the agent" in page(editors)
    moved = [line.id for line in editors.lines("activities") if line.pending]
    for line in random.sample(moved, len(moved) // 2):
        editors.review(keep=False, line=line)
    assert editors.review(keep=False).data == {"unreviewed": 0}
    assert editors.agent.state.record() == before
    editors.document.refresh_from_db()
    assert lessonplan.stream.fold(editors.document, editors.document.version) == editors.agent.state


def test_a_kept_move_and_the_teachers_own_stay(editors):
    editors.agent.ok("update_activity", index=1, stage="closing")
    editors.review(keep=True)
    editors.agent.ok("update_activity", index=1, stage="closing")
    editors.page.ok("update_activity", index=7, stage="development")
    wanted = editors.agent.state.record()
    editors.review(keep=False)
    assert editors.agent.state.record() == wanted


def test_a_line_that_was_changed_moved_and_removed_comes_back_as_it_was(editors):
    before = editors.agent.state.record()
    editors.agent.ok("update_activity", index=1, content="다른 글", stage="closing")
    editors.agent.ok("remove_activity", index=7)
    assert editors.review(keep=False).data == {"unreviewed": 0}
    assert editors.agent.state.record() == before


@pytest.mark.parametrize(
    ("keep", "expected"), [(False, ("Plan", "brief")), (True, ("셋", "detailed"))]
)
def test_an_agents_title_and_kind_wait_for_review(editors, keep, expected):
    editors.agent.ok("set_lesson_meta", title="둘", kind="detailed")
    editors.agent.ok("set_lesson_meta", title="셋")
    assert "The agent renamed the plan from “Plan” to “셋”." in page(editors)
    assert editors.agent.state.unreviewed == 2
    assert editors.review(keep=keep).data == {"unreviewed": 0}
    assert (title(editors), editors.agent.state.kind) == expected


def test_a_review_does_not_vouch_for_a_later_title(editors):
    seen = editors.agent.ok("set_lesson_meta", title="둘").version
    editors.agent.ok("set_lesson_meta", title="셋")
    assert rules(editors.page("review_lines", keep=True, seen=seen)) == ["unseen"]


def test_undo_and_redo_take_the_title_with_them(editors):
    renamed = editors.page.ok("set_lesson_meta", title="둘").version
    editors.page.ok("undo_to", version=renamed - 1)
    assert title(editors) == "Plan"
    editors.page.ok("undo_to", version=renamed)
    assert title(editors) == "둘"


def test_reverting_all_passes_over_a_locked_section_and_says_so(editors):
    editors.agent.ok("update_section", section="materials", lines=["얼음"])
    editors.agent.ok("update_section", section="intent", lines=["탐구"])
    editors.page.ok("lock_section", section="materials")
    assert editors.review(keep=False).data == {"unreviewed": 1}
    assert (editors.texts("materials"), editors.texts("intent")) == (["얼음"], [])
    assert 'id="review-locked"' in page(editors)
    assert rules(editors.review(keep=False, line=editors.lines("materials")[0].id)) == ["locked"]


def test_lines_that_a_brief_plan_hides_are_neither_counted_nor_kept_unseen(editors):
    editors.agent.ok("update_section", section="worksheet", lines=["문제"])
    assert editors.agent.state.unreviewed == 0
    editors.review(keep=True)
    editors.page.ok("set_lesson_meta", kind="detailed")
    assert editors.agent.state.unreviewed == 1
