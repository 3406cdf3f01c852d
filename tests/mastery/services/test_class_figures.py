"""Item statistics from real records, and the jobs that keep a large class's pages quick."""

from math import sqrt

import pytest
from django.utils import timezone

from handrail.jobs.models import Job
from mastery.engine import presentation
from mastery.engine import questions as q
from mastery.formats.detect import read_questions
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


def test_two_far_apart_keys_are_doubted_at_import_and_counted_apart():
    text = b"Sides? {#=6:0 =12:0}\n\nPi? {#=3.14:0.01 =3.1:0.1}"
    bank = read_questions(text, "shapes.gift")
    [doubt] = bank.problems
    assert "Each of these counts as right: 6; 12." in doubt.text
    practise_with(room := classroom(), [bank.entries[0].question])
    for name, typed in {"ada": "6", "bo": "12.0", "cy": "12", "di": "7"}.items():
        agent = Learner(room, name).agent
        agent.ok("get_current_question")
        agent.ok("submit_answer", answer=[typed])
    [stats] = reports.questions(room).figures.items
    counts = [(each.text, each.right, each.chosen) for each in stats.options]
    assert counts == [("6", True, 1), ("12", True, 2), ("Another answer", False, 1)]


def test_a_question_with_few_answers_does_not_head_the_list():
    room = three_questions()
    for number, picks in enumerate(["ab", "a", "a", "a", "a"]):
        choose(Learner(room, f"learner-{number}"), picks)
    items = reports.questions(room).figures.items
    assert [(each.answers, each.percent) for each in items] == [(5, 100), (1, 0)]


def test_cancelling_and_restoring_first_name_whose_marks_would_move():
    ada = Learner()
    ada.sit(recall=1)
    Learner(ada.room, "bo").sit()
    [missed] = [each for each in ada.agent.state.paper_items() if not each.mark.right]
    listing = f"{ada.room.get_absolute_url()}questions/"
    url, teacher = f"{listing}{missed.question}/", ada.teacher.client
    assert "/cancel/" not in teacher.get(listing).text
    assert "gives a mark in a sitting or exam to: <strong>ada</strong>" in teacher.get(url).text
    teacher.post(url + "cancel/")
    class_regrades.regrade_class.work(int(Job.objects.get().question), lambda: False)
    assert "takes a mark in a sitting or exam from: <strong>ada</strong>" in teacher.get(url).text
