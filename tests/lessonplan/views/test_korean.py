"""Korean comes first, and English is a choice."""

import pytest
from django.test import Client
from django.urls import reverse

from tests.lessonplan.editors import demo_editors


@pytest.mark.django_db
def test_page_panel_and_replies_are_korean_until_the_teacher_chooses_english():
    editors = demo_editors(language="")
    url = editors.document.get_absolute_url()
    html = editors.page.client.get(url, headers={"Accept-Language": "en"}).text
    assert all(words in html for words in ('lang="ko"', "학습 목표", "시작 프롬프트"))
    assert "아직 내보낼 수 없습니다" in editors.agent.ok("check_export_readiness").text
    editors.page.client.post(reverse("language"), {"language": "en", "next": url})
    assert "Objectives" in editors.page.client.get(url).text
    assert "Not ready to export" in editors.agent.ok("check_export_readiness").text


@pytest.mark.django_db
def test_the_sign_in_page_follows_the_browser():
    assert "로그인" in Client().get("/accounts/login/", headers={"Accept-Language": "ko-KR"}).text
