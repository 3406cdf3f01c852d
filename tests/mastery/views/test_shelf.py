"""Archiving a class costs nobody a mark or a row in the marks."""

from datetime import timedelta

import pytest

from handrail.pages.agents.forms import AccessForm
from mastery.services import enrolling
from tests.mastery.school import Learner

pytestmark = pytest.mark.django_db


def organise(ada, do, item=None):
    item = item or f"mastery-class-{ada.room.pk}"
    assert ada.teacher.client.post("/documents/", {"do": do, "item": item}).status_code == 302


def test_the_documents_that_an_agent_can_be_kept_to_have_different_names():
    ada = Learner()
    room = ada.room
    room.course.teachers.add(room.teacher)
    enrolling.enrol(room, room.teacher)
    room.course.classrooms.create(title=room.title, teacher=room.teacher)

    def names(user):
        return [name for _pk, name in AccessForm(user=user).fields["documents"].choices]

    assert names(room.teacher) == [
        "Course: Tides",
        "Class: Form 4 (1)",
        "Record of ada (ada): Form 4",
        "Your own record: Tides",
        "Class: Form 4 (2)",
    ]
    assert names(ada.user) == ["Your own record: Tides"]


def test_someone_who_never_joined_stays_in_the_marks_and_their_link_ends(client):
    ada = Learner()
    link = enrolling.invite(ada.room, "Sam Never")
    assert client.get(link).status_code == 200
    for do in ("archive", "restore"):
        organise(ada, do)
        marks = ada.teacher.client.get(ada.room.get_absolute_url() + "marks.csv").text
        assert "Sam Never,,Part 1,not joined" in marks
        assert client.get(link).status_code != 200


@pytest.mark.parametrize("alone", [False, True])
def test_an_exam_under_way_is_voided_and_its_attempt_given_back(alone):
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    organise(ada, "archive", alone and f"mastery-{ada.document.pk}")
    assert [paper.void for paper in ada.agent.state.papers] == [True]
    assert "archived while it was under way" in ada.html("?view=model")


def test_a_paper_whose_time_was_up_keeps_its_answers_and_the_record_can_be_read(clock):
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    ada.fill()
    clock.move(timedelta(hours=1))
    organise(ada, "archive")
    assert "Where you are" in ada.html()
    organise(ada, "restore")
    assert ada.page.ok("submit_exam").data["right"] == 4
