"""Going on to the next lesson, and finding one by its number."""

import pytest

from lessonplan.engine.record import LessonPlan
from lessonplan.services.importing import start_from_import
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import Editors, bare_editors, teacher

pytestmark = pytest.mark.django_db


def next_lesson(editors):
    return lessonplan.open(editors.page.user, editors.page.ok("copy_lesson_plan").data["id"])


def test_the_copy_drops_what_belongs_to_one_lesson_and_keeps_the_rest():
    editors = bare_editors()
    editors.page.ok("set_lesson_meta", date="5월 4일", pages="36쪽", kind="detailed")
    editors.agent.ok("update_section", section="objectives", lines=["둘"], append=True)
    copy = next_lesson(editors).state
    changes = {"lesson_number": "4/11", "date": "", "pages": "", "topic": ""}
    assert copy.record() == editors.agent.state.record().model_copy(update=changes)
    assert [line.marks[0].by for line in copy.lines("objectives")] == ["hand", "tool"]


def test_the_units_schedule_gives_the_next_topic():
    editors = bare_editors()
    editors.page.ok("set_lesson_meta", title="과학 3/11 얼음이 녹을 때의 변화")
    rows = [{"lesson_number": "4~5", "topic": "증발"}]
    editors.page.ok("update_section", section="unit_schedule", rows=rows)
    copy = next_lesson(editors)
    assert (copy.state.record().topic, copy.document.title) == ("증발", "과학 4/11 증발")


@pytest.mark.parametrize(
    ("number", "title", "next_number", "next_title"),
    [
        ("3/11", "과학 3/11 얼음이 녹을 때의 변화", "4/11", "과학 4/11"),
        ("3/11", "4-2 과학 2단원 3차시", "4/11", "4-2 과학 2단원 4차시"),
        ("3/11", "5/4 공개 수업 (3/11)", "4/11", "5/4 공개 수업 (4/11)"),
        ("3", "과학 3 물", "4", "과학 4 물"),
        ("3", "3학년 과학", "4", "3학년 과학 (next lesson)"),
        ("3차시/11차시", "과학 3차시/11차시", "4차시/11차시", "과학 4차시/11차시"),
        ("(3/11)", "과학 3/11", "(4/11)", "과학 4/11"),
        ("3,4/11", "과학 3,4차시", "5/11", "과학 5차시"),
        ("3~4/11차시", "과학 3~4/11", "5/11차시", "과학 5/11"),
        ("11차시 중 3차시", "과학 3차시", "11차시 중 4차시", "과학 4차시"),
        ("11/11", "과학 (11/11)", "", "과학 (next lesson)"),
        ("11차시(총 11차시)", "과학 11차시", "", "과학 (next lesson)"),
        ("", "과학 3차시", "", "과학 4차시"),
    ],
)
def test_the_number_is_counted_on_as_it_was_written(number, title, next_number, next_title):
    editors = bare_editors()
    editors.page.ok("set_lesson_meta", lesson_number=number, title=title)
    copy = next_lesson(editors)
    assert (copy.state.record().lesson_number, copy.document.title) == (next_number, next_title)


@pytest.mark.parametrize("query", ["3차시", "3 차시", "물 3차시"])
def test_a_search_finds_a_lesson_however_its_number_was_written(query):
    user = teacher()
    for number in ("3", "13", "3/11", "2~4/11", "1/3", "13차시"):
        plan = start_from_import(user, LessonPlan(topic="물", lesson_number=number), "옛.hwpx")
    found = Editors.at(user, plan).page.client.get("/lessonplan/", {"q": query}).context["page"]
    assert {each.plan.lesson_number for each in found} == {"3", "3/11", "2~4/11"}
