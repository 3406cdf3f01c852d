"""The teacher's class pages."""

import csv
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from mastery.models import Classroom, Enrolment, Question, Serving
from tests.mastery.school import Learner, choice, classroom
from tests.support import person, rules

pytestmark = pytest.mark.django_db


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def invite(room, names):
    page = browser(room.teacher).post(f"{room.get_absolute_url()}people/", {"names": names}).text
    return re.findall(r"/mastery/join/[\w-]+/", page)


def marks(room):
    text = (
        browser(room.teacher).get(f"{room.get_absolute_url()}marks.csv").content.decode("utf-8-sig")
    )
    return list(csv.DictReader(text.splitlines()))


def test_a_teacher_starts_a_class_and_each_link_lets_one_person_in():
    first = classroom()
    browser(first.teacher).post("/mastery/new/", {"title": "Form 5", "course": first.course.pk})
    room = Classroom.objects.get(title="Form 5")
    link, spare = invite(room, "Ada L.\n\nBo")
    newcomer, password = Client(), "a long walk by the sea"
    account = {"username": "ada", "password1": password, "password2": password}
    assert "Why tides happen" in newcomer.post(link, account, follow=True).text
    assert Client().post(link, {**account, "username": "ada2"}).status_code == 404
    assert Client().get(spare).status_code == 200
    assert [row["name"] for row in marks(room)] == ["Ada L.", "Bo"]
    assert "Tides" in newcomer.get("/").text


def test_joining_another_class_of_the_course_brings_the_record_and_its_spent_sittings():
    ada = Learner()
    ada.sit(recall=4)
    other = Classroom.objects.create(
        title="B", course=ada.room.course, teacher=person("t2", "teacher")
    )
    assert ada.page.client.post(invite(other, "Ada")[0]).url == ada.document.get_absolute_url()
    assert (Enrolment.objects.count(), marks(other)[0]["sittings"]) == (1, "1")
    assert ada.teacher("get_learner_state").http_status == 404


def test_only_its_teacher_opens_a_class():
    ada = Learner()
    question = ada.room.course.modules.get().questions.first()
    for client in (ada.page.client, browser(person("t2", "teacher"))):
        for path in ("", "marks.csv", "questions/", "people/"):
            assert client.get(ada.room.get_absolute_url() + path).status_code == 404
        for path in ("regrade/", "people/", "try/", f"questions/{question.pk}/cancel/"):
            assert client.post(ada.room.get_absolute_url() + path).status_code == 404


def test_the_class_page_shows_the_heat_map_the_commonest_misconceptions_and_who_is_stuck():
    room = classroom()
    ada, bo, cy = (Learner(room, name) for name in ("ada", "bo", "cy"))
    ada.sit(recall=4)
    bo.sit()
    bo.teach_back(1)
    cy.answer(False)
    page = browser(room.teacher).get(room.get_absolute_url()).context
    scores = [[line.score for line in row.ledger] for _who, row in page["rows"]]
    assert scores == [[0, 4, 4, 4], [4] * 4, [None] * 4]
    common = page["commonest"][0]
    assert (common.belief.id, common.learners, common.fired) == ("one-bulge", 2, 3)
    stuck = {who.name: " ".join(why) for who, why in page["stuck"]}
    assert list(stuck) == ["ada", "bo"]
    assert "too few unseen" in stuck["ada"]
    assert "held" in stuck["bo"]
    assert "how I would put" in bo.teacher.client.get(bo.document.get_absolute_url()).text


def test_an_override_needs_a_reason_which_the_learner_and_the_marks_show():
    ada = Learner()
    ada.sit(recall=4)
    assert ada.teacher("override_gate", decision="open", reason="   ").status == "invalid"
    ada.teacher.ok("override_gate", decision="extra_sitting", reason="=The fire alarm rang.")
    ada.sit()
    assert "fire alarm" in ada.agent.ok("get_learner_state").text
    (row,) = marks(ada.room)
    assert (row["gate"], row["recall"], row["sittings"]) == ("open", "4", "2")
    assert row["override"].endswith("=The fire alarm rang.")
    ada.teacher.ok("override_gate", decision="shut", reason="A friend sat it.")
    assert ada.gate == "shut"


def missed_questions(learner):
    items = learner.agent.state.papers[-1].items
    return [learner.row(item.serving) for item in items if not item.mark.right]


def test_fixing_a_key_and_regrading_opens_the_gate_and_clears_the_ledger(site_db):
    ada = Learner()
    ada.sit(recall=2)
    for row in missed_questions(ada):
        for option in row.question.content["body"]["options"]:
            option["right"] = not option["right"]
        row.question.save()
    url, teacher = ada.room.get_absolute_url(), ada.teacher.client
    assert "would change 2 marks" in teacher.get(url + "questions/").text
    assert ada.gate == "shut"
    assert "Marks changed: 2." in teacher.post(url + "regrade/", follow=True).text
    assert ada.gate == "open"
    assert ada.agent.ok("get_due_reviews").data["reviews"] == []
    assert ada.teacher.ok("regrade_record").data["changed"] == 0


