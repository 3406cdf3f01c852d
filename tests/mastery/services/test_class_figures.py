"""Item statistics from real records, and the jobs that keep a large class's pages quick."""

from math import sqrt

import pytest
from django.utils import timezone

from handrail.jobs.models import Job
from mastery.engine import presentation
from mastery.engine import questions as q
from mastery.services import class_regrades, reports
from tests.mastery.school import Learner, classroom, practise_with
from tests.support import Agent

pytestmark = pytest.mark.django_db


def three_questions():
    options = [q.Option(text=text, right=text == "a") for text in "abc"]
    room = classroom()
    practise_with(
        room, [q.Question(stem=f"Q{n}", body=q.Choice(options=options)) for n in range(3)]
    )
    return room


def choose(learner, picks):
    """A miss is followed by a right second try, which must not count."""
    for pick in picks:
        row = learner.row(learner.agent.ok("get_current_question").data["question"])
        for text in dict.fromkeys([pick, "a"]):
            learner.agent.ok("submit_answer", answer=[presentation.option_id(row.seed, text)])


def test_the_figures_equal_a_case_worked_with_the_textbook_formula():
    room = three_questions()
    for number, picks in enumerate(["aaa", "aab", "aba", "bac", "cbb"]):
        choose(Learner(room, f"learner-{number}"), picks)
    reply = Agent(room.teacher, room.document).ok("question_statistics")
    first = next(each for each in reply.data["questions"] if each["stem"] == "Q0")
    assert (first["right"], first["answers"]) == (3, 5)
    assert [(e["text"], e["chosen"]) for e in first["options"]] == [("a", 3), ("b", 1), ("c", 1)]
    # The rest scores are 2 1 1 | 1 0, so M1 = 4/3, M0 = 1/2, s² = 2/5 and pq = 6/25.
    assert first["discrimination"] == pytest.approx((4 / 3 - 1 / 2) / sqrt(2 / 5) * sqrt(6 / 25))


def test_a_large_class_gets_its_figures_from_a_job_and_is_told_when_they_are_old(monkeypatch):
    monkeypatch.setattr(reports, "MAX_CHANGES_AT_ONCE", 0)
    ada = Learner(room := three_questions())
    choose(ada, "b")

    def after_the_job():
        reports.make_report.work(room.reports.get().pk, lambda: False)
        Job.objects.all().delete()
        return reports.questions(room)

    assert not reports.questions(room).is_ready
    assert (len(after_the_job().figures.items), reports.questions(room).notice) == (1, "")
    choose(ada, "a")
    room.reports.update(rests_until=timezone.now())
    page = ada.teacher.client.get(room.get_absolute_url() + "questions/")
    assert "are being brought up to date" in page.text
    assert Job.objects.get().task == reports.make_report.name
    assert len(after_the_job().figures.items) == 2
    ada.row(1).question.delete()
    assert reports.questions(room).notice


def test_cancelling_a_question_leaves_the_regrade_to_a_job():
    ada = Learner(room := three_questions())
    choose(ada, "b")
    url = f"{room.get_absolute_url()}questions/{ada.row(1).question_id}/cancel/"
    assert "A regrade is under way." in ada.teacher.client.post(url, follow=True).text
    assert not ada.agent.state.practice[0].tries[0].cancelled
    class_regrades.regrade_class.work(int(Job.objects.get().question), lambda: False)
    assert ada.agent.state.practice[0].tries[0].cancelled
    assert class_regrades.summary(room).endswith("Marks changed: 2. Learners affected: 1.")
