"""주간학습안내, from a timetable and the week's plans."""

from datetime import date

import pytest
from django.urls import reverse

from lessonplan.demo import build as build_plan
from lessonplan.engine.week import weekday_of
from lessonplan.models import Week, WeekForm
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.school_forms import build, school_form
from tests.lessonplan.pages import browser, upload
from tests.lessonplan.reader import pages_of
from tests.support import Agent, person

FORM = [
    "3학년 1반 주간학습안내 (3월 2일 ~ 3월 6일) 1주",
    """
    #구분 | < | #월(3/2) | #화요일 | #수 | #목 | #금
    #행사 | < | 견본 입학식 | | | |
    #1교시 | #교과 | 견본 | | | |
    ^ | #학습 내용 | 견본 | | | |
    #2교시 | #교과 | | 견본 | | |
    ^ | #학습 내용 | | | | |
    #준비물 | < | 견본 | | | |
    #가정 통신 | < | 견본 | < | < | < | <
    """,
]


@pytest.fixture
def teacher(db):
    return person("teacher", "teacher")


def plan(teacher, topic, when, **more):
    meta = {"subject": "과학", "topic": topic, "date": when, "pages": "30", **more}
    materials = {"section": "materials", "lines": ["얼음"]}
    return build_plan(teacher, topic, [("set_lesson_meta", meta), ("update_section", materials)])


def week(client, **more):
    url = client.post(reverse("lessonplan_weeks"), {"day": "2026-05-13"}).url
    typed = {"at-0-0": "국어\n시 읽기", "at-1-1": "과학", "notice": "우산", "grade": "4학년 2반"}
    return client.post(url, typed | more, follow=True)


def download(client):
    url = reverse("lessonplan_week_download", args=[Week.objects.get().pk])
    return client.get(url, follow=True)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026. 5. 12.(화) 3교시", 1),
        ("2026년 5월 15일", 4),
        ("2026-05-11", 0),
        ("26.5.13.", 2),
        ("5/14 1~2교시", 3),
        ("5. 12. 3교시", 1),
        ("2025. 5. 12.", None),
        ("5. 16.", None),
        ("2. 30.", None),
    ],
)
def test_a_date_is_read_as_teachers_write_it(text, day):
    assert weekday_of(text, date(2026, 5, 11)) == day


def test_the_sheet_has_this_weeks_lessons_and_lists_those_that_it_leaves_out(teacher):
    plan(teacher, "물 얼리기", "2026. 5. 12.")
    plan(teacher, "다음 주", "2026. 5. 19. 2교시")
    plan(teacher, "옆 반", "5. 13. 1교시", grade="4학년 3반")
    clash = plan(teacher, "겹침", "5. 11. 1교시")
    draft = plan(teacher, "초안", "5. 14. 1교시")
    Agent(teacher, draft).ok("set_lesson_meta", topic="검토 전")
    client = browser(teacher)
    assert [each for each, _why in week(client).context["left_out"]] == [clash, draft]
    content = download(client).content
    (table,) = inside.texts(content)
    assert [table[1, 1], table[2, 2]] == ["국어\n시 읽기", "과학\n물 얼리기\n30쪽"]
    assert [table[0, 2], table[3, 2], table[4, 1]] == ["화 (5/12)", "얼음", "우산"]
    (page,) = pages_of(content)
    assert not any(word in page for word in ("다음주", "옆반", "겹침", "검토전"))


def test_the_next_week_starts_with_the_subjects_alone(teacher):
    client = browser(teacher)
    week(client)
    client.post(reverse("lessonplan_weeks"), {"day": "2026-05-18"})
    assert (Week.objects.first().timetable[0][0], Week.objects.first().notice) == ("국어", "")


def test_the_schools_form_is_filled_and_keeps_nothing_of_another_week(teacher):
    plan(teacher, "물 얼리기", "2026. 5. 12. 2교시")
    client = browser(teacher)
    upload(client, "lessonplan_weeks", build(FORM))
    week(client)
    content = download(client).content
    (table,) = inside.texts(content)
    assert [table[row, 3] for row in (4, 5, 6)] == ["과학", "물 얼리기\n30쪽", "얼음"]
    assert table[7, 2] == "우산"
    (page,) = pages_of(content)
    assert page.startswith("4학년2반주간학습안내(2026.5.11.~5.15.)구분월(5/11)")
    assert "견본" not in page

    week(client, **{"at-2-0": "체육"})
    assert "3교시" in str(*download(client).context["messages"])


def test_a_file_with_no_timetable_is_not_kept(teacher):
    assert upload(browser(teacher), "lessonplan_weeks", school_form("one table")).status_code == 422
    assert not WeekForm.objects.exists()