def test_a_class_that_has_met_over_a_thousand_questions_can_be_shown_and_regraded(site_db):
    ada = Learner()
    ada.sit(recall=2)
    first = ada.row(1)
    bank = [Question(module=first.question.module, content=first.content) for _ in range(1100)]
    Serving.objects.bulk_create(
        Serving(document=first.document, number=number, question=question, content=first.content)
        for number, question in enumerate(Question.objects.bulk_create(bank), 100)
    )
    assert ada.teacher.client.get(ada.room.get_absolute_url() + "questions/").status_code == 200
    assert ada.teacher.ok("regrade_record").data["changed"] == 0


def test_a_cancelled_question_counts_against_nobody_and_can_be_restored(site_db):
    ada = Learner()
    ada.sit(recall=2)
    cancel = (
        f"{ada.room.get_absolute_url()}questions/{missed_questions(ada)[0].question_id}/cancel/"
    )
    ada.teacher.client.post(cancel)
    assert ada.gate == "open"
    assert rules(Learner(ada.room, "bo").page("start_sitting")) == ["too_few_items"]
    ada.teacher.client.post(cancel, {"restore": ""})
    assert ada.gate == "shut"


def test_editing_or_deleting_a_question_does_not_break_a_paper_under_way():
    ada = Learner()
    ada.page.ok("start_sitting")
    ada.row(1).question.delete()
    edited = ada.row(2).question
    edited.item = choice("somewhere else", 1)
    edited.save()
    ada.fill()
    assert ada.agent.ok("submit_exam").data["right"] == 16


def test_a_removed_learner_loses_the_record_and_comes_back_to_the_same_one():
    ada = Learner()
    ada.sit(recall=2)
    url = f"{ada.room.get_absolute_url()}people/{ada.document.enrolment.pk}/remove/"
    assert browser(person("other", "teacher")).post(url).status_code == 404
    assert "ada was removed" in ada.teacher.client.post(url, follow=True).text
    hers = browser(ada.user)
    assert hers.get(ada.document.get_absolute_url()).status_code == 404
    assert ada.document.get_absolute_url() not in hers.get("/").text
    assert marks(ada.room) == []
    hers.post(invite(ada.room, "Ada")[0])
    assert [row["sittings"] for row in marks(ada.room)] == ["1"]


def test_a_class_is_renamed_by_an_admin_and_kept_while_it_has_learners():
    room = Learner().room
    url = f"/admin/mastery/classroom/{room.pk}/"
    admin = browser(person("root", "admin"))
    admin.post(url + "change/", {"title": "Form 5"})
    browser(person("other", "teacher")).post(url + "change/", {"title": "Mine"})
    assert "have joined it: 1" in admin.post(url + "delete/", {"post": 1}).text
    assert Classroom.objects.get().title == "Form 5"


def test_a_class_page_makes_no_more_queries_for_more_learners():
    room = classroom()
    teacher = browser(room.teacher)

    def queries(*joining):
        for name in joining:
            Learner(room, name).answer(right=False)
        with CaptureQueriesContext(connection) as made:
            for page in ("", "questions/", "people/", "marks.csv"):
                assert teacher.get(room.get_absolute_url() + page).status_code == 200
        return len(made)

    assert queries("ada") >= queries("bo", "cy", "di")


def test_the_marks_have_those_who_never_joined_and_not_the_teacher(clock):
    room = Learner().room
    teacher, url = browser(room.teacher), room.get_absolute_url()
    teacher.post(url + "try/")
    invite(room, "Bo\nCy")
    clock.move(timedelta(days=400))
    invite(room, "Bo")
    rows = [(row["name"], row["gate"]) for row in marks(room)]
    assert rows == [("ada", "shut"), ("Bo", "not joined"), ("Cy", "not joined")]
    page = browser(room.teacher).get(url)
    assert [who.name for who, _troubles in page.context["stuck"]] == ["ada", "Cy"]
    assert "Invited, and not joined yet: 2" in page.text
    assert [who.name for who, row in page.context["rows"] if row] == ["ada"]
    assert Classroom.objects.listed().get().size == 1


def test_a_learner_who_deleted_their_record_stays_in_the_marks(site_db):
    ada = Learner()
    ada.page.ok("erase_record", scope="everything")
    assert [(row["name"], row["gate"]) for row in marks(ada.room)] == [("ada", "record deleted")]


def test_the_questions_page_shows_wrong_answers_and_whose_mark_a_regrade_would_change():
    ada = Learner()
    ada.answer(False)
    url, row = ada.room.get_absolute_url() + "questions/", ada.row(1)
    answers = ada.teacher.client.get(f"{url}{row.question_id}/").text
    assert re.search(r'ada</a>\s*</td><td><q dir="auto">The ', answers)
    row.question.cancelled = True
    row.question.save()
    assert "ada would gain this mark." in ada.teacher.client.get(url).text


def test_a_second_try_is_no_miss_once_a_regrade_makes_the_first_right(site_db):
    ada = Learner()
    ada.answer(False)
    ada.answer(True)
    question = ada.row(1).question
    for option in question.content["body"]["options"]:
        option["right"] = not option["right"]
    question.save()
    assert ada.teacher.ok("regrade_record").data["changed"] == 2
    assert ada.agent.ok("get_due_reviews").data["reviews"] == []
