"""A unit's schedule is written once, and its lessons follow it."""

from urllib.parse import urlsplit

import pytest

from handrail.history.models import Document
from lessonplan import demo
from lessonplan.demo import unit_content
from lessonplan.models import Unit, UnitLesson
from tests.lessonplan import samples
from tests.lessonplan.formats import inside
from tests.lessonplan.pages import browser, fetch
from tests.lessonplan.reader import pages_of
from tests.support import Agent, at_once, person

TOPICS = [{"topic": "하나", "pages": "10"}, {}, {"topic": "셋", "periods": 2}]


@pytest.fixture
def page(db):
    """The finished demo plan, 2/11, as the second lesson of a unit."""
    sample = samples.finished()
    page = Agent(sample.user, sample.document, page=True)
    page.ok("write_unit", lessons=TOPICS)
    return page


def lessons(page):
    return [Agent(page.user, row.plan, page=True) for row in UnitLesson.objects.all()]


def headers(page):
    plans = [each.state.record() for each in lessons(page)]
    return [(plan.lesson_number, plan.topic) for plan in plans]


def test_a_schedule_starts_the_plans_that_it_lacks_and_keeps_this_ones_topic(page):
    assert headers(page) == [("1/4", "하나"), ("2/4", "물이 얼 때의 변화"), ("3~4/4", "셋")]
    first, second, _ = (each.state.record() for each in lessons(page))
    assert (first.unit, first.pages, first.grade) == ("2. 물의 상태 변화", "10", "4학년 2반")
    assert [standard.code for standard in second.standards] == ["4과10-02"]
    assert len(second.activities) == 3


def test_a_lesson_of_two_periods_is_twice_as_long(page):
    page.ok("set_lesson_meta", period_minutes=35)
    page.ok("write_unit", lessons=[{}, {}, {}, {"topic": "넷", "periods": 2}])
    assert [each.state.record().period_minutes for each in lessons(page)] == [40, 35, 80, 70]


def test_a_change_shows_in_every_lesson_and_a_moved_lesson_keeps_its_plan(page):
    page.ok("write_unit", name="물", lessons=[{"topic": "첫째"}, {}, {"order": 1}])
    assert headers(page) == [("1~2/4", "셋"), ("3/4", "첫째"), ("4/4", "물이 얼 때의 변화")]
    assert lessons(page)[2].document == page.document
    assert lessons(page)[1].document.title == "과학 3/4 첫째"
    for lesson in lessons(page):
        plan = lesson.state.record()
        assert (plan.unit, plan.unit_schedule[1].topic) == ("물", "첫째")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("set_lesson_meta", {"topic": "다른 주제"}),
        ("update_section", {"section": "standards", "lines": []}),
        ("update_section", {"section": "unit_schedule", "lines": ["더"], "append": True}),
        ("undo_to", {"version": 3}),
    ],
)
def test_a_lesson_cannot_stray_from_the_schedule(page, tool, arguments):
    before = page.state.record()
    assert page(tool, **arguments).data["faults"][0]["rule"] == "unit"
    assert page.state.record() == before


def test_a_lesson_that_leaves_is_kept_and_can_be_edited_again(page):
    page.ok("write_unit", lessons=[{}, {"topic": ""}, {}])
    assert headers(page) == [("1/3", "하나"), ("2~3/3", "셋")]
    page.ok("set_lesson_meta", topic="혼자")


@pytest.mark.django_db(transaction=True)
def test_saves_from_two_lessons_at_once_both_succeed(page):
    first, _, last = lessons(page)
    for _ in range(3):
        replies = at_once(
            lambda: first("write_unit", name="얼음", lessons=[{}] * 3),
            lambda: last("write_unit", name="수증기", lessons=[{}] * 3),
        )
        assert [reply.status for reply in replies] == ["ok", "ok"]
        assert {each.state.record().unit for each in lessons(page)} == {Unit.objects.get().name}


def test_a_lock_in_one_lesson_stops_the_whole_change(page):
    lessons(page)[2].ok("lock_section", section="header")
    before = headers(page)
    assert "locked" in page("write_unit", name="물", lessons=[{"topic": "새"}, {}, {}]).text
    assert (headers(page), Unit.objects.get().name) == (before, "2. 물의 상태 변화")


def test_an_agents_schedule_changes_nothing_until_it_is_approved(page):
    before = headers(page)
    reply = Agent(page.user, page.document)("write_unit", lessons=[{}, {}, {}, {"topic": "넷"}])
    assert reply.status == "awaiting_approval"
    assert (headers(page), Document.objects.count()) == (before, 3)


def test_a_plan_that_is_only_shared_with_the_teacher_cannot_be_taken_in(page):
    other = demo.build(person("other", "teacher"), "남의 것", [])
    other.members.create(user=page.user, role="copier")
    reply = page("write_unit", lessons=[{}, {}, {}, {"plan": other.pk, "topic": "넷"}])
    assert reply.data["faults"][0]["rule"] == "plan"


def test_a_unit_with_unfinished_lessons_names_them_and_makes_no_file(page):
    reasons = [fault["reason"] for fault in page("export_unit").data["faults"]]
    assert len(reasons) == 2
    assert "3~4" in reasons[1]


def test_the_demo_unit_is_one_file_that_only_its_teacher_gets(site_db):
    teacher, reader = person("teacher", "teacher"), person("reader", "teacher")
    demo.seed({"teacher": teacher})
    plan = UnitLesson.objects.first().plan
    plan.members.create(user=reader, role="reader")
    reply = Agent(teacher, plan).ok("export_unit")
    content = fetch(browser(teacher), reply).content
    drawn = "".join(pages_of(content))
    starts = [drawn.index(f"차시{number}/6") for number in range(1, 7)]
    assert starts == sorted(starts)
    assert all("".join(row["topic"].split()) in drawn for row in unit_content.SCHEDULE)
    assert len([name for name in inside.parts(content) if name.startswith("BinData")]) == 2
    assert browser(reader).get(urlsplit(reply.data["url"]).path).status_code == 404
