"""Whatever an agent changes is marked, and reverting it brings back the teacher's plan."""

from random import Random

import pytest

from lessonplan.engine.record import STAGES
from lessonplan.workbench import lessonplan
from tests.lessonplan.cast import bare_desk
from tests.support import rules


@pytest.fixture
def desk(db):
    desk = bare_desk()
    for number, stage in enumerate([*STAGES, *STAGES]):
        desk.page.ok("add_activity", stage=stage, content=f"활동 {number}")
    return desk


def title(desk):
    desk.document.refresh_from_db()
    return desk.document.title


def page(desk):
    return desk.page.client.get(desk.document.get_absolute_url()).text


@pytest.mark.parametrize("seed", range(4))
def test_an_agents_moves_are_marked_and_reverted_in_any_order(desk, seed):
    random, before = Random(seed), desk.agent.state.record()
    for _ in range(6):
        place = {"stage": random.choice(STAGES), "position": random.choice([1, None])}
        desk.agent.ok("update_activity", index=random.randint(1, 7), **place)
    assert "moved by the agent" in page(desk)
    moved = [line.id for line in desk.lines("activities") if line.pending]
    for line in random.sample(moved, len(moved) // 2):
        desk.review(keep=False, line=line)
    assert desk.review(keep=False).data == {"unreviewed": 0}
    assert desk.agent.state.record() == before
    desk.document.refresh_from_db()
    assert lessonplan.stream.fold(desk.document, desk.document.version) == desk.agent.state


def test_a_kept_move_and_the_teachers_own_stay(desk):
    desk.agent.ok("update_activity", index=1, stage="closing")
    desk.review(keep=True)
    desk.agent.ok("update_activity", index=1, stage="closing")
    desk.page.ok("update_activity", index=7, stage="development")
    wanted = desk.agent.state.record()
    desk.review(keep=False)
    assert desk.agent.state.record() == wanted


def test_a_line_that_was_changed_moved_and_removed_comes_back_as_it_was(desk):
    before = desk.agent.state.record()
    desk.agent.ok("update_activity", index=1, content="다른 글", stage="closing")
    desk.agent.ok("remove_activity", index=7)
    assert desk.review(keep=False).data == {"unreviewed": 0}
    assert desk.agent.state.record() == before


@pytest.mark.parametrize(
    ("keep", "expected"), [(False, ("Plan", "brief")), (True, ("셋", "detailed"))]
)
def test_an_agents_title_and_kind_wait_for_review(desk, keep, expected):
    desk.agent.ok("set_lesson_meta", title="둘", kind="detailed")
    desk.agent.ok("set_lesson_meta", title="셋")
    assert "The agent renamed the plan from “Plan” to “셋”." in page(desk)
    assert desk.agent.state.unreviewed == 2
    assert desk.review(keep=keep).data == {"unreviewed": 0}
    assert (title(desk), desk.agent.state.kind) == expected


def test_a_review_does_not_vouch_for_a_later_title(desk):
    seen = desk.agent.ok("set_lesson_meta", title="둘").version
    desk.agent.ok("set_lesson_meta", title="셋")
    assert rules(desk.page("review_lines", keep=True, seen=seen)) == ["unseen"]


def test_undo_and_redo_take_the_title_with_them(desk):
    renamed = desk.page.ok("set_lesson_meta", title="둘").version
    desk.page.ok("undo_to", version=renamed - 1)
    assert title(desk) == "Plan"
    desk.page.ok("undo_to", version=renamed)
    assert title(desk) == "둘"


def test_reverting_all_passes_over_a_locked_section_and_says_so(desk):
    desk.agent.ok("update_section", section="materials", lines=["얼음"])
    desk.agent.ok("update_section", section="intent", lines=["탐구"])
    desk.page.ok("lock_section", section="materials")
    assert desk.review(keep=False).data == {"unreviewed": 1}
    assert (desk.texts("materials"), desk.texts("intent")) == (["얼음"], [])
    assert 'id="review-locked"' in page(desk)
    assert rules(desk.review(keep=False, line=desk.lines("materials")[0].id)) == ["locked"]


def test_lines_that_a_brief_plan_hides_are_neither_counted_nor_kept_unseen(desk):
    desk.agent.ok("update_section", section="worksheet", lines=["문제"])
    assert desk.agent.state.unreviewed == 0
    desk.review(keep=True)
    desk.page.ok("set_lesson_meta", kind="detailed")
    assert desk.agent.state.unreviewed == 1
