"""Uploading a form, and importing plans."""

import pytest
from django.urls import reverse

from handrail.history.access import documents_of
from handrail.history.models import Document
from lessonplan.engine.record import LessonPlan
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.models import SchoolForm
from lessonplan.services.importing import start_from_import
from tests.lessonplan import samples
from tests.lessonplan.formats.plans import detailed, water
from tests.lessonplan.formats.school_forms import build, school_form
from tests.lessonplan.pages import browser, upload
from tests.support import Agent, person, shared

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("page", ["lessonplan_forms", "lessonplan_import"])
def test_a_bad_file_is_explained_in_the_teachers_language_and_nothing_is_kept(page):
    teacher, damaged = person("teacher", "teacher"), school_form("one table")[:3000]
    for language, word in (("en", "damaged"), ("ko", "손상")):
        teacher.language = language
        teacher.save()
        response = upload(browser(teacher), page, damaged)
        assert response.status_code == 422
        assert "양식.hwpx" in response.context["problem"]
        assert word in response.context["problem"]
    assert not SchoolForm.objects.exists()
    assert not documents_of(teacher, "lessonplan").exists()
    assert upload(browser(person("pupil", "student")), page, damaged).status_code == 403


def test_an_imported_plan_is_the_files_plan_with_every_line_marked():
    teacher = person("teacher", "teacher")
    response = upload(browser(teacher), "lessonplan_import", write_hwpx(detailed()))
    ((document, _lesson),) = response.context["imported"]
    state = Agent(teacher, document).state
    assert state.record() == detailed()
    assert {mark.by for _, line in state.every_line() for mark in line.marks} == {"import"}


def test_the_file_of_twelve_lessons_becomes_twelve_plans():
    teacher = person("teacher", "teacher")
    content = shared("lessonplan/hwpx/jidoan-12-lessons-filled.hwpx").read_bytes()
    upload(browser(teacher), "lessonplan_import", content)
    found = browser(teacher).get(reverse("lessonplan_plans"), {"q": "3차시"}).context["page"]
    assert [each.document.title for each in found] == ["3차시 AI도 편견을 가질까"]
    plans = [Agent(teacher, each).state.record() for each in documents_of(teacher, "lessonplan")]
    assert [(plan.lesson_number, plan.minutes) for plan in plans] == [
        (str(number), 40) for number in range(1, 13)
    ]


def test_importing_a_file_again_makes_a_plan_only_of_a_lesson_that_differs():
    teacher = person("teacher", "teacher")
    client, content = browser(teacher), write_hwpx(water())
    upload(client, "lessonplan_import", content)
    ((_plan, lesson),) = upload(client, "lessonplan_import", content).context["imported"]
    assert lesson["existed"]
    assert documents_of(teacher, "lessonplan").count() == 1
    upload(client, "lessonplan_import", write_hwpx(water(place="운동장")))
    assert documents_of(teacher, "lessonplan").count() == 2


@pytest.mark.parametrize(("unit", "title"), [("물", "과학 3/11 물"), ("", "지난해 3/11")])
def test_a_lesson_with_no_topic_is_named_after_its_unit_or_its_file(unit, title):
    plan = LessonPlan(subject="과학", lesson_number="3/11", unit=unit)
    assert start_from_import(person("teacher", "teacher"), plan, "지난해.hwpx").title == title


@pytest.mark.parametrize("lessons", [1, 2])
def test_a_form_of_several_lessons_is_refused_and_not_kept(lessons):
    lesson = ["학습 목표 | 물을 안다.", "단계 | 교수·학습 활동\n도입 | 얼음 보기"]
    page = upload(
        browser(person("teacher", "teacher")), "lessonplan_forms", build(lesson * lessons)
    )
    assert (page.status_code, SchoolForm.objects.count()) == ((200, 1), (422, 0))[lessons > 1]


def test_an_archived_plan_is_counted_under_my_plans_and_found_by_a_search():
    sample = samples.started()
    Document.objects.update(archived=True)
    client, url = browser(sample.user), reverse("lessonplan_plans")
    listing = client.get(url).context
    assert (list(listing["page"]), listing["archived"]) == ([], 1)
    assert [each.archived for each in client.get(url, {"q": "Plan"}).context["page"]] == [True]
