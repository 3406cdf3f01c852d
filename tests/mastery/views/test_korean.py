"""A learner and a teacher who choose Korean read it."""

import re

import pytest
from django.utils.html import strip_tags

from mastery.models import Question
from tests.mastery.school import Learner

pytestmark = pytest.mark.django_db


def test_the_pages_have_no_english_of_their_own():
    ada = Learner()
    ada.answer(False)
    ada.sit(recall=1)
    ada.page.ok("start_exam")
    ada.page.ok("submit_exam")
    ada.teacher.ok("void_paper", paper=2, reason="정전이 있었음")
    for user in (ada.user, ada.room.teacher):
        user.language = "ko"
        user.save()
    room, course = ada.room.get_absolute_url(), ada.room.course
    urls = [room, room + "questions/", room + "people/", ada.document.get_absolute_url()]
    urls += [room + "modules/", f"{room}people/{ada.document.enrolment.pk}/"]
    pages = [ada.html(), ada.html("?view=model"), *(ada.teacher.client.get(u).text for u in urls)]
    shown = strip_tags(" ".join(re.search(r"<main.*?</main>", each, re.S)[0] for each in pages))
    authored = [
        *Question.objects.values_list("content__stem", "content__body"),
        *course.modules.values_list("title", "lessons__title", "lessons__body"),
        *course.misconceptions.values_list("name"),
        *course.concepts.values_list("name"),
        "Tides Form ada CSV x27 Canvas Moodle LMS UTC",
        ada.document.enrolment.handle,
    ]
    words = re.compile(r"[A-Za-z]{3,}")
    assert "관문" in shown
    assert (
        set(words.findall(shown)) - set(words.findall(str(authored).replace("\\n", " "))) == set()
    )
