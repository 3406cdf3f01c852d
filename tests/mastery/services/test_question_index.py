"""A module's index is parsed once, and still shows every edit at once."""

import pytest

from mastery.engine import questions as q
from mastery.models import Question
from mastery.services.syllabus import Syllabus
from tests.mastery.school import classroom

pytestmark = pytest.mark.django_db


def test_an_edit_that_calls_no_save_shows_in_the_next_request():
    course = classroom().course
    module = course.modules.get()

    def practice():
        return {each.question: each for each in Syllabus(course).pool(module, "practice")}

    first, second, third, *rest = before = practice()
    assert list(before) == sorted(before)
    assert before[first].probes == {"one-bulge", "gap:tidal-bulges"}

    options = [q.Option(text="a|b\nc", right=True), q.Option(text="d", misconception="other")]
    item = q.Question(stem="A line |\n and another", body=q.Choice(options=options))
    rows = Question.objects.all()
    rows.filter(pk=first).update(content=item.model_dump(mode="json"), concept=None, tagged=False)
    rows.filter(pk=second).update(cancelled=True)
    rows.filter(pk=third).update(pool="gate")
    assert list(practice()) == [first, *rest]
    assert practice()[first].probes == {"other", "gap:part-1:"}

    module.slug = "renamed"
    assert practice()[first].probes == {"other", "gap:renamed:"}
